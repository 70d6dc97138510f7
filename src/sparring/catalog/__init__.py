"""Internal: turns names into games, agents and learners."""
