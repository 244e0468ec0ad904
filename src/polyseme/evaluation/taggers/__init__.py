"""Taggers against labelled mentions."""
