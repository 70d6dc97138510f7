"""Action spaces that know the mask, so that `sample()` gives a legal action."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from sparring.core.observation import Bits
from sparring.interop.rl.stepper import Stepper


class AnyLegal(np.int64):
    """An action from `sample()`. It stands for any legal one, so it is drawn again if the game has moved on."""

    def __reduce__(self) -> tuple[Any, ...]:
        """`AsyncVectorEnv` sends it to another process, and NumPy would make a plain number of it."""
        return AnyLegal, (int(self),)


class AnyLegalEach(np.ndarray[Any, np.dtype[np.int64]]):
    """Actions from `sample()` for a vector of games. Each is handed out as an `AnyLegal`, unless it was changed."""

    drawn: tuple[int, ...] = ()

    def __array_finalize__(self, source: Any) -> None:
        self.drawn = getattr(source, "drawn", ())

    def __iter__(self) -> Iterator[Any]:
        plain = np.asarray(self)
        if plain.shape != (len(self.drawn),) or plain.dtype.kind != "i":
            return iter(plain)
        return (AnyLegal(now) if now == drawn else now for now, drawn in zip(plain, self.drawn, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return _any_legal_each, (np.asarray(self), self.drawn)


def _any_legal_each(actions: Any, drawn: tuple[int, ...]) -> AnyLegalEach:
    marked: AnyLegalEach = actions.view(AnyLegalEach)
    marked.drawn = drawn
    return marked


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


class BatchedActions(spaces.MultiDiscrete):
    """The actions of Gymnasium's own vectors, which show their space none of the games' masks."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            actions = super().sample()
            return _any_legal_each(actions, tuple(actions.tolist()))
        return super().sample(tuple(mask.astype(np.int8)) if isinstance(mask, np.ndarray) else mask, probability)


@batch_space.register(Actions)
def _batched(space: Actions, n: int = 1) -> BatchedActions:
    return BatchedActions(np.full(n, space.n), seed=copy.deepcopy(space.np_random))


class ManyActions(spaces.MultiDiscrete):
    def __init__(self, stepper: Stepper) -> None:
        super().__init__(np.full(stepper.count, stepper.width))
        self._stepper = stepper

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        given = self._stepper.masks if mask is None else mask
        if probability is None and isinstance(given, np.ndarray) and given.shape == self._stepper.masks.shape:
            return self._stepper.sample(self.np_random, np.require(given, np.int8, ("C", "W")))
        return super().sample(mask, probability)


def bits(size: int) -> spaces.Space[Any]:
    return spaces.Box(0, 1, (size,), np.int8)


def made_legal(action: Any, mask: Bits, rng: np.random.Generator) -> Any:
    if type(action) is AnyLegal and not mask[action]:
        return rng.choice(mask.nonzero()[0])
    return action
