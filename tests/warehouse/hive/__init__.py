"""The catalog `hive_metastore`: Spark's own databases, and what Databricks keeps beside them."""
