"""The `patterns` learner, which gives the principal-variation search its evaluation."""
