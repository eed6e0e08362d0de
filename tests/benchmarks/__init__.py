"""Measurements that take too long for scripts/test. Each module is one command."""
