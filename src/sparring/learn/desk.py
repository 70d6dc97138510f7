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
from sparring.core.constant import Constant
from sparring.core.errors import SettingError
from sparring.core.kernels import compiled
from sparring.core.position import Game
from sparring.core.randomness import Stream, below, combine, signed, stream
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State
from sparring.core.steps import copy_state, draw_by_odds, list_moves, mover, new_moves, new_states
from sparring.core.vectors import borrowed
from sparring.learn.learner import Lesson
from sparring.search.baselines import GREEDY, RANDOM, STYLES, greedy_move

LEARNER, OUTSIDE = -1, -2  # Styles of play, beside those of the baselines.
LONGEST_TRAIL = 4096  # A method remembers no more of a game's moves than this.
_SLICES_A_RUN = 400  # A slice plays no more than this part of a budget in games, so that a curve has its points.
_MOST_SEATINGS = 720
_OUTSIDE_PLIES = 32

PLACE = np.dtype([(name, np.int64) for name in ("game", "ply", "move", "decisions", "finished")])


class Desk(NamedTuple):
    """One thread's game in progress."""

    states: State  # The game, a scratch state, and the opening.
    moves: Moves
    chance: Stream
    styles: NDArray[np.int64]  # Of each seat, in each of the seatings that the games go through.
    place: NDArray[np.void]
    scores: NDArray[np.float64]  # The learner's, in the games that this slice finished.


def new_desk(rules: Rules, styles: list[list[int]], chance: Stream, games: int) -> Desk:
    """With room for the scores of so many games."""
    states = new_states(rules, 3)
    states[:] = rules.start()
    return Desk(states, new_moves(rules)[0], chance, np.array(styles, np.int64), np.zeros(1, PLACE), np.zeros(games))


class Method(Constant):
    """A way of learning. `kit` is its own named tuple of arrays."""

    def choose(self, rules: Rules, kit: Any, desk: Desk, seat: int, count: int) -> int:
        """The index of the learner's move in `desk.moves`."""
        raise NotImplementedError

    def finish(self, rules: Rules, kit: Any, desk: Desk) -> None:
        """Learn from the game that has just ended."""
        raise NotImplementedError


def play_on(rules: Rules, method: Method, kit: Any, desk: Desk, plies: int, games: int) -> bool:
    """Make up to `plies` moves, and finish up to `games` games. Returns False if one outruns the game's cap."""
    kit, desk = borrowed(kit), borrowed(desk)
    state, moves, place = desk.states[0], desk.moves, desk.place[0]
    for _ in range(plies):
        seat, styles = mover(rules, state), desk.styles[place["game"] % len(desk.styles)]
        count = list_moves(rules, state, moves)
        if seat == CHANCE:
            place["move"] = moves[draw_by_odds(rules, state, moves, count, desk.chance)]
        elif styles[seat] == LEARNER:
            place["move"] = moves[method.choose(rules, kit, desk, seat, count)]
            place["decisions"] += 1
        elif styles[seat] == GREEDY:
            place["move"] = greedy_move(rules, state, seat, moves, count, desk.states[1], desk.chance)
        elif styles[seat] != OUTSIDE:  # An outside agent's move is in place already.
            place["move"] = moves[below(desk.chance, count) if styles[seat] == RANDOM else 0]
        rules.play(state, signed(place["move"]))
        place["ply"] += 1
        if rules.turn(state) == OVER:
            method.finish(rules, kit, desk)
            own = 0
            while styles[own] != LEARNER:
                own += 1
            desk.scores[place["finished"]] = rules.score(state, own)
            place["game"], place["ply"], place["finished"] = place["game"] + 1, 0, place["finished"] + 1
            copy_state(rules, desk.states[2], state)
            if place["finished"] == games:
                break
        elif place["ply"] >= rules.max_plies:
            return False
    return True


class DeskWorker:
    """One thread's share of the games. Before each slice, `tune` gets the progress and may stop the run."""

    def __init__(
        self,
        game: Game,
        method: Method,
        kit: Any,
        opponents: Sequence[Entrant],
        *,
        seed: int,
        quota: int,
        plies: int,
        tune: Callable[[float], None] = lambda progress: None,
    ) -> None:
        rules = game._rules
        self._game, self._kit, self._tune, self._seed, self._left = game, kit, tune, seed, quota
        self._plies, self._games_a_slice = plies, math.ceil(quota / _SLICES_A_RUN)
        self._seatings = _seatings(game, opponents)
        styles = [[STYLES.get(type(one.agent), OUTSIDE) if one else LEARNER for one in row] for row in self._seatings]
        self._desk = new_desk(rules, styles, stream(seed), max(plies, _OUTSIDE_PLIES))
        self._position = game.start()
        self._kernel = compiled(play_on, rules, method, purpose=f"the learner for {game}")
        self._kernel.prepare(kit, self._desk, 0, 0)

    def learn(self, progress: float) -> Lesson:
        self._tune(progress)
        place, games = self._desk.place[0], min(self._left, self._games_a_slice)
        place["decisions"] = place["finished"] = 0
        if OUTSIDE not in self._desk.styles:
            self._play(self._plies, games)
        else:
            for _ in range(min(self._plies, _OUTSIDE_PLIES)):
                if place["finished"] < games:
                    self._step(games)
        self._tune(progress)
        finished = int(place["finished"])
        self._left -= finished
        return Lesson(int(place["decisions"]), self._desk.scores[:finished].tolist(), [])

    def _play(self, plies: int, games: int) -> None:
        if not self._kernel(self._kit, self._desk, plies, games):
            raise too_long(self._game)

    def _step(self, games: int) -> None:
        place, position = self._desk.place[0], self._position
        number = int(place["game"])
        row = number % len(self._seatings)
        agents = [one and one.agent for one in self._seatings[row]]
        if place["ply"] == 0:
            begin(agents, combine(self._seed, number))
        if position.turn >= 0 and self._desk.styles[row, position.turn] == OUTSIDE:
            asked = self._seatings[row][position.turn]
            assert asked is not None
            place["move"] = ask(asked, position)._code
        self._play(1, games)
        announce(agents, position, move := position._move_of(place["move"]))
        self._position = position.play(move) if place["ply"] else self._game.start()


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
