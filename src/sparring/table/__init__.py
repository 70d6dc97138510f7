"""Internal: a sitting, with its seats and listeners."""
