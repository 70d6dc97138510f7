"""The `rave` learner, which teaches the engine its priors and its playouts."""
