"""The HTTP interfaces: one module for each family of endpoints."""
