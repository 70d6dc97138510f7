"""N-tuple learning for tile games."""
