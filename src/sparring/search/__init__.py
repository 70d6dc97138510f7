"""Internal: agents that search, and baselines that do not."""
