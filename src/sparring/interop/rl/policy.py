"""A policy that was trained in an environment, as an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import choices
from sparring.core.position import Game, Move, Position
from sparring.interop.rl import kernel
from sparring.interop.rl.stepper import Stepper

Policy = Callable[[NDArray[np.int8], NDArray[np.bool_]], Any]


class PolicyAgent:
    def __init__(self, game: Game, policy: Policy, name: str) -> None:
        self.name, self._policy, self._stepper = name, policy, Stepper(game)
        self._stepper.other_remedy = ""

    def choose(self, position: Position) -> Move:
        stepper = self._stepper
        choices(position, stepper.game)
        stepper.load({0: position})
        while True:
            stepper.act(self._policy(stepper.observations[0], stepper.masks[0].astype(bool)), kernel.PICK)
            if move := stepper.picked(position):
                return move

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyAgent, (self._stepper.game, self._policy, self.name)
