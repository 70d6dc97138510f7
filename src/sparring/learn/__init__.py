"""Internal: the training loop and the learners."""
