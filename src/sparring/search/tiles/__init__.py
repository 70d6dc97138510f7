"""Internal: tuned evaluation and search for tile games."""
