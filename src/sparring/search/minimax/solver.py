"""The solver, and the `perfect` agent that plays by it."""

import contextlib
import functools
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from sparring.core.agent import LINE_PLIES, Agent, MoveValue, best_first, choices
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.search.limits import Budget
from sparring.search.minimax.agent import Minimax, MinimaxSettings
from sparring.search.minimax.alphabeta import AlphaBeta
from sparring.search.minimax.depth_first import FULL_WINDOW, TO_THE_END, TOO_DEEP, OutOfRoom, Result, Window, levels_for
from sparring.search.minimax.maxn import MaxN
from sparring.search.minimax.proofs import Proofs
from sparring.util.errors import SettingError, UnsolvedError
from sparring.util.memory import check_budget
from sparring.util.units import Bytes, Seconds, write_seconds, write_size

_EPSILON = 1e-9
_CHOICES_KEPT = 1 << 14
_MORE = "Allow more {}, or give a later position or a smaller board."
# A short search that puts equal moves in order, so that a win comes soon and a loss late.
_TIE_BREAK = MinimaxSettings(sims=20_000, depth=LINE_PLIES, memory=Bytes(1 << 20))


@dataclass(frozen=True)
class SolverSettings:
    """The budget: `time` for each question, and `memory` for the transposition table."""

    time: Seconds = Seconds(60)
    memory: Bytes = Bytes(1 << 30)

    def __post_init__(self) -> None:
        if self.time <= 0:
            raise SettingError("time must be more than zero. Give one such as 60s.")
        check_budget(self.memory)


class Solution(NamedTuple):
    """Each seat's value, and every move's. `moves` is None if the budget ran out after the former were found."""

    values: list[float]
    moves: list[MoveValue] | None


class Solver(Agent, Protocol):
    """What `sparring solve` asks. A game's profile may bring one of its own."""

    @property
    def positions(self) -> int: ...

    def solve(self, position: Position) -> Solution: ...


class Perfect:
    """Exact values and best moves. Past its budget it raises `UnsolvedError`, and never guesses.

    Two seats that share one point are solved by alpha-beta, and any other game by max^n. What it has solved is
    kept for later questions, and shared between threads.
    """

    def __init__(self, game: Game, settings: SolverSettings) -> None:
        self._game, self._settings = game, settings
        duel = game.seats == 2 and game.rules._shares_point
        self._searcher = AlphaBeta(game, settings.memory, grows=True) if duel else MaxN(game, settings.memory)
        self._orderer = Minimax(game, _TIE_BREAK) if duel else None
        self._proofs = Proofs(game)
        self._lock, self._budget = threading.Lock(), Budget()
        self._best = functools.lru_cache(_CHOICES_KEPT)(self._find_best)

    @property
    def positions(self) -> int:
        """How many unfinished positions have been searched."""
        return self._searcher.stored

    def spawn(self) -> "Perfect":
        return self

    def prepare(self) -> None:
        self._searcher.prepare()

    def choose(self, position: Position) -> Move:
        choices(position, self._game)
        with self._question():
            return self._best(position)

    def analyse(self, position: Position) -> list[MoveValue]:
        choices(position, self._game)
        with self._question():
            return self._ranked(position)

    def values(self, position: Position) -> list[float]:
        """Each seat's expected final score under best play."""
        with self._question():
            return self._values(position)

    def solve(self, position: Position) -> Solution:
        with self._question():
            values = self._values(position)
            with contextlib.suppress(UnsolvedError):
                return Solution(values, self._ranked(position) if position.turn >= 0 else [])
            return Solution(values, None)

    def proof(self, position: Position, move: Move) -> Proof | None:
        with self._question(), contextlib.suppress(UnsolvedError):
            value = self._values(position.play(move))[position.turn]
            return self._proofs.of(position, move, value, by_chance=self._searcher.met_chance)
        return None

    def line(self, position: Position, move: Move) -> list[Move]:
        """Best play after a move, for as long as the last question's budget lasts."""
        line = [position.move(move)]
        with self._lock, contextlib.suppress(UnsolvedError):
            while len(line) < LINE_PLIES and (position := position.play(line[-1])).turn >= 0:
                line.append(self._best(position))
        return line

    @contextlib.contextmanager
    def _question(self) -> Iterator[None]:
        with self._lock:
            self._searcher.prepare()
            self._budget = Budget(time.perf_counter() + self._settings.time)
            yield

    def _ranked(self, position: Position) -> list[MoveValue]:
        moves = self._in_order(position)
        return best_first(moves, [self._values(position.play(move))[position.turn] for move in moves])

    def _in_order(self, position: Position) -> list[Move]:
        if self._orderer is None:
            return list(dict.fromkeys([self._best(position), *position.moves()]))
        return [move for move, _ in self._orderer.analyse(position)]

    def _find_best(self, position: Position) -> Move:
        if self._orderer is None:
            return position._move_of(self._search(position, FULL_WINDOW).move)
        value = self._values(position)[0]
        *likelier, last = self._in_order(position)
        window = value - _EPSILON, value + _EPSILON
        for move in likelier:
            if abs(self._search(position.play(move), window).value - value) < _EPSILON / 2:
                return move
        return last

    def _values(self, position: Position) -> list[float]:
        if isinstance(self._searcher, MaxN):
            self._search(position, FULL_WINDOW)
            return self._searcher.scores
        # A null window round the draw cuts far more, and in most games settles it.
        value = self._search(position, (0.5 - _EPSILON, 0.5 + _EPSILON)).value
        if 0 < value < 1 and abs(value - 0.5) >= _EPSILON / 2:
            value = self._search(position, FULL_WINDOW).value
        return [value, 1 - value]

    def _search(self, position: Position, window: Window) -> Result:
        try:
            if result := self._searcher.search(position._state, 0, TO_THE_END, self._budget, window):
                return result
        except OutOfRoom as problem:
            budget, remedy = f"{write_size(self._settings.memory)} of memory", _MORE.format("memory")
            if problem.status == TOO_DEEP:
                budget = f"lines of {levels_for(self._game.rules) - 2:,} moves"
                remedy = "Its games are too long, or can go round in circles. Use mcts instead."
            raise UnsolvedError(f"{self._game} was not solved within {budget}. {remedy}") from None
        raise out_of_time(self._game, self._settings)


def out_of_time(game: Game, settings: SolverSettings) -> UnsolvedError:
    return UnsolvedError(f"{game} was not solved within {write_seconds(settings.time)}. {_MORE.format('time')}")
