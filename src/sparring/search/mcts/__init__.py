"""Monte Carlo tree search for any game: UCT and PUCT."""
