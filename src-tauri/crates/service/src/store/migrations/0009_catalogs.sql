-- The settings of a Hive Metastore, Glue or Unity Catalog connection.
ALTER TABLE connections ADD COLUMN catalog TEXT;
