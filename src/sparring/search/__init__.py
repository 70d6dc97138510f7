"""Agents that search, and baselines that do not."""
