"""Contexts, counts and vectors."""
