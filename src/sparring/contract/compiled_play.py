"""Plays thousands of games compiled, with bounds checks on. A suspicious one is played again uncompiled."""

import time
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.contract.breach import Breach, breach, locate, watching
from sparring.contract.plain_play import LONGEST_GAME, TOLERANCE, walk
from sparring.core import stopping
from sparring.core.kernels import Kernel, compiled
from sparring.core.position import Game
from sparring.core.randomness import Stream, below, combine, signed, stream, uniform, unsigned
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State
from sparring.core.steps import guess, list_moves, mover, new_states, play_into, used_size
from sparring.core.user_code import cause

FINE, JUMPED, FAULTY = range(3)
# What is noted at each ply, to compare compiled rules with plain ones.
NOTED = ("turn", "key", "score", "moves", "play")
ANY, MOSTLY_FIRST, MOSTLY_LAST = range(3)
_STYLES = (ANY, ANY, MOSTLY_FIRST, MOSTLY_LAST)  # Habits reach corners of a game that even odds do not.
_HABIT = 0.9
_MOST_GAMES = 30_000
_GAMES_COMPARED = 8
_MOST_JUMPS_REPLAYED = 20


class Trial(NamedTuple):
    states: State
    moves: Moves
    played: Moves
    plies: NDArray[np.int64]  # How many moves were made or attempted.
    noted: NDArray[np.float64]
    chance: Stream


def compile_checked(game: Game) -> tuple[Kernel[int], Trial]:
    rules = game._rules
    kernel, trial = compiled(play_one, rules, purpose=f"{game} with bounds checks", checked=True), _new_trial(rules)
    kernel.prepare(trial, ANY, 0)
    return kernel, trial


def check_compiled(game: Game, seconds: float) -> int:
    """Returns how many games were played."""
    rules, (kernel, trial) = game._rules, compile_checked(game)
    start, twin, jumps = rules.start(), _new_trial(rules), 0
    # A number that wraps round leaps by most of its type's range.
    leap = 2**62 if rules._wide else 1 << 8 * rules._dtype.itemsize - 1
    deadline = time.perf_counter() + seconds
    for number in range(_MOST_GAMES):
        stopping.check()
        style = _STYLES[number % len(_STYLES)]
        trial.states[0], trial.chance[:] = twin.states[0], twin.chance[:] = start, stream(number)
        try:
            status = kernel(trial, style, leap)
        except Exception as error:
            _replay(rules, trial)
            problem = f"Compiled, this fails ({cause(error)}), though it runs uncompiled. Look for overflow, or None."
            raise Breach(*(kernel.place_of(error) or locate(rules, "play")), problem) from error
        jumps += status == JUMPED
        if status == FAULTY or (status == JUMPED and jumps <= _MOST_JUMPS_REPLAYED):
            _replay(rules, trial)
        if status == FAULTY or (number < _GAMES_COMPARED and not kernel.obstacle):
            began = time.perf_counter()
            _compare(rules, trial, twin, style, leap)
            deadline += min(time.perf_counter() - began, seconds / _GAMES_COMPARED)
        if status == FAULTY:
            raise breach(
                rules,
                "play",
                "A compiled game broke the contract, though it runs uncompiled. Look for overflow.",
                trial.states[0],
            )
        if time.perf_counter() > deadline:
            break
    return number + 1


def _new_trial(rules: Rules) -> Trial:
    plies = min(rules.max_plies, LONGEST_GAME) + 1
    moves, played = np.zeros(rules.max_moves + 1, np.int64), np.zeros(plies, np.int64)
    return Trial(new_states(rules, 2), moves, played, np.zeros(1, np.int64), np.zeros((plies, len(NOTED))), stream(0))


def _replay(rules: Rules, trial: Trial) -> None:
    played = trial.played[: trial.plies[0]].tolist()
    deque(walk(rules, lambda ply, moves: played[ply] if ply < len(played) and played[ply] in moves else None), 0)


def _compare(rules: Rules, trial: Trial, twin: Trial, style: int, leap: int) -> None:
    with watching(rules, "play"):
        play_one(rules, twin, style, leap)
    plies = 1 + min(trial.plies[0], twin.plies[0])
    differences = np.argwhere(~np.isclose(trial.noted[:plies], twin.noted[:plies], TOLERANCE, TOLERANCE, True))
    if differences.size:
        ply, member = differences[0, 0], NOTED[differences[0, 1]]
        problem = f"{member}() gives another result compiled than uncompiled, {ply} moves into a game."
        raise breach(rules, member, f"{problem} Look for overflow, random numbers, or data kept outside the state.")


def play_one(rules: Rules, trial: Trial, style: int, leap: int) -> int:
    state, after, moves, status = trial.states[0], trial.states[1], trial.moves, FINE
    trial.plies[0] = 0
    for ply in range(trial.played.size):
        noted = trial.noted[ply]
        noted[1] = noted[2] = noted[3] = noted[4] = 0.0
        noted[0] = seat = mover(rules, state)
        noted[1] = unsigned(rules.key(state)) & unsigned(0xFFFF)
        total = 0.0
        for one in range(rules.seats):
            score = float(rules.score(state, one))
            noted[2] += score * (1 + one)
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
            noted[3] = (noted[3] * 31 + moves[index] % 65521) % 65521
            if seat == CHANCE and not rules.odds(state, signed(moves[index])) > 0:
                return FAULTY
        habit = style != ANY and seat != CHANCE and uniform(trial.chance) < _HABIT
        trial.played[ply] = moves[(0 if style == MOSTLY_FIRST else count - 1) if habit else below(trial.chance, count)]
        trial.plies[0] = ply + 1
        rules.deepens(state)
        play_into(rules, state, trial.played[ply], after)
        key = unsigned(0)
        for index in range(used_size(rules, after)):
            if not rules._wide and abs(signed(after[index]) - signed(state[index])) >= leap:
                status = JUMPED
            key = combine(key, after[index])
            state[index] = after[index]
        noted[4] = key & unsigned(0xFFFF)
    return status
