"""Games of the engine against itself, a move at a time, which leave a sample for each search."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Move
from sparring.core.random import below, stream, uniform
from sparring.core.rules import new_moves
from sparring.games.board import MAX_PLAYERS
from sparring.games.go.engine import GoEngine
from sparring.games.go.rules import PASSES, Go
from sparring.games.go.training.slopes import sample_type

_RANDOM_MOVES, _EPSILON = 4, 0.02  # A game opens with up to so many, and has so large a share of them later.
_DRAWN_SHARE = 0.1  # Until the board is so full, moves are drawn by their visits.
_SHARPNESS = 1.5  # A power of the visits, so that what the search only tried counts for less.
_LAMBDA = 0.8  # How much of the later searches' ownership a sample's has.
_PLAYED_OUT = 0.2  # The share of games that go on once nearly every cell has its owner.
_OPEN_CELLS, _SURE = 2, 0.8
_PLIES_A_CELL = 2


class SelfPlay:
    def __init__(self, game: Game, engine: GoEngine, seed: int) -> None:
        assert isinstance(game.rules, Go)
        self._game, self._rules, self._engine, self._rng = game, game.rules, engine, stream(seed)
        self._samples = np.zeros(_PLIES_A_CELL * game.rules.area, sample_type(game.rules.area, game.seats))
        self._followed = np.zeros(self._samples.size, bool)
        engine.reset(seed)
        engine.prepare()
        self._begin()

    def _begin(self) -> None:
        self._position, self._recent, self._count = self._game.start(), [self._rules.area] * MAX_PLAYERS, 0
        self._played_out = uniform(self._rng) < _PLAYED_OUT
        for _ in range(below(self._rng, 1 + min(_RANDOM_MOVES, self._rules.size - 2))):
            self._make(self._random_move())

    def _random_move(self) -> Move:
        return self._position._move_of(
            self._rules._guided_move(self._position._state, new_moves(self._rules)[0], self._rng)
        )

    def _make(self, move: Move) -> None:
        self._position, self._recent = self._position.play(move), [move._code, *self._recent[:-1]]

    def step(self) -> tuple[NDArray[np.void], float] | None:
        """Make a move. After a game's last, it returns the samples and the first seat's score."""
        move, done = self._engine.choose(self._position), False
        if self._engine.children:
            sample = self._record(move)
            done = not self._played_out and (sample["owned"].max(axis=0) < _SURE).sum() <= _OPEN_CELLS
            self._followed[self._count - 1] = followed = uniform(self._rng) >= _EPSILON
            if not followed:
                move = self._random_move()
            elif self._count < _DRAWN_SHARE * self._rules.area:
                shares = np.cumsum(sample["visits"], dtype=float)
                move = self._position._move_of(int(np.searchsorted(shares, uniform(self._rng) * shares[-1], "right")))
        self._make(move)
        if not (done or self._position.over or self._count == self._samples.size):
            return None
        finished = self._worked_back(), self._first_score()
        self._begin()
        return finished

    def _record(self, move: Move) -> np.void:
        sample, state, area = self._samples[self._count], self._position._state, self._rules.area
        sample["turn"], sample["passes"], sample["recent"] = self._position.turn, state[PASSES], self._recent
        sample["stones"], sample["owned"] = self._rules.board(state).stones[:area], self._engine.ownership()
        sample["barred"], sample["visits"] = True, 0
        for node in self._engine.children:
            sample["barred"][node.move] = False
            sample["visits"][node.move] = node.move == area if move._code == area else node.visits**_SHARPNESS
        sample["visits"] /= sample["visits"].sum()
        self._count += 1
        found: np.void = sample
        return found

    def _worked_back(self) -> NDArray[np.void]:
        """As in TD(lambda)."""
        samples = self._samples[: self._count].copy()
        for ply in range(self._count - 2, -1, -1):
            samples["owned"][ply] += _LAMBDA * self._followed[ply] * (samples["owned"][ply + 1] - samples["owned"][ply])
        return samples

    def _first_score(self) -> float:
        if self._position.over:
            return self._position.scores[0]
        points = self._engine.ownership().sum(axis=1) + self._rules.bonus * (np.arange(self._game.seats) > 0)
        return float(points.argmax() == 0)
