"""Draughts on the 8x8 board."""
