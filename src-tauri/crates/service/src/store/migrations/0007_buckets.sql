-- How a folder in an object store is reached. Its secret, if it has one, is in the keyring.
ALTER TABLE connections ADD COLUMN bucket TEXT;

-- Whether the run brought a converted table up to date.
ALTER TABLE runs ADD COLUMN is_refresh INTEGER NOT NULL DEFAULT 0;
