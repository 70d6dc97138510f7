"""The n-tuple learner for board games."""
