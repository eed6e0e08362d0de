CREATE TABLE operations (
    seq         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    dry_run     INTEGER NOT NULL,
    run_by      TEXT NOT NULL,
    approved_by TEXT,
    note        TEXT,
    plan_digest TEXT NOT NULL
) STRICT;

-- One table in one operation.
CREATE TABLE runs (
    id                 TEXT PRIMARY KEY,
    operation          INTEGER NOT NULL REFERENCES operations (seq),
    position           INTEGER NOT NULL,
    fqn                TEXT NOT NULL,
    name               TEXT NOT NULL,
    -- The path and the name in lower case: SQLite folds only ASCII.
    search_text        TEXT NOT NULL,
    source_format      TEXT,
    destination_format TEXT,
    strategy           TEXT,
    outcome            TEXT NOT NULL,
    started_at         TEXT NOT NULL,
    duration_ms        INTEGER NOT NULL DEFAULT 0,
    problem            TEXT,
    failed_step        TEXT,
    verification       TEXT,
    backup             TEXT
) STRICT;

CREATE INDEX runs_by_operation ON runs (operation, position);
CREATE INDEX runs_by_table ON runs (fqn, operation);
CREATE INDEX runs_by_outcome ON runs (outcome);

-- Apart from `runs`, so that listing history does not read whole plans.
CREATE TABLE tasks (
    run_id TEXT PRIMARY KEY REFERENCES runs (id),
    task   TEXT NOT NULL
) STRICT;

-- The journal: a row is written before its step begins.
CREATE TABLE steps (
    run_id      TEXT NOT NULL REFERENCES runs (id),
    position    INTEGER NOT NULL,
    state       TEXT NOT NULL,
    duration_ms INTEGER,
    PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE connections (
    name      TEXT PRIMARY KEY,
    location  TEXT NOT NULL UNIQUE,
    opened_at TEXT NOT NULL
) STRICT;

-- Tables that were seen to read files in a folder other than their own.
CREATE TABLE borrowed_folders (
    fqn    TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (fqn, folder)
) STRICT;
