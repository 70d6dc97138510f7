"""The `patterns` learner. Every thread plays games, and whichever is free fits the weights to the recent ones."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Position
from sparring.core.random import below, combine, stream
from sparring.core.rules import CHANCE
from sparring.jit.constant import is_ours
from sparring.jit.kernels import compiled
from sparring.learn.base import BaseLearner, diverged
from sparring.learn.learner import DEFAULT_MEMORY, LearnerKind, RunConfig, StepResult
from sparring.learn.patterns import book, self_play
from sparring.learn.patterns.margins import MarginFitter
from sparring.learn.patterns.network import LARGEST_OUTPUT, Network
from sparring.learn.patterns.settings import Settings
from sparring.learn.settings import settings_for
from sparring.search.pvs import tt
from sparring.search.pvs.board import Setup
from sparring.search.pvs.book import Book
from sparring.search.pvs.engine import Engine
from sparring.search.pvs.searcher import allocates
from sparring.util.errors import SettingError
from sparring.util.language import advice, tr

_NODES_A_SLICE = 2400  # Divided by the nodes for a move, this is the games in a slice.
_TT_BYTES_A_NODE = 1024
_MOST_GROWTH = 32  # Of the nodes for a move.
_MOST_SAMPLES, _FEWEST_SAMPLES = 1 << 24, 1 << 12
_MOST_STEPS = 1 << 16  # At a time. With many threads, the fitting drops what it cannot keep up with.
_STEPS_A_ROW = 16  # Between two updates of the engine's weights, once the first rush of learning is over.
_PLIES_TRIED, _OF_OUR_GAMES = 3000, 4  # In search of a move of chance's, which a built-in game makes at once.
_LAST_ALPHA = 0.03  # The part of alpha that is left at the end of training.
_WARM_UP = 0.1  # Of the earlier runs' moves. A resumed run learns at its full rate once it has so many samples.


def kind_for(network: type[Network]) -> LearnerKind:
    learner = partial(PatternLearner, network)
    return LearnerKind("patterns", learner, network.load, threads=True, cluster=True, alone=True, objection=_objection)


@lru_cache(64)
def _has_chance(game: Game) -> bool:
    return any(position.turn == CHANCE for position in _random_play(game))


def _objection(game: Game) -> str | None:
    if game.seats != 2:
        return tr("patterns learns only games of two seats, and {game} has {seats}.", game=game, seats=game.seats)
    if _has_chance(game):
        return tr("patterns learns only games without chance, and {game} has chance.", game=game)
    return None


def _random_play(game: Game) -> Iterator[Position]:
    position, rng = game.start(), stream(0)
    for _ in range(_OF_OUR_GAMES if is_ours(game.rules) else _PLIES_TRIED):
        yield position
        moves = position.moves()
        position = position.play(moves[below(rng, len(moves))]) if moves else game.start()


class PatternLearner(BaseLearner[Settings]):
    def __init__(self, kind: type[Network], config: RunConfig) -> None:
        if config.opponents:
            raise SettingError(
                advice(
                    "patterns learns from its own games alone. Leave out --against, or use --learner ntuple.",
                    page=tr(
                        "Pattern tables learn from their own games alone. "
                        "Choose Itself as the opponent, or another learner."
                    ),
                )
            )
        super().__init__(config, settings_for(kind.settings_in(config.game), "patterns", config, kind.fixed))
        self.network = network = kind(config.game, self.options, config.earlier)
        self.setup, self.book = network.stored(config.earlier) if config.earlier else (network.new_setup(), Book())
        self._samples = np.zeros(self._room_for_samples(config), network.sample)
        network.start_training(self.setup if config.earlier else None, config.seed)
        self._rng = stream(config.seed)
        self._earlier_moves = config.earlier.header.moves if config.earlier else 0
        self._count = self._owed = self._steps = 0
        self._adding, self._fitting = threading.Lock(), threading.Lock()
        self._publish()

    @property
    def tt_bytes(self) -> int:
        return _TT_BYTES_A_NODE * self.options.nodes * (4 if self.options.deepen else 1)

    @property
    def nodes(self) -> int:
        """For a move now. Once every row has had its fill of samples, better ones teach more than further ones."""
        fill = self.options.deepen * len(self.setup.weights.rows)
        growth = (self._earlier_moves + self._count) / fill if fill else 1
        return int(self.options.nodes * min(max(growth, 1), _MOST_GROWTH))

    def rate(self, progress: float) -> float:
        """A file keeps no samples, so a resumed run warms up, or its first few would undo what millions taught."""
        needed = min(_WARM_UP * self._earlier_moves, self._samples.size)
        warmth = min(self._count / needed, 1.0) if needed else 1.0
        return self.options.alpha * (1 - (1 - _LAST_ALPHA) * progress) * warmth

    def _room_for_samples(self, config: RunConfig) -> int:
        size = self.network.sample.itemsize
        fixed = 8 * self.setup.weights.rows.size + config.budget.threads * self.tt_bytes
        self._check_memory(fixed + _FEWEST_SAMPLES * size, "These patterns need", "width")
        return int(min(((config.budget.memory or DEFAULT_MEMORY) - fixed) // size, _MOST_SAMPLES))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self.network.arrays(self._latest(), self.book)

    def weights(self) -> list[NDArray[np.float32]]:
        return self.network.floats

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        self._publish()

    def agent(self) -> Engine:
        return self.network.engine(self._latest(), self.book, {})

    def examinee(self) -> Engine:
        return self.network.engine(self._latest(), {}, {"depth": 1})

    def _latest(self) -> Setup:
        """Weights of its own, since updating those in use at a time set by the clock would change the games."""
        setup = self.network.new_setup()._replace(margins=self.setup.margins.copy())
        self.network.publish(setup)
        return setup

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence["_Worker"]:
        self._rng = stream(seed)
        self.network.fit(self._samples, 0, 0.0, self._rng)
        return [_Worker(self, combine(seed, at), quota, at == len(quotas) - 1) for at, quota in enumerate(quotas)]

    def take(self, samples: NDArray[np.void]) -> None:
        """Once the replay buffer is full, a new sample replaces the oldest."""
        with self._adding:
            self._samples[np.arange(self._count, self._count + samples.size) % self._samples.size] = samples
            self._count += samples.size
            self._owed = min(self._owed + self.options.replays * samples.size, _MOST_STEPS)

    def study(self, progress: float) -> dict[str, float]:
        """Learn from the newer half of the samples, unless another thread is doing so. Returns any loss."""
        if not self._fitting.acquire(blocking=False):
            return {}
        try:
            with self._adding:
                steps, self._owed, count = self._owed, 0, self._count
            recent = self._samples[count // 2 : count] if count <= self._samples.size else self._samples
            loss = self.network.fit(recent, steps, self.rate(progress), self._rng)
            if not np.abs(self.network.floats[1]).max() < LARGEST_OUTPUT:
                raise diverged(self.options.alpha)
            self._steps += steps
            if self._steps - self._published > min(self._published // 4, _STEPS_A_ROW * len(self.setup.weights.rows)):
                self._publish()
            return {"loss": loss} if steps else {}
        finally:
            self._fitting.release()

    def _publish(self) -> None:
        self.network.publish(self.setup)
        self._published = self._steps


class _Worker:
    """The `last` of the workers also fits the margins and writes the book."""

    def __init__(self, learner: PatternLearner, seed: int, quota: int, last: bool) -> None:
        network, options, params = learner.network, learner.options, np.zeros(1, self_play.PARAMS)
        for name in self_play.PARAMS.names or ():
            params[name] = learner.settings[name]
        setup, game = network.for_self_play(learner.setup), network.game
        search = setup.new_search(tt.new_entries(learner.tt_bytes))
        self._game = self_play.SelfPlay.of(search, network.sample, params, stream(seed))
        self._play = compiled(
            self_play.play_game, *setup[:3], purpose=f"self-play in {game}", allocates=allocates(setup)
        )
        self._play.prepare(self._game)
        self._learner, self._left, self._writer = learner, quota, None
        self._margins = MarginFitter(setup) if last else None
        if last and options.book:
            judge = network.book_writer(learner.setup, {"sims": book.NODES, "memory": "8M"})
            judge.prepare()
            self._writer = book.BookWriter(game.start(), judge, setup.board, learner.book)

    def learn(self, progress: float) -> StepResult:
        options, moves, scores = self._learner.options, 0, []
        self._game.params["nodes"] = nodes = self._learner.nodes
        for _ in range(min(self._left, max(1, _NODES_A_SLICE // nodes))):
            plies, samples, score = self._play(self._game)
            self._learner.take(self._game.samples[:samples])
            moves += plies
            scores.append(score)
        self._left -= len(scores)
        losses = self._learner.study(progress)
        if self._margins and scores:
            self._margins.observe(Position(self._learner.network.game, self._game.states[1].copy(), None))
        if self._writer and (progress >= 1 - options.book or not self._left):
            self._writer.add_one()
        return StepResult(moves, scores, [], losses)
