"""Corpus files, read once into an index."""
