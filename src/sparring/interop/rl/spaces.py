"""Action spaces that know the mask, so that `sample()` gives a legal action."""

from typing import Any

import numpy as np
from gymnasium import spaces

from sparring.interop.rl.kernel import Bits
from sparring.interop.rl.stepper import Stepper


class AnyLegal(np.int64):
    """An action from `sample()`. It stands for any legal one, so it is drawn again if the game has moved on."""


class Actions(spaces.Discrete[np.int64]):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.allowed = np.ones(width, np.int8)

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        given = self.allowed if mask is None else mask
        if probability is not None or not isinstance(given, np.ndarray) or given.shape != self.allowed.shape:
            return super().sample(mask, probability)
        legal = given.nonzero()[0]
        action = legal[int(self.np_random.random() * legal.size)] if legal.size else np.int64(0)
        return AnyLegal(action) if mask is None else action


class ManyActions(spaces.MultiDiscrete):
    def __init__(self, stepper: Stepper) -> None:
        super().__init__(np.full(stepper.count, stepper.width))
        self._stepper = stepper

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        given = self._stepper.masks if mask is None else mask
        if probability is None and isinstance(given, np.ndarray) and given.shape == self._stepper.masks.shape:
            return self._stepper.draw(self.np_random, np.require(given, np.int8, ("C", "W")))
        return super().sample(mask, probability)


def bits(size: int) -> spaces.Space[Any]:
    return spaces.Box(0, 1, (size,), np.int8)


def made_legal(action: Any, mask: Bits) -> Any:
    if type(action) is AnyLegal and not mask[action] and (legal := mask.nonzero()[0]).size:
        return legal[action % legal.size]
    return action
