"""IMAP in, SMTP out, and MIME to new text. Knows no game."""
