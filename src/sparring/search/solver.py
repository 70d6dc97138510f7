"""The solver, and the `perfect` agent that plays by it."""

import contextlib
import functools
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.errors import SettingError, UnsolvedError
from sparring.core.memory import check_budget
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.core.units import Bytes, Seconds, write_seconds, write_size
from sparring.search.alphabeta import AlphaBeta
from sparring.search.limits import Budget
from sparring.search.maxn import MaxN
from sparring.search.minimax import Minimax, MinimaxSettings
from sparring.search.probing import EVERYTHING, TO_THE_END, TOO_DEEP, OutOfRoom, Verdict, Window, levels_for
from sparring.search.proofs import Proofs

_HAIR = 1e-9
_CHOICES_KEPT = 1 << 14
_MORE = "Allow more {}, or give a later position or a smaller board."
# A short search that puts equal moves in order, so that a win comes soon and a loss late.
_TIE_BREAK = MinimaxSettings(sims=20_000, depth=LINE_PLIES, memory=Bytes(1 << 20))


@dataclass(frozen=True)
class SolverSettings:
    """The budget: `time` for each question, and `memory` for the table."""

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


class Perfect:
    """Exact values and best moves. Past its budget it raises `UnsolvedError`, and never guesses.

    Two seats that share one point are solved by alpha-beta, and any other game by max^n. What it has solved is
    kept for later questions, and shared between threads.
    """

    def __init__(self, game: Game, settings: SolverSettings) -> None:
        self._game, self._settings = game, settings
        duel = game.seats == 2 and game._rules._shares_point
        self._prober = AlphaBeta(game, settings.memory, grows=True) if duel else MaxN(game, settings.memory)
        self._sorter = Minimax(game, _TIE_BREAK) if duel else None
        self._proofs = Proofs(game)
        self._lock, self._budget = threading.Lock(), Budget()
        self._best = functools.lru_cache(_CHOICES_KEPT)(self._find_best)

    @property
    def positions(self) -> int:
        """How many unfinished positions have been searched."""
        return self._prober.stored

    def spawn(self) -> "Perfect":
        return self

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
        with self._lock, contextlib.suppress(UnsolvedError):
            self._budget = Budget(time.perf_counter() + self._settings.time)
            value = self._values(position.play(move))[position.turn]
            return self._proofs.of(position, move, value, by_chance=self._prober.met_chance)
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
            self._prober.prepare()
            self._budget = Budget(time.perf_counter() + self._settings.time)
            yield

    def _ranked(self, position: Position) -> list[MoveValue]:
        moves = self._in_order(position) if self._sorter else dict.fromkeys([self._best(position), *position.moves()])
        values = [MoveValue(move, self._values(position.play(move))[position.turn]) for move in moves]
        return sorted(values, key=lambda entry: -entry.value)

    def _in_order(self, position: Position) -> list[Move]:
        assert self._sorter is not None
        return [move for move, _ in self._sorter.analyse(position)]

    def _find_best(self, position: Position) -> Move:
        if self._sorter is None:
            return position._move_of(self._probe(position, EVERYTHING).move)
        value = self._values(position)[0]
        *likelier, last = self._in_order(position)
        window = value - _HAIR, value + _HAIR
        return next(
            (move for move in likelier if abs(self._probe(position.play(move), window).value - value) < _HAIR / 2), last
        )

    def _values(self, position: Position) -> list[float]:
        if isinstance(self._prober, MaxN):
            self._probe(position, EVERYTHING)
            return self._prober.scores
        # Asking first whether it is a draw cuts far more, and in most games settles it.
        value = self._probe(position, (0.5 - _HAIR, 0.5 + _HAIR)).value
        if 0 < value < 1 and abs(value - 0.5) >= _HAIR / 2:
            value = self._probe(position, EVERYTHING).value
        return [value, 1 - value]

    def _probe(self, position: Position, window: Window) -> Verdict:
        try:
            if verdict := self._prober.probe(position._state, 0, TO_THE_END, self._budget, window):
                return verdict
        except OutOfRoom as problem:
            budget, remedy = f"{write_size(self._settings.memory)} of memory", _MORE.format("memory")
            if problem.status == TOO_DEEP:
                budget = f"lines of {levels_for(self._game._rules) - 2:,} moves"
                remedy = "Its games are too long, or can go round in circles. Use mcts instead."
            raise UnsolvedError(f"{self._game} was not solved within {budget}. {remedy}") from None
        raise out_of_time(self._game, self._settings)


def out_of_time(game: Game, settings: SolverSettings) -> UnsolvedError:
    return UnsolvedError(f"{game} was not solved within {write_seconds(settings.time)}. {_MORE.format('time')}")
