"""One mail in, notices out. Games are known here only by their protocol."""
