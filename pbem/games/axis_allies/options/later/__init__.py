"""These are the options of the editions after Classic."""
