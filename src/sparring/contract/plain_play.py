"""Plays the rules uncompiled, where every fault has a line, and checks each step."""

import math
import numbers
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

import numpy as np

from sparring.contract.violation import Violation, locate, showing, violation, watching
from sparring.core.rules import CHANCE, OVER, Rules, State

LONGEST_GAME = 100_000  # A game that is allowed to be longer is followed only this far.
TOLERANCE = 1e-6
_ROOM = 200_000

Pick = Callable[[int, list[int]], int | None]


def walk(rules: Rules, pick: Pick) -> Iterator[State]:
    """Every state of one game. `pick` gets the ply and the legal moves, and gives a move or None to stop."""
    state, out = rules.start().copy(), np.empty(_ROOM, np.int64)
    for ply in range(LONGEST_GAME):
        state.flags.writeable = False
        seat = _turn(rules, state)
        _scores(rules, state, seat)
        moves = [] if seat == OVER else _moves(rules, state, seat, out)
        yield state
        if seat != OVER and ply == rules.max_plies:
            problem = (
                f"A game outran its cap of {rules.max_plies:,} moves (max_plies). "
                "Raise the cap, or end such games in turn()."
            )
            raise violation(rules, "max_plies" if "max_plies" in vars(type(rules)) else "turn", problem, state)
        if seat == OVER or (move := pick(ply, moves)) is None:
            return
        state = _play(rules, state, move)


def _is_whole(value: object) -> bool:
    return isinstance(value, numbers.Integral | np.bool_)


def _turn(rules: Rules, state: State) -> int:
    with watching(rules, "turn", state):
        seat = rules.turn(state)
    if not (_is_whole(seat) and OVER <= int(seat) < rules.seats):
        problem = f"turn() returned {seat}. Return a seat from 0 to {rules.seats - 1}, CHANCE or OVER."
        raise violation(rules, "turn", problem, state)
    with watching(rules, "key", state):
        used, key = rules.history_used(state), rules.key(state)
        rules.deepens(state)
    if not (_is_whole(used) and 0 <= used <= rules.history_size):
        problem = f"history_used() returned {used}. Keep it from 0 to history_size."
        raise violation(rules, "history_used", problem, state)
    if not _is_whole(key):
        raise violation(rules, "key", f"key() returned {key!r}. Return a whole number.", state)
    return int(seat)


def _scores(rules: Rules, state: State, turn: int) -> None:
    scores: list[float] = []
    for seat, (low, high) in enumerate(rules._ranges.tolist()):
        with watching(rules, "score", state):
            score = rules.score(state, seat)
        if not (isinstance(score, numbers.Real | np.bool_) and math.isfinite(score) and low <= float(score) <= high):
            problem = (
                f"score() returned {score} for seat {seat}. "
                f"Return a number from {low:g} to {high:g}, or set score_range."
            )
            raise violation(rules, "score", problem, state)
        with watching(rules, "estimate", state):
            if turn != OVER and math.isnan(rules.estimate(state, seat)):
                raise violation(rules, "estimate", "estimate() returned nan. Return a number.", state)
        scores.append(float(score))
    if turn == OVER and rules._shares_point and rules.seats > 1 and abs(sum(scores) - 1) > TOLERANCE:
        listed = ", ".join(f"{score:g}" for score in scores)
        problem = (
            f"The final scores ({listed}) add up to {sum(scores):g}, not 1. "
            "Share one point among the winners, or set score_range."
        )
        raise violation(rules, "score", problem, state)


def _moves(rules: Rules, state: State, seat: int, out: State) -> list[int]:
    with watching(rules, "moves", state):
        count = rules.moves(state, out)
    if not _is_whole(count):
        problem = f"moves() returned {type(count).__name__}. Write the moves to out, and return how many."
        raise violation(rules, "moves", problem, state)
    if count < 1:
        problem = "moves() found no move, yet turn() says that the game goes on. End the game, or add a pass."
        raise violation(rules, "moves", problem, state)
    if count > rules.max_moves:
        problem = (
            f"moves() listed {count} moves, which outruns the cap of {rules.max_moves} (max_moves). Raise the cap."
        )
        raise violation(rules, "max_moves" if "max_moves" in vars(type(rules)) else "moves", problem, state)
    moves: list[int] = out[:count].tolist()
    if len(set(moves)) < count:
        problem = f"moves() listed {max(moves, key=moves.count)} twice. List each move once."
        raise violation(rules, "moves", problem, state)
    with watching(rules, "odds", state):
        if seat == CHANCE and not all(0 < rules.odds(state, move) < math.inf for move in moves):
            problem = "odds() must be more than zero. Leave impossible moves out of moves()."
            raise violation(rules, "odds", problem, state)
    return moves


def _play(rules: Rules, state: State, move: int) -> State:
    after, again, wide = state.copy(), state.copy(), state.astype(np.int64)
    with watching(rules, "play", state):
        returned = rules.play(after, move)
        rules.play(again, move)
        if not rules._wide:
            rules.play(wide, move)
    if np.array_equal(after, state) and returned is not None:
        problem = "play() returned a result and left the state as it was. Change the state in place."
        raise violation(rules, "play", problem)
    if not np.array_equal(after, again):
        problem = "play() gave two results for one move. Leave dice to CHANCE, and keep all else in the state."
        raise violation(rules, "play", problem, state)
    if not rules._wide and not _fits(wide, state.dtype):
        problem = (
            f"Overflow: a number does not fit in {state.dtype}. "
            "Give the array in start() a wider dtype, such as np.int64."
        )
        raise Violation(*_overflowing_line(rules, state, move), problem + showing(state))
    return after


def _fits(values: State, dtype: np.dtype[Any]) -> bool:
    return bool(np.iinfo(dtype).min <= values.min() and values.max() <= np.iinfo(dtype).max)


def _overflowing_line(rules: Rules, state: State, move: int) -> tuple[str, int]:
    """Operations on whole arrays wrap in silence, so play the move in wider numbers and watch it line by line."""
    wide, last = state.astype(np.int64), locate(rules, "play")
    file = last[0]

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal last
        if event == "line" and frame.f_code.co_filename == file and _fits(wide, state.dtype):
            last = file, frame.f_lineno
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        rules.play(wide, move)
    finally:
        sys.settrace(before)
    return last
