"""Compiles plain Python with Numba, for particular constants such as a game's rules."""
