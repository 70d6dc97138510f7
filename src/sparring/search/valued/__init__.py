"""Internal: a learned value for any board game, and the search that it guides."""
