"""Lays a plan and its weights out for the compiled network, which does indirect convolution by a table of reads."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from sparring.evaluation.neural import ENCODING, LAYER, SIZES, TOGETHER, WIDTH, Net
from sparring.jit.simd import Floats
from sparring.learn.neural.plan import INPUT, NOTHING, Layer, Plan
from sparring.util.memory import aligned


class Packing:
    """`net` has `sets` sets of weights, which are zero until they are filled."""

    def __init__(self, plan: Plan, sets: int) -> None:
        self._plan = plan
        # The activations are the inputs, then zeros for what lies off the board to read, then each layer's.
        self._zeros = math.prod(plan.input)
        deepest = max(layer.kernel.channels for layer in plan.played)
        rows = [_round_up(_cells(layer), TOGETHER) * _blocks(layer) for layer in plan.played]
        self._outs = list(itertools.accumulate(rows, initial=_round_up(self._zeros + deepest, WIDTH) // WIDTH))
        starts = list(itertools.accumulate(plan.counts(), initial=0))[::2]
        orders = [_order(layer, start) for layer, start in zip(plan.played, starts, strict=False)]
        reads = [self._reads(layer) for layer in plan.played]
        layers = np.zeros(len(plan.played), LAYER)
        for index, layer in enumerate(plan.played):
            shape = _cells(layer), layer.kernel.rows * layer.kernel.cols, layer.kernel.channels, _blocks(layer)
            first_read, first_row = sum(map(len, reads[:index])), sum(map(len, orders[:index])) // WIDTH
            skip = 0 if layer.skip == NOTHING else self._outs[layer.skip]
            layers[index] = *shape, first_read, first_row, self._outs[index], skip, layer.leak
        self._order = np.concatenate(orders)
        pointing = (0, 0) if plan.pointer == NOTHING else (plan.area, self._outs[plan.pointer])
        units, tactics = self._outs[-1] * WIDTH, plan.area * bool(plan.tactics)
        sizes = np.array([(plan.input.channels, self._zeros, plan.outputs, *pointing, units, tactics)], SIZES)
        weights = aligned((sets, self._order.size), np.float32)
        self.net = Net(weights, layers, np.concatenate(reads).astype(np.uint32), _encodings(plan), sizes)

    def fill(self, weight_set: int, weights: Floats) -> None:
        np.take(weights, self._order, out=self.net.weights[weight_set], mode="clip")

    def _reads(self, layer: Layer) -> NDArray[np.int64]:
        source, flat = self._plan.grid(layer.source), layer.source == INPUT
        first = 0 if flat else self._outs[layer.source] * WIDTH
        stride = source.channels if flat else _round_up(source.channels, WIDTH)
        cells = np.arange(_round_up(_cells(layer), TOGETHER)).reshape(-1, 1, TOGETHER)
        taps = np.arange(layer.kernel.rows * layer.kernel.cols).reshape(1, -1, 1)
        rows = cells // layer.out.cols + taps // layer.kernel.cols - layer.margin
        cols = cells % layer.out.cols + taps % layer.kernel.cols - layer.margin
        inside = (rows >= 0) & (rows < source.rows) & (cols >= 0) & (cols < source.cols)
        return np.where(inside, first + (rows * source.cols + cols) * stride, self._zeros).ravel()


def _round_up(count: int, step: int) -> int:
    return count + -count % step


def _cells(layer: Layer) -> int:
    return layer.out.rows * layer.out.cols


def _blocks(layer: Layer) -> int:
    return _round_up(layer.out.channels, WIDTH) // WIDTH


def _order(layer: Layer, start: int) -> NDArray[np.int64]:
    """Where each packed weight lies among the plan's. Channels that only fill up a block repeat the last."""
    channels = np.minimum(np.arange(_blocks(layer) * WIDTH), layer.out.channels - 1).reshape(-1, 1, WIDTH)
    kernels = channels * layer.fan_in + np.arange(layer.fan_in).reshape(1, -1, 1)
    return np.concatenate([start + layer.out.channels * layer.fan_in + channels, start + kernels], axis=1).ravel()


def _encodings(plan: Plan) -> NDArray[np.void]:
    """A cell's feature sets an input in its own cell. Any other has planes of its own, and fills them."""
    encodings, plane = np.zeros(plan.caps.size, ENCODING), plan.kinds
    for index, (cap, counted) in enumerate(zip(plan.caps.tolist(), plan.counted.tolist(), strict=True)):
        if index < plan.area:
            encodings[index] = cap, index * plan.input.channels, 1, 0
        else:
            encodings[index] = cap, plane, max(plan.area, 1), (plane + cap + 1) * counted
            plane += cap + 1 + counted
    tactics = [
        (plan.tactics - 1, cell * plan.input.channels + plane, 1, 0) for cell in range(plan.area) if plan.tactics
    ]
    return np.concatenate([encodings, np.array(tactics, ENCODING)])
