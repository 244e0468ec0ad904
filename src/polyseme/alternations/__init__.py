"""Which nouns follow which alternation."""
