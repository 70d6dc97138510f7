"""`count_liberties` as ONNX operators, for an exported network that reads them."""

import numpy as np

from sparring.formats.onnx_graph import Graph
from sparring.games.go.rules import Go


def liberties(graph: Graph, rules: Go, stones: str) -> str:
    """From `stones` (batch, area) to the liberties of their groups. Groups are a transitive closure, by squaring."""
    rows, cols = np.divmod(np.arange(rules.area), rules.size)
    near = (abs(rows - rows[:, None]) + abs(cols - cols[:, None]) <= 1).astype(float)
    across, down = (graph.op("Unsqueeze", stones, [axis]) for axis in (1, 2))
    joined = graph.op("Mul", graph.floats(graph.op("Equal", across, down)), near)
    for _ in range((rules.area - 1).bit_length()):
        joined = graph.op("Min", graph.op("MatMul", joined, joined), 1.0)
    touched = graph.op("Min", graph.op("MatMul", joined, near), 1.0)
    counts = graph.op("ReduceSum", graph.op("Where", graph.op("Equal", across, 0.0), touched, 0.0), [2], keepdims=0)
    return graph.op("Where", graph.op("Equal", stones, 0.0), 0.0, graph.op("Min", counts, rules._tactic_range - 1.0))
