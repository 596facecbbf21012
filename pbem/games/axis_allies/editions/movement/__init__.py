"""These rules of the later editions say where units may go."""
