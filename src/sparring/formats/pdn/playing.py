"""Plays a written game's main line under given rules, to check it."""

import dataclasses
import functools
import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sparring.core.errors import PositionError, SparringError
from sparring.core.kernels import compiled
from sparring.core.language import mark, tr
from sparring.core.position import Game, Position
from sparring.core.randomness import signed
from sparring.core.rules import Moves, State
from sparring.formats.pdn import tags as tagging
from sparring.formats.pdn.games import PdnGame
from sparring.formats.pdn.syntax import PLACEHOLDER
from sparring.games.draughts.fen import OTHER_BOARD
from sparring.games.draughts.moves import MAX_MOVES, legal_moves, origin_of, removed_by, target_of
from sparring.games.draughts.notation import names_in, origins
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.squares import BITS, NUMBERED, between, square_named
from sparring.games.draughts.state import CLOCK, COLOUR, board_in, is_drawn

_Wish = tuple[int, int, int]  # The origins with the target above them, the squares jumped, and those landed on.
_NO_MOVE: _Wish = 0, 0, 0
_FAILED_AT = (
    mark("Move {number} by White (ply {ply}): {error}"),
    mark("Move {number} by Black (ply {ply}): {error}"),
)
_OPENING_ON_10X10 = re.compile(r"3[1-5] ?- ?(2[6-9]|30)")


def played(written: PdnGame, game: Game) -> PdnGame:
    """The game as far as it is legal."""
    try:
        return _played(written, game)
    except PositionError as error:
        return refused(written, str(error))


def refused(written: PdnGame, error: str) -> PdnGame:
    return dataclasses.replace(written, plies=0, error=error)


def _played(written: PdnGame, game: Game) -> PdnGame:
    start = tagging.start_of(written.tags, game)
    texts = [move.text for move in written.moves[: written.plies if written.error else None]]
    wishes = np.array(list(map(_wish, texts)), np.int64).reshape(-1, 3)
    kernel = compiled(play_wishes, game._rules, purpose=f"the PDN reader for {game}", allocates=False)
    state, moves, plies, error = start._state.copy(), np.empty(MAX_MOVES + 1, np.int64), 0, written.error
    while (plies := kernel(state, wishes, plies, moves)) < len(texts):
        position = tagging.played_on(Position(game, state.copy(), None))
        try:
            state, plies = position.play(texts[plies])._state.copy(), plies + 1
        except SparringError as refusal:
            if _is_larger_board(texts, start):
                raise PositionError(tr(OTHER_BOARD)) from None
            missing = texts[plies].strip(PLACEHOLDER) == ""
            error = (
                tr("The moves from here on are only dashes. Fill them in, or remove them.") if missing else str(refusal)
            )
            break
    found = dataclasses.replace(written, start=start, final=Position(game, state, None), plies=plies)
    if error:
        number = found._number(plies).rstrip(".")
        found.error = tr(_FAILED_AT[state[COLOUR]], number=number, ply=plies + 1, error=error)
    return found


def _is_larger_board(texts: list[str], start: Position) -> bool:
    numbers = [int(name) for text in texts for name in names_in(text) if name.isdecimal()]
    beyond = sum(number > len(NUMBERED) for number in numbers)
    opens = start == start.game.start() and _OPENING_ON_10X10.fullmatch(texts[0])
    return bool(opens) or 10 * beyond > max(len(numbers), 10)


@functools.lru_cache(1 << 14)
def _wish(text: str) -> _Wish:
    """A route with a long jump is left to the full rules, as is whatever else is not plain."""
    names = names_in(text)
    squares = [square for name in names[1:] if (square := square_named(name)) is not None]
    if not squares or len(squares) < len(names) - 1:
        return _NO_MOVE
    ends = origins(names[0]) | squares[-1] << BITS
    if len(squares) == 1:
        return ends, 0, 0
    if (origin := square_named(names[0])) is None:
        return _NO_MOVE
    jumped = {between(*leg) for leg in pairwise([origin, *squares])}
    if len(jumped) < len(squares) or any(leg.bit_count() != 1 for leg in jumped):
        return _NO_MOVE
    return ends, sum(jumped), sum(1 << square for square in {*squares} - {origin})


def play_wishes(rules: Draughts, state: State, wishes: NDArray[np.int64], ply: int, moves: Moves) -> int:
    """Play on for as long as each written move plainly fits just one legal move. Returns the ply where that ends."""
    while ply < len(wishes):
        board, ends, jumped = board_in(state), signed(wishes[ply, 0]), signed(wishes[ply, 1])
        if signed(wishes[ply, 2]) & (board.mine | board.theirs):
            break
        fitting = chosen = 0
        for move in moves[: legal_moves(rules.laws, board, moves)]:
            on_route = not jumped or removed_by(signed(move)) == jumped
            if (ends & (1 << BITS) - 1) >> origin_of(move) & 1 and target_of(move) == ends >> BITS and on_route:
                fitting, chosen = fitting + 1, signed(move)
        if fitting != 1:
            break
        if is_drawn(rules.laws, state):
            state[CLOCK] = 0
        rules.play(state, chosen)
        ply += 1
    return ply
