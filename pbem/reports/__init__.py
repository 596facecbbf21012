"""Letters: the journal through Jinja templates, as plain text and HTML."""
