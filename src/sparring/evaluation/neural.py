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
from sparring.jit.simd import REGISTER, Floats, Lanes, if_positive, load, store, zeros
from sparring.util.memory import aligned

# So many channels of so many cells are summed at once, in twelve vector registers.
WIDTH, TOGETHER = 2 * REGISTER, 6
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
SIZES = np.dtype(
    [(name, np.int64) for name in ("planes", "inputs", "outputs", "pointed", "pointer", "units", "tactics")]
)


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
    """The game's features, and then those `tactics` that the network takes."""
    own = out.size - net.sizes[0]["tactics"]
    rules.features(state, seat, out[:own])
    if own < out.size:
        rules._tactics(state, seat, out[own:])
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
    """One block of channels in six cells."""
    layer = net.layers[index]
    depth, row = layer["depth"], layer["weights"] + block * (1 + layer["taps"] * layer["depth"])
    a = b = c = d = e = f = load(_LANES, weights, row)
    for tap in range(layer["taps"]):
        at = net.reads[layer["reads"] + cell * layer["taps"] + tap * TOGETHER :]
        for channel in range(depth):
            weight = load(_LANES, weights, row + 1 + tap * depth + channel)
            a = a + weight * units[unsigned(signed(at[0]) + channel)]
            b = b + weight * units[unsigned(signed(at[1]) + channel)]
            c = c + weight * units[unsigned(signed(at[2]) + channel)]
            d = d + weight * units[unsigned(signed(at[3]) + channel)]
            e = e + weight * units[unsigned(signed(at[4]) + channel)]
            f = f + weight * units[unsigned(signed(at[5]) + channel)]
    place = cell * layer["blocks"] + block
    for sums in (a, b, c, d, e, f):
        activate(layer, units, place, sums)
        place += layer["blocks"]


def connect(net: Net, weights: Floats, units: Floats, index: int, block: int) -> None:
    """One block of a dense layer, in four sums, so that none waits for the last addition."""
    layer = net.layers[index]
    depth, row = layer["depth"], layer["weights"] + block * (1 + layer["taps"] * layer["depth"])
    a, b = load(_LANES, weights, row), zeros(_LANES)
    c = d = b
    for tap in range(layer["taps"]):
        at, first = signed(net.reads[layer["reads"] + tap * TOGETHER]), row + 1 + tap * depth
        for channel in range(0, depth - 3, 4):
            a = a + load(_LANES, weights, first + channel) * units[unsigned(at + channel)]
            b = b + load(_LANES, weights, first + channel + 1) * units[unsigned(at + channel + 1)]
            c = c + load(_LANES, weights, first + channel + 2) * units[unsigned(at + channel + 2)]
            d = d + load(_LANES, weights, first + channel + 3) * units[unsigned(at + channel + 3)]
        for channel in range(depth - depth % 4, depth):
            a = a + load(_LANES, weights, first + channel) * units[unsigned(at + channel)]
    activate(layer, units, block, a + b + (c + d))


def activate(layer: np.void, units: Floats, place: int, sums: Floats) -> None:
    if layer["skip"]:
        sums = sums + load(_LANES, units, layer["skip"] + place)
    store(units, layer["out"] + place, if_positive(sums, sums, sums * layer["leak"]))


@always_compiled("the neural network")
def forward(net: Net, activations: Activations, weight_set: int) -> None:
    """From the features to the outputs, by one set of weights."""
    net, activations = borrowed(net), borrowed(activations)
    sizes, units = net.sizes[0], activations.units
    encode(net, activations.features, units)
    for index in range(net.layers.size):
        for block in range(net.layers[index]["blocks"]):
            if net.layers[index]["cells"] == 1:
                connect(net, net.weights[weight_set], units, index, block)
                continue
            for cell in range(0, net.layers[index]["cells"], TOGETHER):
                convolve(net, net.weights[weight_set], units, index, block, cell)
    for index in range(sizes["outputs"]):
        activations.outputs[index] = units[net.layers[-1]["out"] * WIDTH + index]
    for index in range(sizes["pointed"]):
        activations.outputs[index] += units[(sizes["pointer"] + index) * WIDTH]
