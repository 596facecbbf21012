"""The combat options by mail, and the values that technologies and upgrades give to units."""
