"""Endgame tablebases: their index, their retrograde analysis and their files."""
