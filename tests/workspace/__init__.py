"""The built command against the test warehouse."""
