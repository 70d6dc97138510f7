"""Tuned evaluation and search for tile games."""
