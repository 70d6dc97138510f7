"""Plays thousands of games compiled, with bounds checks on. A suspicious one is played again uncompiled.

The first few are also a differential test: their traces must be the same compiled and uncompiled.
"""

import time
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.contract.plain_play import LONGEST_GAME, TOLERANCE, walk
from sparring.contract.violation import Violation, locate, violation, watching
from sparring.core.position import Game
from sparring.core.random import Stream, below, combine, signed, stream, uniform, unsigned
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, list_moves
from sparring.core.steps import guess, mover, new_states, play_into, used_size
from sparring.jit.kernels import Kernel, compiled
from sparring.util import stopping
from sparring.util.user_code import cause

FINE, JUMPED, FAULTY = range(3)
# What is traced at each ply, to compare compiled rules with plain ones.
TRACED = ("turn", "key", "score", "moves", "play")
ANY, MOSTLY_FIRST, MOSTLY_LAST = range(3)
_STYLES = (ANY, ANY, MOSTLY_FIRST, MOSTLY_LAST)  # A bias reaches corners of a game that even odds do not.
_BIAS = 0.9
_MOST_GAMES = 30_000
_GAMES_COMPARED = 8
_MOST_JUMPS_REPLAYED = 20


class Trial(NamedTuple):
    states: State
    moves: Moves
    played: Moves
    plies: NDArray[np.int64]  # How many moves were made or attempted.
    trace: NDArray[np.float64]  # (plies, len(TRACED))
    rng: Stream


def compile_checked(game: Game) -> tuple[Kernel[int], Trial]:
    rules = game.rules
    kernel, trial = compiled(play_one, rules, purpose=f"{game} with bounds checks", checked=True), _new_trial(rules)
    kernel.prepare(trial, ANY, 0)
    return kernel, trial


def check_compiled(game: Game, seconds: float) -> int:
    """Returns how many games were played."""
    rules, (kernel, trial) = game.rules, compile_checked(game)
    start, plain, jumps = rules.start(), _new_trial(rules), 0
    # A number that wraps round jumps by most of its type's range.
    jump = 2**62 if rules._wide else 1 << 8 * rules._dtype.itemsize - 1
    deadline = time.perf_counter() + seconds
    for number in range(_MOST_GAMES):
        stopping.check()
        style = _STYLES[number % len(_STYLES)]
        trial.states[0], trial.rng[:] = plain.states[0], plain.rng[:] = start, stream(number)
        try:
            status = kernel(trial, style, jump)
        except Exception as error:
            _replay(rules, trial)
            problem = f"Compiled, this fails ({cause(error)}), though it runs uncompiled. Look for overflow, or None."
            raise Violation(*(kernel.place_of(error) or locate(rules, "play")), problem) from error
        jumps += status == JUMPED
        if status == FAULTY or (status == JUMPED and jumps <= _MOST_JUMPS_REPLAYED):
            _replay(rules, trial)
        if status == FAULTY or (number < _GAMES_COMPARED and not kernel.obstacle):
            began = time.perf_counter()
            _compare(rules, trial, plain, style, jump)
            deadline += min(time.perf_counter() - began, seconds / _GAMES_COMPARED)
        if status == FAULTY:
            problem = "A compiled game broke the contract, though it runs uncompiled. Look for overflow."
            raise violation(rules, "play", problem, trial.states[0])
        if time.perf_counter() > deadline:
            break
    return number + 1


def _new_trial(rules: Rules) -> Trial:
    plies = min(rules.max_plies, LONGEST_GAME) + 1
    moves, played = np.zeros(rules.max_moves + 1, np.int64), np.zeros(plies, np.int64)
    return Trial(new_states(rules, 2), moves, played, np.zeros(1, np.int64), np.zeros((plies, len(TRACED))), stream(0))


def _replay(rules: Rules, trial: Trial) -> None:
    played = trial.played[: trial.plies[0]].tolist()
    deque(walk(rules, lambda ply, moves: played[ply] if ply < len(played) and played[ply] in moves else None), 0)


def _compare(rules: Rules, trial: Trial, plain: Trial, style: int, jump: int) -> None:
    with watching(rules, "play"):
        play_one(rules, plain, style, jump)
    plies = 1 + min(trial.plies[0], plain.plies[0])
    differences = np.argwhere(~np.isclose(trial.trace[:plies], plain.trace[:plies], TOLERANCE, TOLERANCE, True))
    if differences.size:
        ply, member = differences[0, 0], TRACED[differences[0, 1]]
        problem = f"{member}() gives another result compiled than uncompiled, {ply} moves into a game."
        raise violation(rules, member, f"{problem} Look for overflow, random numbers, or data kept outside the state.")


def play_one(rules: Rules, trial: Trial, style: int, jump: int) -> int:
    state, after, moves, status = trial.states[0], trial.states[1], trial.moves, FINE
    trial.plies[0] = 0
    for ply in range(trial.played.size):
        trace = trial.trace[ply]
        trace[1] = trace[2] = trace[3] = trace[4] = 0.0
        trace[0] = seat = mover(rules, state)
        trace[1] = unsigned(rules.key(state)) & unsigned(0xFFFF)
        total = 0.0
        for one in range(rules.seats):
            score = float(rules.score(state, one))
            trace[2] += score * (1 + one)
            total += score
            if seat != OVER and np.isnan(guess(rules, state, one)):
                return FAULTY
            if not rules._ranges[one, 0] <= score <= rules._ranges[one, 1]:
                return FAULTY
        if seat == OVER:
            return FAULTY if rules._shares_point and rules.seats > 1 and abs(total - 1) > TOLERANCE else status
        if ply == rules.max_plies:
            return FAULTY if style == ANY else status
        count = list_moves(rules, state, moves)
        for index in range(count):
            trace[3] = (trace[3] * 31 + moves[index] % 65521) % 65521
            if seat == CHANCE and not rules.odds(state, signed(moves[index])) > 0:
                return FAULTY
        biased = style != ANY and seat != CHANCE and uniform(trial.rng) < _BIAS
        trial.played[ply] = moves[(0 if style == MOSTLY_FIRST else count - 1) if biased else below(trial.rng, count)]
        trial.plies[0] = ply + 1
        rules.deepens(state)
        play_into(rules, state, trial.played[ply], after)
        key = unsigned(0)
        for index in range(used_size(rules, after)):
            if not rules._wide and abs(signed(after[index]) - signed(state[index])) >= jump:
                status = JUMPED
            key = combine(key, after[index])
            state[index] = after[index]
        trace[4] = key & unsigned(0xFFFF)
    return status
