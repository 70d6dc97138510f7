"""The steps that every kernel takes with any game.

Sparring's kernels check no bounds, so these also test what the rules hand back before it is used as an index.
"""

import numpy as np

from sparring.core.random import Stream, combine, mix, signed, uniform, unsigned
from sparring.core.rules import OVER, Moves, Rules, State

NOT_FOUND = -1

_SUREST_GUESS = 0.001


def new_states(rules: Rules, count: int) -> State:
    return np.zeros((count, rules._size), rules._dtype)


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
