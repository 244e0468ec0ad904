"""The replication of Romeo, Martínez Alonso & Bel (2013)."""
