"""Which reading a mention has."""
