"""Plays the games of a match or a tournament, on threads or on a cluster."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from sparring.arena.runner import Finished, Outcome, Runner
from sparring.arena.schedule import Schedule
from sparring.arena.sprt import Sprt, round_score
from sparring.core.agent import Entrant, optionally, spawned
from sparring.formats.game_files import Played
from sparring.util import stopping
from sparring.util.errors import ClusterError
from sparring.util.language import tr
from sparring.workers.executor import check_threads, run_together

if TYPE_CHECKING:
    from sparring.workers.cluster import Cluster, Slot

Recorder = Callable[[Played], None]
OnGame = Callable[[int], None]

_BATCH_SECONDS = 0.5  # A call to a worker costs about a hundredth of this.
_MOST_LOSSES = 3  # Of workers, by one game.
_log = logging.getLogger("sparring")


class Contest:
    """A schedule being played. After an error, `outcomes` has the games that finished.

    A `cluster`'s slots must each have a `Runner`. `on_outcome` hears of the games in their order. An `sprt` ends it
    with the round that gives the verdict, and drops later games, so that threads change nothing. The outcomes keep
    their moves for as long as there is `room_for_moves`, in bytes.
    """

    def __init__(self, schedule: Schedule, entrants: Sequence[Entrant], recorder: Recorder | None = None) -> None:
        self.schedule, self.names, self.seconds = schedule, [name for name, _ in entrants], 0.0
        self.cluster: Cluster | None = None
        self.sprt: Sprt | None = None
        self.room_for_moves, self._total = 0, schedule.total
        self.on_outcome: Callable[[Outcome], None] = lambda _: None
        self._entrants, self._recorder = entrants, recorder
        self._outcomes: dict[int, Outcome] = {}
        self._pending: dict[int, Finished] = {}
        self._taken = self._published = 0
        self._requeued, self._losses, self._lock = list[int](), dict[int, int](), threading.Lock()

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for number, outcome in sorted(self._outcomes.copy().items()) if number < self._total]

    def play(self, threads: int = 1, on_game: OnGame | None = None) -> None:
        """Play every game, telling `on_game` how many are done."""
        check_threads(threads)
        began = time.perf_counter()
        try:
            if self.cluster:
                self.cluster.keep_busy(partial(self._work_remotely, self.cluster, on_game))
            else:
                self._play_here(threads, on_game)
        finally:
            self.seconds += time.perf_counter() - began
            with self._lock:
                for number in sorted(self._pending):
                    self._publish(number)

    def _play_here(self, threads: int, on_game: OnGame | None) -> None:
        teams = [self._entrants]
        alone = [name for name, agent in self._entrants if not hasattr(agent, "spawn")]
        if alone and threads > 1:
            _log.warning("%s", tr("{name} has no spawn(), so the games run on one thread.", name=alone[0]))
        for _ in range(0 if alone else min(threads, self.schedule.total) - 1):
            teams.append(spawned(self._entrants))
        try:
            run_together([partial(self._work, team, on_game) for team in teams])
        finally:
            for team in teams[1:]:
                for copy, original in zip(team, self._entrants, strict=True):
                    if copy.agent is not original.agent:
                        optionally(copy.agent, "close")

    def _work(self, team: Sequence[Entrant], on_game: OnGame | None) -> None:
        runner = Runner(self.schedule, team, bool(self._recorder))
        while numbers := self._take(1):
            self._collect(numbers, runner.play(numbers), on_game)

    def _work_remotely(self, cluster: "Cluster", on_game: OnGame | None, slot: "Slot") -> None:
        """It stays until all games are in, since another worker may yet be lost with some."""
        from sparring.workers.cluster import WorkerLost

        size = 1
        while self._published < self._total:
            stopping.check()
            if not (numbers := self._take(size)):
                time.sleep(stopping.POLL_SECONDS / 5)
                continue
            try:
                games = cluster.call(slot, Runner.play, numbers)
            except WorkerLost:
                self._requeue(numbers)
                raise
            self._collect(numbers, games, on_game)
            each = sum(game.seconds for game in games) / len(games)
            size = max(1, min(4 * size, int(_BATCH_SECONDS / max(each, 1e-6))))

    def _take(self, most: int) -> list[int]:
        with self._lock:
            if self._requeued:
                numbers, self._requeued = self._requeued[:most], self._requeued[most:]
                return numbers
            first, self._taken = self._taken, min(self._taken + most, self._total)
            return list(range(first, self._taken))

    def _requeue(self, numbers: list[int]) -> None:
        with self._lock:
            self._requeued += numbers
            self._losses[numbers[0]] = losses = self._losses.get(numbers[0], 0) + 1
        if losses > _MOST_LOSSES:
            raise ClusterError(f"{losses} workers died in game {numbers[0] + 1}. Look at their logs, and their memory.")

    def _collect(self, numbers: Sequence[int], games: Sequence[Finished], on_game: OnGame | None) -> None:
        """Games are handed on in order, each as soon as those before it are done."""
        with self._lock:
            for number, game in zip(numbers, games, strict=True):
                self._outcomes[number], self._pending[number] = game.outcome, game
            while self._published in self._pending:
                self._publish(self._published)
                self._published += 1
                self._test()
        if on_game:
            on_game(min(len(self._outcomes), self._total))

    def _test(self) -> None:
        game, size = self.schedule.game, self.schedule.round_size
        if self.sprt and not self.sprt.verdict and self._published % size == 0:
            self.sprt.add(round_score(game.rules, [self._outcomes[self._published - 1 - back] for back in range(size)]))
            self._total = self._published if self.sprt.verdict else self._total

    def _publish(self, number: int) -> None:
        outcome, moves, seconds, codes = self._pending.pop(number)
        if number >= self._total:
            return
        if self.room_for_moves > 0:
            self.room_for_moves -= sys.getsizeof(codes) + sum(map(sys.getsizeof, codes))
            self._outcomes[number] = outcome._replace(moves=codes)
        if self._recorder:
            seats, start = [self.names[agent] for agent in outcome.seating], self.schedule.fixture(number).start
            ending = "resigned" if outcome.resigned else outcome.forfeit and "forfeit"
            self._recorder(Played(seats, start, moves, outcome.scores, outcome.forfeit, seconds, ending))
        self.on_outcome(outcome)
