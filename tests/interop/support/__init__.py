"""Makes tables, drives the command line, and reads the results with other libraries."""
