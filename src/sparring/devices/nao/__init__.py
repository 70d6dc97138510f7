"""NAO, which plays draughts by its own camera and voice."""
