"""Puzzles: finding them, checking them, and setting them on paper."""
