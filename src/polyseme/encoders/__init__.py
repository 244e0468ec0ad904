"""Networks that turn text into vectors."""
