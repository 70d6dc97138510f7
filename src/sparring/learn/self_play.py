"""Plays a learner's games, against itself or any agents. The learner supplies only a `Method`.

Chance and the baselines move in compiled code. With any other opponent, the kernel makes one move a call, and Python
keeps a position in step and asks the agent.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.arena.schedule import seat_order
from sparring.core.agent import Entrant, announce, ask, begin, spawned, too_long
from sparring.core.position import Game
from sparring.core.random import Stream, below, combine, signed, stream
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, list_moves, new_moves
from sparring.core.steps import copy_state, draw_by_odds, mover, new_states
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import borrowed
from sparring.jit.kernels import compiled
from sparring.learn.learner import StepResult
from sparring.search.baselines import GREEDY, RANDOM, STYLES, greedy_move
from sparring.util.errors import SettingError

LEARNER, OUTSIDE = -1, -2  # Styles of play, beside those of the baselines.
LONGEST_TRAJECTORY = 4096  # A method remembers no more of a game's moves than this.
_SLICES_A_RUN = 400  # A slice plays no more than this part of a budget in games, so that a curve has its points.
_MOST_SEATINGS = 720
_OUTSIDE_PLIES = 32

STATUS = np.dtype([(name, np.int64) for name in ("game", "ply", "move", "decisions", "finished")])


class Rollout(NamedTuple):
    """One thread's game in progress."""

    states: State  # The game, a scratch state, and the opening.
    moves: Moves
    rng: Stream
    styles: NDArray[np.int64]  # (seatings, seats): the games go through the seatings in turn.
    status: NDArray[np.void]
    scores: NDArray[np.float64]  # The learner's, in the games that this slice finished.


def new_rollout(rules: Rules, styles: list[list[int]], rng: Stream, games: int) -> Rollout:
    """With room for the scores of so many games."""
    states = new_states(rules, 3)
    states[:] = rules.start()
    return Rollout(states, new_moves(rules)[0], rng, np.array(styles, np.int64), np.zeros(1, STATUS), np.zeros(games))


class Method(Constant):
    """A way of learning. `model` is its own named tuple of arrays."""

    def choose(self, rules: Rules, model: Any, rollout: Rollout, seat: int, count: int) -> int:
        """The index of the learner's move in `rollout.moves`."""
        raise NotImplementedError

    def finish(self, rules: Rules, model: Any, rollout: Rollout) -> None:
        """Learn from the game that has just ended."""
        raise NotImplementedError


def play_on(rules: Rules, method: Method, model: Any, rollout: Rollout, plies: int, games: int) -> bool:
    """Make up to `plies` moves, and finish up to `games` games. Returns False if one outruns the game's cap."""
    model, rollout = borrowed(model), borrowed(rollout)
    state, moves, status = rollout.states[0], rollout.moves, rollout.status[0]
    for _ in range(plies):
        seat, styles = mover(rules, state), rollout.styles[status["game"] % len(rollout.styles)]
        count = list_moves(rules, state, moves)
        if seat == CHANCE:
            status["move"] = moves[draw_by_odds(rules, state, moves, count, rollout.rng)]
        elif styles[seat] == LEARNER:
            status["move"] = moves[method.choose(rules, model, rollout, seat, count)]
            status["decisions"] += 1
        elif styles[seat] == GREEDY:
            status["move"] = greedy_move(rules, state, seat, moves, count, rollout.states[1], rollout.rng)
        elif styles[seat] != OUTSIDE:  # An outside agent's move is in place already.
            status["move"] = moves[below(rollout.rng, count) if styles[seat] == RANDOM else 0]
        rules.play(state, signed(status["move"]))
        status["ply"] += 1
        if rules.turn(state) == OVER:
            method.finish(rules, model, rollout)
            own = 0
            while styles[own] != LEARNER:
                own += 1
            rollout.scores[status["finished"]] = rules.score(state, own)
            status["game"], status["ply"], status["finished"] = status["game"] + 1, 0, status["finished"] + 1
            copy_state(rules, rollout.states[2], state)
            if status["finished"] == games:
                break
        elif status["ply"] >= rules.max_plies:
            return False
    return True


class SelfPlayWorker:
    """One thread's share of the games. Before each slice, `tune` gets the progress and may stop the run."""

    def __init__(
        self,
        game: Game,
        method: Method,
        model: Any,
        opponents: Sequence[Entrant],
        *,
        seed: int,
        quota: int,
        plies: int,
        tune: Callable[[float], None] = lambda progress: None,
    ) -> None:
        rules = game.rules
        self._game, self._model, self._tune, self._seed, self._left = game, model, tune, seed, quota
        self._plies, self._games_a_slice = plies, math.ceil(quota / _SLICES_A_RUN)
        self._seatings = _seatings(game, opponents)
        styles = [[STYLES.get(type(one.agent), OUTSIDE) if one else LEARNER for one in row] for row in self._seatings]
        self._rollout = new_rollout(rules, styles, stream(seed), max(plies, _OUTSIDE_PLIES))
        self._position = game.start()
        self._kernel = compiled(play_on, rules, method, purpose=f"the learner for {game}")
        self._kernel.prepare(model, self._rollout, 0, 0)

    def learn(self, progress: float) -> StepResult:
        self._tune(progress)
        status, games = self._rollout.status[0], min(self._left, self._games_a_slice)
        status["decisions"] = status["finished"] = 0
        if OUTSIDE not in self._rollout.styles:
            self._play(self._plies, games)
        else:
            for _ in range(min(self._plies, _OUTSIDE_PLIES)):
                if status["finished"] < games:
                    self._step(games)
        self._tune(progress)
        finished = int(status["finished"])
        self._left -= finished
        return StepResult(int(status["decisions"]), self._rollout.scores[:finished].tolist(), [])

    def _play(self, plies: int, games: int) -> None:
        if not self._kernel(self._model, self._rollout, plies, games):
            raise too_long(self._game)

    def _step(self, games: int) -> None:
        status, position = self._rollout.status[0], self._position
        number = int(status["game"])
        row = number % len(self._seatings)
        agents = [one and one.agent for one in self._seatings[row]]
        if status["ply"] == 0:
            begin(agents, combine(self._seed, number))
        if position.turn >= 0 and self._rollout.styles[row, position.turn] == OUTSIDE:
            asked = self._seatings[row][position.turn]
            assert asked is not None
            status["move"] = ask(asked, position)._code
        self._play(1, games)
        announce(agents, position, move := position._move_of(status["move"]))
        self._position = position.play(move) if status["ply"] else self._game.start()


def _seatings(game: Game, opponents: Sequence[Entrant]) -> list[list[Entrant | None]]:
    """Who sits where, with None for the learner. It takes every seat in turn, and the opponents fill the others."""
    seats, count = game.seats, len(opponents)
    if not opponents:
        return [[None] * seats]
    orders = [seat_order(seats, turn) for turn in range(min(math.factorial(seats), _MOST_SEATINGS))]
    return [
        [opponents[(first + place) % count] if place else None for place in order]
        for first in range(count)
        for order in orders
    ]


def for_threads(opponents: Sequence[Entrant], threads: int) -> list[Sequence[Entrant]]:
    """The opponents, and a copy of them for each further thread."""
    for name, agent in opponents:
        if threads > 1 and not hasattr(agent, "spawn"):
            raise SettingError(f"{name} has no spawn(), so it cannot play on several threads. Train on one.")
    return [opponents, *(spawned(opponents) for _ in range(threads - 1))]
