"""These rules of the later editions are about buying, bombing, capturing and placing."""
