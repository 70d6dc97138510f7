"""Turns names into games, agents and learners."""
