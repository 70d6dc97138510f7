"""The steps that every kernel takes with any game.

Sparring's kernels check no bounds, so these also test what the rules hand back before it is used as an index.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import Stream, combine, mix, signed, uniform, unsigned

if TYPE_CHECKING:
    from sparring.core.rules import Rules

State = NDArray[Any]
Moves = NDArray[np.int64]

CHANCE = -1
OVER = -2
NOT_FOUND = -1

_SPARE_MOVES = 1024
_SUREST_GUESS = 0.001


def new_states(rules: Rules, count: int) -> State:
    return np.zeros((count, rules._size), rules._dtype)


def new_moves(rules: Rules, lists: int = 1) -> Moves:
    """Room for some lists of moves. Rules that list a few too many write into spare room, and are then caught."""
    spare = 1 + _SPARE_MOVES // rules.max_moves
    return np.zeros((lists + spare, rules.max_moves + 1), np.int64)[:lists]


def used_size(rules: Rules, state: State) -> int:
    """The length of a state without the unused part of its history."""
    if rules.history_size == 0:
        return rules._size
    return rules._size - rules.history_size + min(signed(rules.history_used(state)), rules.history_size)


def copy_state(rules: Rules, source: State, target: State) -> None:
    for index in range(used_size(rules, source)):
        target[index] = source[index]


def play_into(rules: Rules, source: State, move: int, target: State) -> None:
    """Write the state after a move to `target`."""
    copy_state(rules, source, target)
    rules.play(target, signed(move))


def full_key(rules: Rules, state: State) -> int:
    """A key that covers the history too, since a result may depend on it. It is never zero."""
    key = unsigned(rules.key(state))
    for index in range(rules._size - rules.history_size, used_size(rules, state)):
        key = combine(key, state[index])
    return max(mix(key), unsigned(1))


def mover(rules: Rules, state: State) -> int:
    """The seat to move, `CHANCE` or `OVER`."""
    seat = signed(rules.turn(state))
    if not OVER <= seat < rules.seats:
        raise ValueError("turn() returned a seat that does not exist")
    return seat


def list_moves(rules: Rules, state: State, out: Moves) -> int:
    """Write the moves of an unfinished game to `out`, and return how many."""
    count = signed(rules.moves(state, out))
    if not 0 < count <= rules.max_moves:
        raise ValueError("moves() listed no moves, or more than max_moves")
    return count


def action_of(rules: Rules, state: State, move: int) -> int:
    """The move's action, as an index that is safe to use."""
    return signed(rules.action(state, signed(move))) % rules.actions


def draw_by_odds(rules: Rules, state: State, moves: Moves, count: int, source: Stream) -> int:
    """The index of one of chance's moves."""
    spot = 0.0
    for index in range(count):
        spot += rules.odds(state, signed(moves[index]))
    spot *= uniform(source)
    for index in range(count - 1):
        spot -= rules.odds(state, signed(moves[index]))
        if spot < 0:
            return index
    return count - 1


def find_win(rules: Rules, state: State, seat: int, moves: Moves, count: int, scratch: State) -> int:
    """The index of a move that ends the game with the best score that the seat can have, or `NOT_FOUND`."""
    for index in range(count):
        play_into(rules, state, moves[index], scratch)
        if rules.turn(scratch) == OVER and rules.score(scratch, seat) >= rules._ranges[seat, 1]:
            return index
    return NOT_FOUND


def guess(rules: Rules, state: State, seat: int) -> float:
    """The game's estimate for an unfinished position, kept short of a certain win or loss."""
    low, high = rules._ranges[seat, 0], rules._ranges[seat, 1]
    margin = _SUREST_GUESS * (high - low) if high - low < np.inf else 0.0
    return float(min(max(float(rules.estimate(state, seat)), low + margin), high - margin))
