"""Sheets of sentences for a labeller, and the answers stored by position."""
