"""Internal: n-tuple learning for tile games."""
