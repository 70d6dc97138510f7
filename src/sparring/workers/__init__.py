"""Internal: the executor that spreads work over threads."""
