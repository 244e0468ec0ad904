"""The taggers, and how they are made and chosen."""
