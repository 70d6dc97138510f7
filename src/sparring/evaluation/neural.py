"""Runs a neural network in compiled code.

Every layer is a convolution: each of its cells reads a list of places in one flat array of activations. A dense layer
has one cell, which reads them all. The network sees a position from the seat to move. Its outputs are a number for each
action, and then its values.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.core.rules import Rules, State
from sparring.jit.intrinsics import borrowed
from sparring.jit.kernels import always_compiled
from sparring.jit.simd import Floats, Lanes, if_positive, load, store
from sparring.util.memory import aligned

WIDTH, TOGETHER = 32, 4  # So many channels of so many cells are summed at once, in registers.
_LANES = Lanes(WIDTH)

# `weights`, `out` and `skip` count rows of WIDTH. A layer that adds no earlier one has `skip` zero.
LAYER = np.dtype(
    [
        *((name, np.int64) for name in ("cells", "taps", "depth", "blocks", "reads", "weights", "out", "skip")),
        ("leak", np.float64),
    ]
)
# A feature sets the input `first` plus its value, in each of `cells` cells.
ENCODING = np.dtype([(name, np.int64) for name in ("cap", "first", "cells", "scalar")])
SIZES = np.dtype([(name, np.int64) for name in ("planes", "inputs", "outputs", "pointed", "pointer", "units")])


class Net(NamedTuple):
    """The activations begin with the inputs. The first `pointed` outputs also get a number from their own cell."""

    weights: Floats  # By set. For each block of a layer's channels: the biases, then a row for each number read.
    layers: NDArray[np.void]
    reads: NDArray[np.uint32]  # For each layer: by group of cells, tap, and cell of the group.
    encodings: NDArray[np.void]
    sizes: NDArray[np.void]


class Activations(NamedTuple):
    """One thread's forward pass."""

    features: NDArray[np.int64]  # (features,)
    units: Floats  # The inputs, then every layer's.
    outputs: Floats  # (actions + values,)


def new_activations(net: Net) -> Activations:
    sizes = net.sizes[0]
    units = aligned((sizes["units"],), np.float32)
    return Activations(np.zeros(net.encodings.size, np.int64), units, np.zeros(sizes["outputs"], np.float32))


def read_features(rules: Rules, net: Net, state: State, seat: int, out: NDArray[np.int64]) -> None:
    rules.features(state, seat, out)
    for index in range(out.size):
        out[index] = min(max(out[index], 0), net.encodings[index]["cap"])


def evaluate(rules: Rules, net: Net, activations: Activations, state: State, seat: int) -> None:
    """The forward pass for a position, as `seat` sees it."""
    read_features(rules, net, state, seat, activations.features)
    forward(net, activations, seat % len(net.weights))


def encode(net: Net, features: NDArray[np.int64], inputs: Floats) -> None:
    """One-hot encoding. A count also has a scalar input, which rises with it."""
    planes = net.sizes[0]["planes"]
    for index in range(net.sizes[0]["inputs"]):
        inputs[index] = 0
    for index in range(features.size):
        encoding = net.encodings[index]
        value = min(max(features[index], 0), encoding["cap"])
        for cell in range(encoding["cells"]):
            inputs[cell * planes + encoding["first"] + value] = 1
            if encoding["scalar"]:
                inputs[cell * planes + encoding["scalar"]] = value / encoding["cap"]


@always_compiled("the network's inputs")
def encode_all(net: Net, features: NDArray[np.int64], inputs: Floats) -> None:
    net, features, inputs = borrowed(net), borrowed(features), borrowed(inputs)
    for index in range(len(features)):
        encode(net, features[index], inputs[index])


def convolve(net: Net, weights: Floats, units: Floats, index: int, block: int, cell: int) -> None:
    """One block of channels in four cells."""
    layer = net.layers[index]
    depth, row = layer["depth"], layer["weights"] + block * (1 + layer["taps"] * layer["depth"])
    a = b = c = d = load(_LANES, weights, row)
    for tap in range(layer["taps"]):
        reads = net.reads[layer["reads"] + cell * layer["taps"] + tap * TOGETHER :]
        at_a, at_b, at_c, at_d = signed(reads[0]), signed(reads[1]), signed(reads[2]), signed(reads[3])
        for channel in range(depth):
            weight = load(_LANES, weights, row + 1 + tap * depth + channel)
            a = a + weight * units[unsigned(at_a + channel)]
            b = b + weight * units[unsigned(at_b + channel)]
            c = c + weight * units[unsigned(at_c + channel)]
            d = d + weight * units[unsigned(at_d + channel)]
    place = cell * layer["blocks"] + block
    for sums in (a, b, c, d):
        if layer["skip"]:
            sums = sums + load(_LANES, units, layer["skip"] + place)
        store(units, layer["out"] + place, if_positive(sums, sums, sums * layer["leak"]))
        place += layer["blocks"]


@always_compiled("the neural network")
def forward(net: Net, activations: Activations, weight_set: int) -> None:
    """From the features to the outputs, by one set of weights."""
    net, activations = borrowed(net), borrowed(activations)
    sizes, units = net.sizes[0], activations.units
    encode(net, activations.features, units)
    for index in range(net.layers.size):
        for block in range(net.layers[index]["blocks"]):
            for cell in range(0, net.layers[index]["cells"], TOGETHER):
                convolve(net, net.weights[weight_set], units, index, block, cell)
    for index in range(sizes["outputs"]):
        activations.outputs[index] = units[net.layers[-1]["out"] * WIDTH + index]
    for index in range(sizes["pointed"]):
        activations.outputs[index] += units[(sizes["pointer"] + index) * WIDTH]


@always_compiled("the neural network")
def forward_all(
    net: Net, activations: Activations, features: NDArray[np.int64], seats: NDArray[np.int64], outputs: Floats
) -> None:
    """From `features` (rows, features) to `outputs` (rows, outputs). Rows with a negative seat are left out."""
    features, outputs = borrowed(features), borrowed(outputs)
    for index in range(seats.size):
        if seats[index] >= 0:
            row = Activations(features[index], activations.units, outputs[index])
            forward(net, row, seats[index] % len(net.weights))
