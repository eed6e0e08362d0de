"""Databricks SQL on open-source Spark: one module for each family of statements."""
