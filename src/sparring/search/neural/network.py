"""Runs a neural network in compiled code.

Every layer is a convolution: each of its cells reads a list of places in one flat array of activations. A dense layer
has one cell, which reads them all. The network sees a position from the seat to move. Its outputs are a number for each
action, and then its values.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import always_compiled
from sparring.core.lanes import Floats, Lanes, if_positive, load, store
from sparring.core.memory import aligned
from sparring.core.randomness import signed, unsigned
from sparring.core.rules import Rules, State
from sparring.core.vectors import borrowed

WIDTH, TOGETHER = 32, 4  # So many channels of so many cells are summed at once, in registers.
_LANES = Lanes(WIDTH)

# `weights`, `out` and `skip` count rows of WIDTH. A layer that adds no earlier one has `skip` zero.
LAYER = np.dtype(
    [
        *((name, np.int64) for name in ("cells", "taps", "depth", "blocks", "reads", "weights", "out", "skip")),
        ("leak", np.float64),
    ]
)
# A feature lights the input `first` plus its value, in each of `cells` cells.
SENSE = np.dtype([(name, np.int64) for name in ("cap", "first", "cells", "gauge")])
SIZES = np.dtype([(name, np.int64) for name in ("planes", "inputs", "outputs", "pointed", "pointer", "activations")])


class Net(NamedTuple):
    """The activations begin with the inputs. The first `pointed` outputs also get a number from their own cell."""

    weights: Floats  # By set. For each block of a layer's channels: the biases, then a row for each number read.
    layers: NDArray[np.void]
    reads: NDArray[np.uint32]  # For each layer: by group of cells, tap, and cell of the group.
    senses: NDArray[np.void]
    sizes: NDArray[np.void]


class Mind(NamedTuple):
    """One thread's scratch space."""

    features: NDArray[np.int64]
    activations: Floats
    outputs: Floats


def new_mind(net: Net) -> Mind:
    sizes = net.sizes[0]
    activations = aligned((sizes["activations"],), np.float32)
    return Mind(np.zeros(net.senses.size, np.int64), activations, np.zeros(sizes["outputs"], np.float32))


def see(rules: Rules, net: Net, state: State, seat: int, out: NDArray[np.int64]) -> None:
    rules.features(state, seat, out)
    for index in range(out.size):
        out[index] = min(max(out[index], 0), net.senses[index]["cap"])


def consider(rules: Rules, net: Net, mind: Mind, state: State, seat: int) -> None:
    """Fill in `mind.features` and `mind.outputs`."""
    see(rules, net, state, seat, mind.features)
    think(net, mind, seat % len(net.weights))


def encode(net: Net, features: NDArray[np.int64], inputs: Floats) -> None:
    """One input for each value of each feature. A count also has a gauge, which rises with it."""
    planes = net.sizes[0]["planes"]
    for index in range(net.sizes[0]["inputs"]):
        inputs[index] = 0
    for index in range(features.size):
        sense = net.senses[index]
        value = min(max(features[index], 0), sense["cap"])
        for cell in range(sense["cells"]):
            inputs[cell * planes + sense["first"] + value] = 1
            if sense["gauge"]:
                inputs[cell * planes + sense["gauge"]] = value / sense["cap"]


@always_compiled("the network's inputs")
def encode_all(net: Net, features: NDArray[np.int64], inputs: Floats) -> None:
    net, features, inputs = borrowed(net), borrowed(features), borrowed(inputs)
    for index in range(len(features)):
        encode(net, features[index], inputs[index])


def convolve(net: Net, weights: Floats, activations: Floats, index: int, block: int, cell: int) -> None:
    """One block of channels in four cells."""
    layer = net.layers[index]
    depth, row = layer["depth"], layer["weights"] + block * (1 + layer["taps"] * layer["depth"])
    a = b = c = d = load(_LANES, weights, row)
    for tap in range(layer["taps"]):
        reads = net.reads[layer["reads"] + cell * layer["taps"] + tap * TOGETHER :]
        at_a, at_b, at_c, at_d = signed(reads[0]), signed(reads[1]), signed(reads[2]), signed(reads[3])
        for channel in range(depth):
            weight = load(_LANES, weights, row + 1 + tap * depth + channel)
            a = a + weight * activations[unsigned(at_a + channel)]
            b = b + weight * activations[unsigned(at_b + channel)]
            c = c + weight * activations[unsigned(at_c + channel)]
            d = d + weight * activations[unsigned(at_d + channel)]
    place = cell * layer["blocks"] + block
    for sums in (a, b, c, d):
        if layer["skip"]:
            sums = sums + load(_LANES, activations, layer["skip"] + place)
        store(activations, layer["out"] + place, if_positive(sums, sums, sums * layer["leak"]))
        place += layer["blocks"]


@always_compiled("the neural network")
def think(net: Net, mind: Mind, own: int) -> None:
    """From `mind.features` to `mind.outputs`, by one set of weights."""
    net, mind = borrowed(net), borrowed(mind)
    sizes, activations = net.sizes[0], mind.activations
    encode(net, mind.features, activations)
    for index in range(net.layers.size):
        for block in range(net.layers[index]["blocks"]):
            for cell in range(0, net.layers[index]["cells"], TOGETHER):
                convolve(net, net.weights[own], activations, index, block, cell)
    for index in range(sizes["outputs"]):
        mind.outputs[index] = activations[net.layers[-1]["out"] * WIDTH + index]
    for index in range(sizes["pointed"]):
        mind.outputs[index] += activations[(sizes["pointer"] + index) * WIDTH]


@always_compiled("the neural network")
def think_all(net: Net, mind: Mind, features: NDArray[np.int64], seats: NDArray[np.int64], outputs: Floats) -> None:
    """A row of outputs for each row of features. Rows with a negative seat are left out."""
    features, outputs = borrowed(features), borrowed(outputs)
    for index in range(seats.size):
        if seats[index] >= 0:
            think(net, Mind(features[index], mind.activations, outputs[index]), seats[index] % len(net.weights))
