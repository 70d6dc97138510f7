"""Rewrites the syntax of a user's function into what Numba compiles. Every line keeps its number."""
