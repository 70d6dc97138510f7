"""The training loop and the learners."""
