"""Programs that a robot runs by itself, with no computer beside it."""
