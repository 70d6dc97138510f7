"""A network's plan as ONNX operators, from the environments' observation to its raw outputs.

Activations are (batch, channels, rows, cols), as ONNX's convolution has them.
"""

import numpy as np

from sparring.core.position import Game
from sparring.evaluation.neural import Net
from sparring.formats.onnx_graph import Graph
from sparring.games.registry import profile_of
from sparring.jit.simd import Floats
from sparring.learn.neural.plan import INPUT, LINEAR, NOTHING, RELU, Plan

_NEVER = -1.0  # As the value that sets an input.


def features(graph: Graph, game: Game, plan: Plan, observation: str) -> str:
    """From the one-hot `observation` to what `read_features` gives: (batch, features)."""
    ranges = game.rules.feature_ranges
    values = np.concatenate([np.minimum(np.arange(size), cap) for size, cap in zip(ranges, plan.caps, strict=True)])
    weighted = graph.op("Mul", graph.floats(graph.columns(observation, 0, values.size)), values.astype(float))
    totals, ends = graph.op("CumSum", weighted, 1), np.cumsum([0, *ranges])
    # A feature's first bit stands for 0, so the total there is that of the earlier features.
    own = graph.op(
        "Sub", graph.op("Gather", totals, ends[1:] - 1, axis=1), graph.op("Gather", totals, ends[:-1], axis=1)
    )
    if not plan.tactics:
        return own
    return graph.op("Concat", own, profile_of(game).tactics_in_onnx(graph, graph.columns(own, 0, plan.area)), axis=1)


def encoded(graph: Graph, plan: Plan, net: Net, found: str) -> str:
    """From the features that were `found` to the input layer, as `encode` does."""
    size = plan.input.rows * plan.input.cols * plan.input.channels
    source, wanted, slope = np.zeros(size, np.int64), np.full(size, _NEVER), np.zeros(size)
    for index, (cap, first, cells, scalar) in enumerate(net.encodings.tolist()):
        starts = np.arange(cells)[:, None] * plan.input.channels
        places = starts + first + np.arange(cap + 1)
        source[places], wanted[places] = index, np.arange(cap + 1)
        if scalar:
            source[starts + scalar], slope[starts + scalar] = index, 1 / cap
    order = np.arange(size).reshape(plan.input).transpose(2, 0, 1)
    spread = graph.op("Gather", found, source[order], axis=1)
    one_hot = graph.floats(graph.op("Equal", spread, wanted[order]))
    return graph.op("Add", one_hot, graph.op("Mul", spread, slope[order])) if slope.any() else one_hot


def forward(graph: Graph, plan: Plan, weights: Floats, inputs: str) -> str:
    """From the input layer to the outputs: (batch, actions + values)."""
    parts, found = np.split(weights, np.cumsum(list(plan.counts()))), {INPUT: inputs}
    for index, layer in enumerate(plan.played):
        kernels, biases = parts[2 * index].reshape(-1, *layer.kernel).transpose(0, 3, 1, 2), parts[2 * index + 1]
        if layer.kernel == plan.grid(layer.source) and not layer.margin:
            flat = graph.op("Flatten", found[layer.source])
            sums = graph.op("Gemm", flat, kernels.reshape(len(kernels), -1), biases, transB=1)
            sums = graph.op("Unsqueeze", sums, [2, 3])
        else:
            sums = graph.op("Conv", found[layer.source], kernels, biases, pads=[layer.margin] * 4)
        if layer.skip != NOTHING:
            sums = graph.op("Add", sums, found[layer.skip])
        if layer.leak != LINEAR:
            sums = graph.op("Relu", sums) if layer.leak == RELU else graph.op("LeakyRelu", sums, alpha=layer.leak)
        found[index] = sums
    outputs = graph.op("Flatten", found[len(plan.played) - 1])
    if plan.pointer == NOTHING:
        return outputs
    pointed = graph.op("Pad", graph.op("Flatten", found[plan.pointer]), [0, 0, 0, plan.outputs - plan.area])
    return graph.op("Add", outputs, pointed)
