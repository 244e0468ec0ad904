"""The senses that a wordnet lacks."""
