"""Cameras and voices, as seats and listeners at the table."""
