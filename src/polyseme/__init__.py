"""Regular polysemy from corpora."""
