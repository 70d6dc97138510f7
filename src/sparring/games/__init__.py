"""The built-in games: for each its rules, its profile, and whatever else is its own."""
