"""Principal-variation search, for two seats without chance."""
