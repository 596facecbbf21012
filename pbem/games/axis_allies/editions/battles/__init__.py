"""These rules of the later editions say how a battle goes from round to round, and who may leave it."""
