"""Embedded mail servers and scripted players."""
