"""The replications, their metrics and their reports."""
