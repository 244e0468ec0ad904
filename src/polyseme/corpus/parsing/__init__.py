"""Raw text through spaCy."""
