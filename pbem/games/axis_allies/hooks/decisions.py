"""Decisions and standing orders that rules add."""
