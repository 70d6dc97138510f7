"""From a picture to a board, and from a board to a move."""
