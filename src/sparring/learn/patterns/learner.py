"""The `patterns` learner. Every thread plays games, and whichever is free fits the tables to the recent ones."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.errors import SettingError
from sparring.core.kernels import compiled
from sparring.core.language import advice, tr
from sparring.core.randomness import combine, stream
from sparring.core.units import Bytes, write_size
from sparring.games.draughts.rules import laws_of
from sparring.learn import settling
from sparring.learn.learner import DEFAULT_MEMORY, Course, Lesson
from sparring.learn.patterns import fitting, openings, self_play, storage
from sparring.learn.patterns.settings import FIXED, Settings
from sparring.search.draughts.book import Book
from sparring.search.draughts.engine import Engine, EngineSettings
from sparring.search.draughts.memory import new_entries
from sparring.search.draughts.patterns import Evaluation, new_tables
from sparring.search.draughts.shelf import endgames_for
from sparring.search.draughts.stack import new_search

_NODES_A_SLICE = 2400  # Divided by the nodes for a move, this is the games in a slice.
_HASH_BYTES_A_NODE = 1024
_MOST_SAMPLES, _FEWEST_SAMPLES = 1 << 24, 1 << 12
_MOST_STEPS = 1 << 16  # At a time. With many threads, the fitting drops what it cannot keep up with.
_STEPS_A_ROW = 16  # Between two updates of the engine's tables, once the first rush of learning is over.
_BOOK_MEMORY = Bytes(8 << 20)
_LAST_ALPHA = 0.03  # The part of alpha that is left at the end of training.


class PatternLearner:
    def __init__(self, course: Course) -> None:
        if course.opponents:
            raise SettingError(
                advice(
                    "patterns learns from its own games alone. Leave out --against, or use --learner ntuple.",
                    page=tr(
                        "Pattern tables learn from their own games alone. "
                        "Choose Itself as the opponent, or another learner."
                    ),
                )
            )
        self.course = course
        self.own = own = settling.settle(Settings, "patterns", course, FIXED)
        self._samples = np.zeros(_room_for_samples(course, own), self_play.SAMPLE)
        if course.earlier:
            self.evaluation, self.book = storage.stored(course.earlier, course.game)
        else:
            self.evaluation, self.book = Evaluation(own.shape, new_tables(own.shape)), Book()
        self._weights = fitting.new_weights(own.shape, self.evaluation.tables if course.earlier else None, course.seed)
        self._fit = compiled(fitting.fit, own.shape, purpose="the fitting of patterns", allocates=False)
        self._chance = stream(course.seed)
        self._count = self._owed = self._steps = self._published = 0
        self._adding, self._fitting = threading.Lock(), threading.Lock()
        self._publish()

    @property
    def settings(self) -> dict[str, Any]:
        return settling.as_dict(self.own)

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def arrays(self) -> dict[str, NDArray[Any]]:
        return storage.to_arrays(self._latest().tables, self.book)

    def weights(self) -> list[NDArray[np.float32]]:
        return [self._weights.rows, self._weights.output]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        self._publish()

    def agent(self) -> Engine:
        return Engine(self.course.game, self._latest(), self.book, EngineSettings())

    def examinee(self) -> Engine:
        return Engine(self.course.game, self._latest(), {}, EngineSettings(depth=1))

    def _latest(self) -> Evaluation:
        """Tables of its own, since updating those in use at a time set by the clock would change the games."""
        tables = new_tables(self.own.shape)
        fitting.publish(self.own.shape, self._weights, tables)
        return Evaluation(self.own.shape, tables)

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence["_Worker"]:
        self._chance = stream(seed)
        self._fit.prepare(self._weights, self._samples, 0, 0.0, self._chance)
        return [_Worker(self, combine(seed, at), quota, at == len(quotas) - 1) for at, quota in enumerate(quotas)]

    def take(self, samples: NDArray[np.void]) -> None:
        """Once the store is full, a new sample replaces the oldest."""
        with self._adding:
            self._samples[np.arange(self._count, self._count + samples.size) % self._samples.size] = samples
            self._count += samples.size
            self._owed = min(self._owed + self.own.replays * samples.size, _MOST_STEPS)

    def study(self, progress: float) -> None:
        """Learn from the newer half of the samples, unless another thread is doing so."""
        if not self._fitting.acquire(blocking=False):
            return
        try:
            with self._adding:
                steps, self._owed, count = self._owed, 0, self._count
            recent = self._samples[count // 2 : count] if count <= self._samples.size else self._samples
            self._fit(self._weights, recent, steps, self.own.alpha * (1 - (1 - _LAST_ALPHA) * progress), self._chance)
            if not np.abs(self._weights.output).max() < storage.LARGEST_OUTPUT:
                raise SettingError(
                    f"Learning diverged at alpha={self.own.alpha}. Any checkpoint is kept. Give a smaller alpha."
                )
            self._steps += steps
            if self._steps - self._published > min(self._published // 4, _STEPS_A_ROW * self.own.shape.rows):
                self._publish()
        finally:
            self._fitting.release()

    def _publish(self) -> None:
        fitting.publish(self.own.shape, self._weights, self.evaluation.tables)
        self._published = self._steps


class _Worker:
    def __init__(self, learner: PatternLearner, seed: int, quota: int, writes_book: bool) -> None:
        game, own = learner.course.game, learner.own
        variant, dials = laws_of(game._rules), np.zeros(1, self_play.DIALS)
        for name in self_play.DIALS.names or ():
            dials[name] = learner.settings[name]
        entries, endgames = new_entries(_HASH_BYTES_A_NODE * own.nodes), endgames_for(variant, own.tables)
        search = new_search(entries, learner.evaluation.tables, endgames)
        self._pitch = self_play.Pitch.of(game._rules.start(), search, dials, stream(seed))
        self._play = compiled(
            self_play.play_game, game._rules, own.shape, purpose=f"self-play in {game}", allocates=False
        )
        self._play.prepare(self._pitch)
        self._learner, self._left = learner, quota
        self._writer = None
        if writes_book and own.book:
            limits = EngineSettings(sims=openings.NODES, tables=own.tables, memory=_BOOK_MEMORY)
            judge = Engine(game, learner.evaluation, {}, limits)
            judge.prepare()
            self._writer = openings.BookWriter(game.start(), judge, learner.book)

    def learn(self, progress: float) -> Lesson:
        own, moves, scores = self._learner.own, 0, []
        for _ in range(min(self._left, max(1, _NODES_A_SLICE // own.nodes))):
            plies, samples, score = self._play(self._pitch)
            self._learner.take(self._pitch.samples[:samples])
            moves += plies
            scores.append(score)
        self._left -= len(scores)
        self._learner.study(progress)
        if self._writer and (progress >= 1 - own.book or not self._left):
            self._writer.add_one()
        return Lesson(moves, scores, [])


def _room_for_samples(course: Course, own: Settings) -> int:
    tables = 8 * own.shape.rows * own.width + course.budget.threads * _HASH_BYTES_A_NODE * own.nodes
    room = ((course.budget.memory or DEFAULT_MEMORY) - tables) // self_play.SAMPLE.itemsize
    if room < _FEWEST_SAMPLES:
        needed = write_size(tables + _FEWEST_SAMPLES * self_play.SAMPLE.itemsize)
        raise SettingError(f"These tables need {needed}. Give more memory, or less width.")
    return min(room, _MOST_SAMPLES)
