"""A network's layers, drawn from a game's description. PyTorch and the compiled player both follow the plan."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Symmetry
from sparring.core.rules import Rules
from sparring.jit.simd import Floats
from sparring.learn.sizing import board_of

Network = Literal["dense", "conv", "residual"]

WHOLE = 0  # As a layer's side: it reads every cell, and so is dense.
INPUT = NOTHING = -1
RELU, LEAKY, LINEAR = 0.0, 0.2, 1.0
_ORIGINAL_CONVOLUTIONS = ((3, 16), (2, 32), (2, 64))
_HEAD_CHANNELS, _HEAD_UNITS = 8, 64
_HIGHEST_CATEGORY = 4  # A feature that goes higher than this is taken for a count.
_MOST_SPREAD = 128  # With more planes than this for what is not a cell, a board is read as a plain list.


class Grid(NamedTuple):
    rows: int
    cols: int
    channels: int


class Layer(NamedTuple):
    """A convolution of the layer `source`, to which the layer `skip` is added before the activation."""

    source: int
    kernel: Grid  # What each of its cells reads.
    margin: int
    out: Grid
    leak: float  # The slope below zero.
    skip: int

    @property
    def fan_in(self) -> int:
        return math.prod(self.kernel)


class Plan:
    """The last layer of `played` gives the outputs. Where actions are cells, `pointer` adds to each from its own cell.

    The weights are one flat array: for each layer, its kernels by channel, row, column and channel read, then biases.
    """

    def __init__(
        self,
        rules: Rules,
        caps: NDArray[np.int32],
        values: int,
        form: tuple[Network, int, int],
        *,
        tactics: bool = False,
    ) -> None:
        self.caps, self.actions, self.outputs = caps, rules.actions, rules.actions + values
        self.layers: list[Layer] = []
        self.pointer, (network, layers, width) = NOTHING, form
        self.counted = caps > _HIGHEST_CATEGORY
        board = board_of(rules) if network != "dense" else None
        if board and (caps + 1 + self.counted)[board.rows * board.cols :].sum() > _MOST_SPREAD:
            board = None
        self.area = board.rows * board.cols if board else 0
        self.kinds = int(caps[: self.area].max(initial=-1)) + 1
        self.tactics = rules._tactic_range if tactics and board else 0  # They have the last planes.
        planes = self.kinds + self.tactics + int((caps + 1 + self.counted)[self.area :].sum())
        self.input = Grid(board.rows, board.cols, planes) if board else Grid(1, 1, planes)
        {"dense": self._dense, "conv": self._conv, "residual": self._residual}[network](layers, width)
        self._add(WHOLE, self.outputs, LINEAR)
        self.played = self.layers[:]

    def add_ownership(self) -> None:
        """Two layers for training alone: what each cell ends up as, and the share of the board that each kind gets."""
        trunk = max(index for index, layer in enumerate(self.layers) if layer.skip != NOTHING)
        self._add(1, self.kinds, LINEAR, source=trunk)
        self._add(WHOLE, self.kinds, LINEAR, source=len(self.played) - 2)

    @property
    def size(self) -> int:
        return sum(self.counts())

    def extended(self, symmetry: Symmetry) -> Symmetry:
        """A symmetry of the game, which turns the tactics too."""
        cells = symmetry.features[: self.area * bool(self.tactics)]
        return symmetry._replace(features=(*symmetry.features, *(self.caps.size + cell for cell in cells)))

    def counts(self) -> Iterator[int]:
        for layer in self.layers:
            yield from (layer.out.channels * layer.fan_in, layer.out.channels)

    def grid(self, index: int) -> Grid:
        return self.input if index == INPUT else self.layers[index].out

    def initial_weights(self, rng: np.random.Generator) -> Floats:
        """He's initialisation. Residual branches and outputs start small, so that no normalisation is needed."""
        parts = []
        for layer in self.layers:
            gain = 0.1 if layer.skip != NOTHING or layer.leak == LINEAR else math.sqrt(2)
            kernels = rng.normal(0, gain / math.sqrt(layer.fan_in), layer.out.channels * layer.fan_in)
            parts += [kernels, np.zeros(layer.out.channels)]
        return np.concatenate(parts).astype(np.float32)

    def _dense(self, layers: int, width: int) -> None:
        for _ in range(layers):
            self._add(WHOLE, width, LEAKY)

    def _conv(self, layers: int, width: int) -> None:
        for side, channels in _ORIGINAL_CONVOLUTIONS if self.area else ():
            self._add(side, channels, RELU, pad=False)
        for _ in range(layers):
            self._add(WHOLE, width, RELU)

    def _residual(self, layers: int, width: int) -> None:
        side = 3 if self.area else WHOLE
        trunk = self._add(side, width, RELU)
        for _ in range(layers):
            self._add(side, width, RELU)
            trunk = self._add(side, width, RELU, skip=trunk)
        if self.area and self.actions in (self.area, self.area + 1):
            self.pointer = self._add(1, 1, LINEAR)
        if self.area:
            self._add(1, _HEAD_CHANNELS, LEAKY, source=trunk)
            self._add(WHOLE, _HEAD_UNITS, LEAKY)

    def _add(
        self, side: int, channels: int, leak: float, *, pad: bool = True, source: int | None = None, skip: int = NOTHING
    ) -> int:
        """Append a layer that reads `source`, by default the last, and return its index."""
        source = len(self.layers) - 1 if source is None else source
        read, margin = self.grid(source), side // 2 * pad
        rows, cols = (min(side or length, length + 2 * margin) for length in read[:2])
        out = Grid(read.rows + 2 * margin - rows + 1, read.cols + 2 * margin - cols + 1, channels)
        self.layers.append(Layer(source, Grid(rows, cols, read.channels), margin, out, leak, skip))
        return len(self.layers) - 1
