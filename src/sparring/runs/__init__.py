"""Training, matches and comparisons from names, on this computer or on a cluster."""
