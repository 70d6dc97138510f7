"""The games of a vector environment whose opponents are asked through Python."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sparring.core.position import Position
from sparring.interop.rl import kernel
from sparring.interop.rl.opponents import Opponents
from sparring.interop.rl.stepper import Stepper


class League:
    """The stepper reads the actions and writes the observations, and each game is played here."""

    def __init__(self, stepper: Stepper, first: Opponents, seat: int | None) -> None:
        self._stepper, self._seat = stepper, seat
        self.games = [first, *(first.for_another_game() for _ in range(stepper.count - 1))]

    def __reduce__(self) -> tuple[Any, ...]:
        return League, (self._stepper, self.games[0], self._seat), [one.game_in_hand() for one in self.games]

    def __setstate__(self, games: list[tuple[Any, ...] | None]) -> None:
        for own, game in zip(self.games, games, strict=True):
            if game:
                own.__setstate__(game)

    def restart(self, starts: Mapping[int, Position | None]) -> None:
        self._stepper.load({index: self._deal(index, start) for index, start in starts.items()})

    def step(self) -> None:
        """By the stepper's `actions`. A game that had ended starts again."""
        stepper = self._stepper
        ended, reached = stepper.status != kernel.PLAYING, dict[int, Position]()
        stepper.run(kernel.PICK)
        penalties = stepper.rewards
        for index, game in enumerate(self.games):
            if ended[index]:
                reached[index] = self._deal(index, None)
            elif move := stepper.picked(game.position, index):
                game.answer(move)
                reached[index] = game.position
        stepper.load(reached)
        stepper.rewards += penalties

    def _deal(self, index: int, start: Position | None) -> Position:
        chance = self._stepper.batch.chance[index]
        rng = np.random.default_rng(chance)
        chance[0] = rng.integers(1 << 63)
        self._stepper.batch.scores[index] = self.games[index].restart(self._seat, rng, start).scores
        return self.games[index].position

    def close(self) -> None:
        self.games[0].close()
