-- Several connections may lead to one workspace, so only a folder's location is unique.
CREATE TABLE new_connections (
    name       TEXT PRIMARY KEY,
    location   TEXT NOT NULL,
    opened_at  TEXT NOT NULL,
    colour     TEXT,
    read_only  INTEGER NOT NULL DEFAULT 0,
    databricks TEXT,
    -- Names the connection's entry in the keyring.
    secret_id  TEXT
) STRICT;
INSERT INTO new_connections (name, location, opened_at) SELECT name, location, opened_at FROM connections;
DROP TABLE connections;
ALTER TABLE new_connections RENAME TO connections;
CREATE UNIQUE INDEX folders_by_location ON connections (location) WHERE databricks IS NULL;

-- Rows pulled from an audit table arrive out of order.
ALTER TABLE operations ADD COLUMN began_at TEXT;
UPDATE operations SET began_at = (SELECT min(started_at) FROM runs WHERE operation = seq);
CREATE INDEX operations_by_time ON operations (began_at);
ALTER TABLE operations ADD COLUMN is_pulled INTEGER NOT NULL DEFAULT 0;

ALTER TABLE runs ADD COLUMN workspace TEXT;
ALTER TABLE runs ADD COLUMN unapplied TEXT NOT NULL DEFAULT '[]';
-- The audit catalog that this row has yet to reach.
ALTER TABLE runs ADD COLUMN queued_for TEXT;
CREATE INDEX runs_queued ON runs (workspace, queued_for) WHERE queued_for IS NOT NULL;

-- What an engine writes down for itself, such as the id of each statement that it sent.
CREATE TABLE notes (
    run_id TEXT NOT NULL REFERENCES runs (id),
    key    TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (run_id, key)
) STRICT;

CREATE TABLE audit_pulls (
    workspace      TEXT NOT NULL,
    catalog        TEXT NOT NULL,
    recorded_at_ms INTEGER NOT NULL,
    PRIMARY KEY (workspace, catalog)
) STRICT;
