"""Guesses what a mail in a player's own words means. Start at `mail` for orders, or at `answers`."""
