"""Meta senses, inventories and dot types."""
