"""The settings that all neural learners have."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from sparring.core.rules import Rules
from sparring.learn.neural.plan import Network, Plan
from sparring.learn.neural.replay import Column, row_size
from sparring.learn.settings import with_defaults
from sparring.learn.sizing import board_of
from sparring.util.settings import require

FIXED = ("network", "layers", "width")
_REPLAY_BYTES = 32 << 20  # Unless its size is given.
_MOST_REPLAY = 200_000


@dataclass(frozen=True)
class NeuralSettings:
    """None stands for a default that depends on the game."""

    network: Network = "residual"
    layers: int = 2
    width: int | None = None
    alpha: float = 0.002
    batch: int = 128
    reuse: float = 4.0
    replay: int | None = None
    symmetric: bool = True
    shared: bool = True
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    compact: bool = False

    def __post_init__(self) -> None:
        require("layers", self.layers, 1, 40)
        require("width", self.width, 1, 4096)
        require("alpha", self.alpha, 1e-9, 1)
        require("batch", self.batch, 1, 16_384)
        require("reuse", self.reuse, 0.01, 100)
        require("replay", self.replay, 0, 10**9)

    def for_game(self, rules: Rules, columns: Mapping[str, Column]) -> Self:
        width = 256 if self.network != "residual" else 32 if board_of(rules) else 128
        return with_defaults(self, {"width": width, "replay": min(_MOST_REPLAY, _REPLAY_BYTES // row_size(columns))})

    def plan(self, rules: Rules, caps: NDArray[np.int32], values: int) -> Plan:
        return Plan(rules, caps, values, (self.network, self.layers, self.width or 1))
