"""How a board looks. A layout is (White's pieces, Black's), since kings are known from the rules and not by sight."""

from .rules import BLACK, OPENING, WHITE, after, legal_moves

EMPTY = 2
KINDS = WHITE, BLACK, EMPTY


def layout_of(board):
    return (board[1], board[0]) if board[3] else board[:2]


SET_UP = layout_of(OPENING)


def differing(one, other):
    return one[0] ^ other[0] | one[1] ^ other[1]


def kind_on(layout, square):
    return WHITE if layout[WHITE] >> square & 1 else BLACK if layout[BLACK] >> square & 1 else EMPTY


def appearances(board):
    """Each legal move, with each layout that shows it.

    A piece that is huffed may not have been taken off yet. If it is the one that moved, it must still be there:
    without it the board looks just as it does while that piece is in someone's hand.
    """
    for move in legal_moves(board):
        route, removed, as_king = move
        if removed & ~board[1]:
            yield move, layout_of(after(board, (route, 0, as_king)))
        if not removed >> route[-1] & 1:
            yield move, layout_of(after(board, move))
