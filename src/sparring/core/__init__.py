"""Internal: the game contract, compilation, positions, agents, errors and random numbers."""
