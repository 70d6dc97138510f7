"""Depth-first search for any game: alpha-beta, max^n and the solver."""
