"""Internal: the n-tuple learner for board games."""
