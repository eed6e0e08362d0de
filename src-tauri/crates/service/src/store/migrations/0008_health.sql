-- What the last check of each table found. It is only a cache.
CREATE TABLE health (
    -- Empty for a table in a folder.
    workspace TEXT NOT NULL,
    fqn       TEXT NOT NULL,
    -- When the check began, in microseconds since 1970.
    at        INTEGER NOT NULL,
    -- Null if a run changed the table at that time, so that a check which began earlier is not kept.
    report    TEXT,
    PRIMARY KEY (workspace, fqn)
) STRICT;
