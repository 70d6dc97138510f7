"""Internal: 2584 and 2048."""
