"""Internal: the test that every game must pass."""
