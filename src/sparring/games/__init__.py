"""Internal: the rules of the built-in games."""
