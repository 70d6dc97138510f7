"""Internal: matches and their statistics."""
