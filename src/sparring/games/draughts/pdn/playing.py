"""Plays a written game's main line under given rules, to check it."""

import dataclasses
import functools
import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Position
from sparring.core.random import signed
from sparring.core.rules import Moves, State
from sparring.formats.game_files import Trace
from sparring.games.draughts.fen import OTHER_BOARD, other_board
from sparring.games.draughts.moves import MAX_MOVES, legal_moves, origin_of, removed_by, target_of
from sparring.games.draughts.notation import names_in, origins
from sparring.games.draughts.pdn import tags as tagging
from sparring.games.draughts.pdn.games import PdnGame
from sparring.games.draughts.pdn.syntax import PLACEHOLDER
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.squares import LARGE, SMALL, Squares
from sparring.games.draughts.state import CLOCK, COLOUR, board_in, is_drawn
from sparring.jit.kernels import compiled
from sparring.util.errors import PositionError, SparringError
from sparring.util.language import mark, tr

_Parsed = tuple[int, int, int]  # The origins with the target above them, the squares jumped, and those landed on.
_NO_MOVE: _Parsed = 0, 0, 0
_TARGET = LARGE.bits
_FAILED_AT = (
    mark("Move {number} by White (ply {ply}): {error}"),
    mark("Move {number} by Black (ply {ply}): {error}"),
)
_OPENING_ON_10X10 = re.compile(r"3[1-5] ?- ?(2[6-9]|30)")
_OPENING_ON_8X8 = re.compile(r"(0?9|1[0-2]) ?- ?1[3-6]|2[1-4] ?- ?(1[7-9]|20)")


def refused(written: PdnGame, error: str) -> PdnGame:
    return dataclasses.replace(written, plies=0, error=error)


def played(written: PdnGame, game: Game) -> PdnGame:
    """The game as far as it is legal."""
    try:
        start = tagging.start_of(written.tags, game)
    except PositionError as refusal:
        return refused(written, str(refusal))
    texts = [move.text for move in written.moves[: written.plies if written.error else None]]
    final, trace, illegal = play_line(start, texts)
    squares, plies, error = tagging.check_game(game).squares, len(trace) - 1, written.error
    if illegal is not None:
        if (size := _board_size(texts, start)) != squares.size:
            return refused(written, other_board(squares) if size <= LARGE.size else tr(OTHER_BOARD))
        dashes = tr("The moves from here on are only dashes. Fill them in, or remove them.")
        error = illegal if texts[plies].strip(PLACEHOLDER) else dashes
    found = dataclasses.replace(written, start=start, final=final, plies=plies)
    if error:
        number = found._number(plies).rstrip(".")
        found.error = tr(_FAILED_AT[final._state[COLOUR]], number=number, ply=plies + 1, error=error)
    return found


def play_line(start: Position, texts: list[str]) -> tuple[Position, Trace, str | None]:
    """Where the moves lead as far as they are legal, the way there, and why the next is refused."""
    game, refused_since = start.game, None
    parsed = np.array(list(map(_parser(tagging.check_game(game).squares), texts)), np.int64).reshape(-1, 3)
    state, moves, plies = start._state.copy(), np.empty(MAX_MOVES + 1, np.int64), 0
    kernel, trace = _kernel(game), np.zeros((len(texts) + 1, 2), np.uint64)
    while (plies := kernel(state, parsed, plies, moves, trace)) < len(texts):
        position = tagging.played_on(Position(game, state.copy(), None))
        try:
            move = position.move(texts[plies])
        except SparringError as refusal:
            refused_since = str(refusal)
            break
        state, trace[plies, 1], plies = position.play(move)._state.copy(), move._code, plies + 1
    return Position(game, state, None), trace[: plies + 1], refused_since


@functools.cache
def _kernel(game: Game) -> Callable[..., int]:
    return compiled(play_parsed, game.rules, purpose=f"the PDN reader for {game}", allocates=False)


def _board_size(texts: list[str], start: Position) -> int:
    """What the moves suggest, by the squares that they name or by the first of them."""
    names, own = [name for text in texts for name in names_in(text)], tagging.check_game(start.game).squares
    numbers, first = [int(name) for name in names if name.isdecimal()], texts[0] if start == start.game.start() else ""
    for squares in (LARGE, SMALL):
        if 10 * sum(number > squares.count for number in numbers) > max(len(numbers), 10):
            return squares.size + 2
    if _OPENING_ON_8X8.fullmatch(first) or 2 * len(numbers) < len(names):
        return SMALL.size
    return LARGE.size if _OPENING_ON_10X10.fullmatch(first) else own.size


@functools.cache
def _parser(squares: Squares) -> Callable[[str], _Parsed]:
    return functools.lru_cache(1 << 14)(functools.partial(_parse, squares))


def _parse(squares: Squares, text: str) -> _Parsed:
    """A route with a long jump is left to the full rules, as is whatever else is not plain."""
    names = names_in(text)
    route = [square for name in names[1:] if (square := squares.named(name)) is not None]
    if not route or len(route) < len(names) - 1:
        return _NO_MOVE
    ends = origins(squares, names[0]) | route[-1] << _TARGET
    if len(route) == 1:
        return ends, 0, 0
    if (origin := squares.named(names[0])) is None:
        return _NO_MOVE
    jumped = {squares.between(*leg) for leg in pairwise([origin, *route])}
    if len(jumped) < len(route) or any(leg.bit_count() != 1 for leg in jumped):
        return _NO_MOVE
    return ends, sum(jumped), sum(1 << square for square in {*route} - {origin})


def play_parsed(rules: Draughts, state: State, parsed: NDArray[np.int64], ply: int, moves: Moves, trace: Trace) -> int:
    """Play on for as long as each written move plainly fits just one legal move. Returns the ply where that ends."""
    trace[ply, 0] = rules.key(state)
    while ply < len(parsed):
        board, ends, jumped = board_in(state), signed(parsed[ply, 0]), signed(parsed[ply, 1])
        if signed(parsed[ply, 2]) & (board.mine | board.theirs):
            break
        fitting = chosen = 0
        for move in moves[: legal_moves(rules.laws, board, moves)]:
            on_route = not jumped or removed_by(rules.laws, signed(move)) == jumped
            if (ends & (1 << _TARGET) - 1) >> origin_of(move) & 1 and target_of(move) == ends >> _TARGET and on_route:
                fitting, chosen = fitting + 1, signed(move)
        if fitting != 1:
            break
        if is_drawn(rules.laws, state):
            state[CLOCK] = 0
        rules.play(state, chosen)
        trace[ply, 1], trace[ply + 1, 0] = chosen, rules.key(state)
        ply += 1
    return ply
