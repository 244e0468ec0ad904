"""The senses of a class of nouns, found by clustering its mentions (Romeo et al. 2013)."""
