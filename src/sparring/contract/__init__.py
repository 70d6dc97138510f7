"""The test that every game must pass."""
