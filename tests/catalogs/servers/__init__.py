"""Starts the real catalogs on loopback. Only `python -m catalogs` uses this; tests use the fixtures."""
