"""A position with its history as a flat array, and as text: a FEN, then what the draw rules need to know."""

import re

import numpy as np

from sparring.core.random import signed
from sparring.core.rules import State
from sparring.games.draughts import draws
from sparring.games.draughts.fen import read_fen, write_fen
from sparring.games.draughts.moves import Board, empty_on, move_of, origin_of, target_of
from sparring.games.draughts.naming import Naming
from sparring.games.draughts.variants import WHITE, Variant
from sparring.util.errors import PositionError
from sparring.util.language import tr
from sparring.util.text_input import latin

MINE, THEIRS, KINGS, COLOUR, CLOCK, TRAIL = range(6)  # The trail has an entry for each king ply on the clock.


def opening(variant: Variant, colour: int) -> Board:
    white = sum(variant.squares.ranks[: variant.squares.size // 2 - 1])
    black = variant.squares.turned(white)
    return Board(white, black, 0, colour) if colour == WHITE else Board(black, white, 0, colour)


def board_in(state: State) -> Board:
    return Board(signed(state[MINE]), signed(state[THEIRS]), signed(state[KINGS]), signed(state[COLOUR]))


def put(state: State, board: Board, clock: int) -> None:
    state[MINE], state[THEIRS], state[KINGS], state[COLOUR] = board
    state[CLOCK] = clock


def new_state(variant: Variant, board: Board) -> State:
    """The position with no history."""
    state = np.zeros(TRAIL + variant.king_plies, np.int64)
    put(state, board, 0)
    return state


def is_drawn(variant: Variant, state: State) -> bool:
    """Whether a draw rule applies. A side that has no move has lost or won before that."""
    clock = signed(state[CLOCK])
    return clock != 0 and (
        draws.plies_left(variant, clock, board_in(state)) <= 0
        or draws.times_seen(state, TRAIL, TRAIL + draws.king_plies(clock)) >= 2
    )


def king_moves(state: State) -> tuple[Board, list[int]]:
    """The position after the last capture or move of a man, and the moves since."""
    board, moves = board_in(state), list[int]()
    for squares in reversed(state[TRAIL : TRAIL + draws.king_plies(int(state[CLOCK]))].tolist()):
        origin, target = squares & ~board.theirs, squares & board.theirs
        moves.insert(0, move_of(origin.bit_length() - 1, target.bit_length() - 1))
        board = _unmake(board, squares)
    return board, moves


def _unmake(board: Board, squares: int) -> Board:
    return Board(board.theirs ^ squares, board.mine, board.kings ^ squares, board.colour ^ 1)


def write_state(state: State, naming: Naming) -> str:
    clock, steps = int(state[CLOCK]), ((origin_of(move), target_of(move)) for move in king_moves(state)[1])
    notes = {
        "kings": ",".join(naming.route(step, captures=False) for step in steps),
        "balanced": draws.balanced_plies(clock),
        "short": draws.short_plies(clock),
    }
    fen = write_fen(board_in(state), naming)
    return " ".join([fen, *(f"{key}={value}" for key, value in notes.items() if value)])


def read_state(variant: Variant, text: str) -> State:
    words = text.split()
    notes = {key: value for key, equals, value in (latin(word).partition("=") for word in words) if equals}
    board = read_fen(variant, " ".join(word for word in words if "=" not in word), variant.first)
    state, trail = new_state(variant, board), _read_trail(variant, board, notes.pop("kings", ""))
    balanced, short = (0, draws.AGAINST_THREE) if variant.squares.large else (draws.LARGE_ENDING, draws.SHORT_ENDING)
    counts = _read_count(notes, "balanced", balanced), _read_count(notes, "short", short)
    if notes:
        raise PositionError(tr("A position of draughts has no {key}=. Leave it out.", key=next(iter(notes))))
    state[CLOCK], state[TRAIL : TRAIL + len(trail)] = draws.clock_of(len(trail), *counts), trail
    return state


def _read_count(notes: dict[str, str], key: str, most: int) -> int:
    text = notes.pop(key, "0")
    if not re.fullmatch("[0-9]{1,3}", text) or int(text) > most:
        raise PositionError(
            tr("{key}={text} is not a count of plies. Give one from 0 to {most}.", key=key, text=text, most=most)
        )
    return int(text)


def _read_trail(variant: Variant, board: Board, text: str) -> list[int]:
    trail = list[int]()
    for move in reversed(text.split(",") if text else []):
        origin, target = (0 if at is None else 1 << at for at in map(variant.squares.named, move.partition("-")[::2]))
        if (
            not (origin & empty_on(variant, board) and target & board.theirs & board.kings)
            or len(trail) == variant.king_plies
        ):
            raise PositionError(
                tr("The king move {move} cannot have led to this position. Mend kings=, or leave it out.", move=move)
            )
        trail.insert(0, origin | target)
        board = _unmake(board, origin | target)
    return trail
