"""An evaluation of one's own, compiled into the engine: in Connect Four, a stone is worth the lines through its cell.

sparring match connect-four examples/agents/centre.py:depth=6 minimax:depth=6 --random-moves 2
"""

MINE, THEIRS = 1, 2
LINES = [
    *(3, 4, 5, 7, 5, 4, 3),
    *(4, 6, 8, 10, 8, 6, 4),
    *(5, 8, 11, 13, 11, 8, 5),
    *(5, 8, 11, 13, 11, 8, 5),
    *(4, 6, 8, 10, 8, 6, 4),
    *(3, 4, 5, 7, 5, 4, 3),
]


def estimate(features):
    """How far the seat to move is ahead. The features begin with the cells, from the top left."""
    lead = 0
    for cell in range(42):
        if features[cell] == MINE:
            lead += LINES[cell]
        elif features[cell] == THEIRS:
            lead -= LINES[cell]
    return lead
