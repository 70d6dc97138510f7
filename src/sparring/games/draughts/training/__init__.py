"""The `patterns` learner, which gives the draughts engine its evaluation."""
