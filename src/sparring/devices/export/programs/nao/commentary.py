"""What NAO says about a move, and about the end of the game."""

from .language import capital, tr, trn
from .notation import listed, move_name, named, side_name
from .position import SHORT_ENDING
from .settings import KING_PLIES


def on_the_turn(board):
    return capital(tr("{seat} to move.", seat=side_name(board[3])))


def on_a_move(board, move, own):
    """If the move is NAO's `own`, someone has to make it on the board."""
    (route, removed, as_king), (_, theirs, kings, colour), name = move, board, move_name(board, move)
    if own:
        said = [tr("My move is {move}.", move=name)]
    else:
        said = [tr("{seat} played {move}.", seat=capital(side_name(colour)), move=name)]
    if own and removed & theirs:
        said.append(tr("Take off {squares}.", squares=named(removed)))
    if removed & ~theirs:
        huffed = tr("the piece on {square} is huffed", square=listed(removed))
        said.append(tr("{huffed}, so take it off.", huffed=capital(huffed)))
    elif as_king and not kings >> route[0] & 1:
        said.append(tr("It becomes a king."))
    return " ".join(said)


def on_the_end(position):
    winner = position.winner()
    result = tr("a draw") if winner is None else tr("{seat} wins", seat=side_name(winner))
    why = _why_drawn(position) if winner is None else _why_stuck(position.board)
    return tr("Game over: {result}.", result=result) + " " + why


def _why_stuck(board):
    if board[0]:
        return tr("Black has no move.") if board[3] else tr("White has no move.")
    return tr("Black has no pieces left.") if board[3] else tr("White has no pieces left.")


def _why_drawn(position):
    return {
        "repetition": tr("The same position has come up three times."),
        "thirteen": tr("The lone king has made 13 moves against three."),
        "kings": trn(
            "Only kings have moved for {count} move, with no capture.",
            "Only kings have moved for {count} moves, with no capture.",
            KING_PLIES // 2,
        ),
        "short": trn(
            "The lone king has held out for {count} move.",
            "The lone king has held out for {count} moves.",
            SHORT_ENDING // 2,
        ),
        "balanced": trn(
            "There has been no capture or crowning for {count} move.",
            "There has been no capture or crowning for {count} moves.",
            position.balanced // 2,
        ),
    }[position.draw_rule()]
