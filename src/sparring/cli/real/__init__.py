"""Sittings at a real table, as the command line runs them."""
