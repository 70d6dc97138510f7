"""Follows a game of draughts on a real board, by camera."""
