"""A stand-in for a Databricks workspace that runs SQL on real Spark. IMITATIONS.md lists what is not real."""
