"""Sparring as other programs drive it."""
