SIZE = 5
FORWARD = {0: -1, 1: 1}


def cell(r, c):
    """The cell's number, or None off the board."""
    if r in range(SIZE) and c in range(SIZE):
        return r * SIZE + c
    return None


def count(state, piece):
    return sum(1 for i in range(SIZE * SIZE) if state[i] == piece)
