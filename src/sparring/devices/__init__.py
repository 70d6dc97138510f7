"""Cameras, voices and robots, as seats and listeners at the table."""
