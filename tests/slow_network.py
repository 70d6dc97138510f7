"""An n-tuple network and its index, written plainly, to test the tuned ones against."""

import numpy as np

from sparring.games.tiles.search.indexing import locate
from sparring.jit.kernels import compiled


def locate_board(network, board, size, places):
    locate(network, board, size, places)


def places_of(network, ranks, size):
    places = np.zeros(network.count, np.uint32)
    board = np.zeros(16, np.uint8)
    board[: len(ranks)] = ranks
    compiled(locate_board, network, purpose="a test")(board, size, places)
    return places


def patterns_of(network, ranks):
    """What each placement sees: its table, and the ranks on its cells."""
    top = (network.radix or 32) - 1
    return [(table, *(min(int(ranks[cell]), top) for cell in cells)) for table, cells in network.features]
