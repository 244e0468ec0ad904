"""The ways to score a noun for an alternation."""
