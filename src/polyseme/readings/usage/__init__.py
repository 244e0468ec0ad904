"""How a corpus uses a noun: counts over tagged mentions."""
