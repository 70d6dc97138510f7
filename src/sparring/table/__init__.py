"""A sitting, with its seats and listeners."""
