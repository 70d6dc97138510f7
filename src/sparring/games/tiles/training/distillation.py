"""Fits a plain network, the student, to the values that a teacher gives the afterstates of its own games."""

from collections.abc import Iterable, Iterator

import numpy as np

from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import ILLEGAL, Batch, evaluate, new_batch
from sparring.games.tiles.search.network import Network, Weights, total
from sparring.games.tiles.search.placers import ANYWHERE
from sparring.games.tiles.slides import copy_board
from sparring.games.tiles.training import kernel
from sparring.games.tiles.training.updates import Config, Parameters
from sparring.jit.kernels import compiled
from sparring.util import stopping
from sparring.util.memory import aligned, check_budget

_RATE = 0.25  # At first; it falls to nothing. More could diverge, as a symmetric board reads a weight eight times.


def distilled(
    rules: Tiles, teacher: Network, weights: Weights, student: Network, luts: Iterable[Weights], slides: int
) -> Iterator[Weights]:
    """The student's LUTs after so many slides, starting from `luts`. A pattern's first cell is its lowest digit."""
    check_budget(weights.nbytes + 4 * student.offsets[-1])
    fitted = aligned((student.offsets[-1],), np.float32)
    for lut, values in enumerate(luts):
        student.store_lut(lut, values.reshape((student.radix,) * len(student.tuples[lut])).T, fitted)
    config, params, lanes = kernel.without_learning(teacher, weights, ANYWHERE)
    fit = compiled(imitate, rules, teacher, student, purpose="the fitting of a network", allocates=False)
    batch, calls = new_batch(student, lanes.state.size), slides // lanes.scores.size + 1
    for call in range(calls):
        stopping.check()
        fit(config, params, lanes, fitted, batch, _RATE * (1 - call / calls))
    return (student.read_lut(lut, fitted).T.ravel() for lut in range(len(student.tuples)))


def imitate(
    rules: Tiles,
    teacher: Network,
    student: Network,
    config: Config,
    params: Parameters,
    lanes: kernel.Lanes,
    weights: Weights,
    batch: Batch,
    rate: float,
) -> None:
    """Play the teacher's lanes, and move the student towards its value for every legal slide."""
    shown = lanes.batch
    for _ in range(kernel.WATCHED_ROUNDS):
        kernel.learn(rules, teacher, config, params, lanes, 1)
        count = 0
        for item in range(batch.q.size):
            if shown.q[item] > ILLEGAL:
                copy_board(shown.after[item], batch.after[item])
                batch.legal[count] = item
                count += 1
        evaluate(student, weights, batch, 0, count)
        for item in batch.legal[:count]:
            error = shown.q[item] - shown.rewards[item] - total(student, weights, batch.indices[item])
            for place in batch.indices[item]:
                weights[place] += np.float32(rate / student.count) * error
