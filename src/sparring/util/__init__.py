"""Plumbing that knows nothing of games: errors, language, settings, text and files."""
