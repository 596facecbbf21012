"""These rules of the later editions say who fires at what, and what a hit does."""
