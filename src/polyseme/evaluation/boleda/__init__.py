"""The replication of Boleda, Padó & Utt (2012)."""
