"""A judge for board wargames played by email."""
