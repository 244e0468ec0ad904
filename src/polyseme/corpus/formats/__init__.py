"""The readers: each kind of corpus file to sentences."""
