"""Checking the judge from outside a live game."""
