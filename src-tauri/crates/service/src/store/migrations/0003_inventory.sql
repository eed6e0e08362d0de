-- A workspace, or a folder with a catalog. Every connection that leads there shares its inventory and mapping.
CREATE TABLE estates (
    id                 INTEGER PRIMARY KEY,
    site               TEXT NOT NULL UNIQUE,
    name               TEXT NOT NULL,
    -- Raised by each change, so that other processes notice.
    inventory_revision INTEGER NOT NULL DEFAULT 0,
    mapping_revision   INTEGER NOT NULL DEFAULT 0,
    crawl              TEXT,
    imported_mounts    TEXT NOT NULL DEFAULT '[]'
) STRICT;

CREATE TABLE surroundings (
    estate       INTEGER PRIMARY KEY REFERENCES estates (id),
    surroundings TEXT NOT NULL
) STRICT;

CREATE TABLE objects (
    estate      INTEGER NOT NULL REFERENCES estates (id),
    schema      TEXT NOT NULL,
    name        TEXT NOT NULL,
    kind        TEXT NOT NULL,
    outline     TEXT NOT NULL,
    change      TEXT,
    -- The numbers of the crawls that last read its definition and its details.
    listed_in   INTEGER NOT NULL,
    detailed_in INTEGER,
    PRIMARY KEY (estate, schema, name, kind)
) STRICT, WITHOUT ROWID;

-- Apart from `objects`, so that opening an inventory does not read every column list.
CREATE TABLE definitions (
    estate   INTEGER NOT NULL,
    schema   TEXT NOT NULL,
    name     TEXT NOT NULL,
    kind     TEXT NOT NULL,
    object   TEXT NOT NULL,
    -- As it was before the newest crawl, if that changed it.
    previous TEXT,
    PRIMARY KEY (estate, schema, name, kind),
    FOREIGN KEY (estate, schema, name, kind) REFERENCES objects ON DELETE CASCADE
) STRICT;

CREATE TABLE mappings (
    estate  INTEGER PRIMARY KEY REFERENCES estates (id),
    mapping TEXT NOT NULL
) STRICT;

-- The editor's unsaved edits, on top of the mapping. A null rule is one that was removed.
CREATE TABLE unsaved_rules (
    estate INTEGER NOT NULL REFERENCES estates (id),
    schema TEXT NOT NULL,
    name   TEXT NOT NULL,
    rule   TEXT,
    PRIMARY KEY (estate, schema, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE unsaved_settings (
    estate   INTEGER PRIMARY KEY REFERENCES estates (id),
    settings TEXT NOT NULL
) STRICT;
