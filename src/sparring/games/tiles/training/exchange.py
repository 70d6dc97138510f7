"""Networks for 2048, to and from TDL2048+."""

import dataclasses
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sparring.formats.agent_file import AgentFile
from sparring.games.tiles import tdl
from sparring.games.tiles.rules import Game2048
from sparring.games.tiles.search.batch import Batch, new_batch
from sparring.games.tiles.search.indexing import locate
from sparring.games.tiles.search.network import MAX_TUPLES, MAX_WEIGHTS, Cells, Indices, Network, Weights
from sparring.games.tiles.training import storage, tuples
from sparring.games.tiles.training.distillation import distilled
from sparring.games.tiles.training.settings import Settings
from sparring.jit.kernels import compiled
from sparring.util import stopping
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.memory import aligned, check_budget
from sparring.util.units import Count

RULES = Game2048()
_PATTERNS_A_CALL = 1 << 22
_MOST_SLIDES = 30_000_000
_log = logging.getLogger("sparring")


def imported(path: Path) -> tuple[Settings, Weights]:
    """The file does not say so, but TDL2048+ reads each tuple in all eight orientations."""
    luts = tdl.read(path)
    shapes = tuple(cells for cells, _ in luts)
    if len(set(shapes)) < len(shapes) or len(shapes) > MAX_TUPLES:
        raise FileError(
            tr(
                "{path} has a tuple twice, or more than {max_tuples}. Let TDL2048+ merge or select them first.",
                path=path,
                max_tuples=MAX_TUPLES,
            )
        )
    settings = Settings(preset="plain", network=tuples.OWN, tuples=tuples.write(shapes))
    network = settings.shape(RULES)
    check_budget(4 * (size := network.offsets[-1]))
    if size > MAX_WEIGHTS:
        raise FileError(
            tr(
                "{path} has more than {max_weights:,} weights. Select fewer of its tables in TDL2048+.",
                path=path,
                max_weights=MAX_WEIGHTS,
            )
        )
    weights = aligned((size,), np.float32)
    for lut, (cells, values) in enumerate(luts):
        if not storage.are_numbers(values):
            raise FileError(tr("{path} is damaged: some weights are not numbers. Use another copy.", path=path))
        network.store_lut(lut, values.reshape((tdl.RANKS,) * len(cells)).T, weights)
    return dataclasses.replace(settings, weights=Count(size)), weights


def export(file: AgentFile, path: Path) -> list[str]:
    """A hashed network is written out pattern by pattern. Returns the tuples' names.

    With downgrading or stages a weight depends on the whole board, so plain tables are fitted to the network's values.
    """
    settings = storage.stored_settings(RULES, file)
    network = settings.shape(RULES)
    if not settings.symmetric or max(map(len, network.tuples)) > tdl.LONGEST_TUPLE:
        raise FileError(
            tr(
                "TDL2048+ cannot hold {path}. Train a symmetric network with tuples of up to {longest_tuple} cells.",
                path=file.path,
                longest_tuple=tdl.LONGEST_TUPLE,
            )
        )
    check_budget(4 * settings.weights)
    storage.read_weights(RULES, file, settings, weights := aligned((settings.weights,), np.float32))
    shapes = list(dict.fromkeys(network.tuples))
    luts = _luts(network, weights, shapes)
    if network.downgrade or network.stages:
        _log.warning(
            tr(
                "TDL2048+ cannot hold this network's downgrading or stages, so plain tables are being fitted to it. "
                "They will play somewhat worse. For an exact export, train with --set downgrade=0 and no stages."
            )
        )
        plain = Network(tuple(shapes), network.symmetries, tdl.RANKS)
        luts = distilled(RULES, network, weights, plain, luts, min(file.header.moves, _MOST_SLIDES))
    tdl.write(path, len(shapes), zip(shapes, luts, strict=True))
    return [tuples.write((cells,)) for cells in shapes]


def _luts(network: Network, weights: Weights, shapes: list[Cells]) -> Iterator[Weights]:
    kernel = compiled(add_lut, network, purpose="the export of a network", allocates=False)
    for cells in shapes:
        values, batch = np.zeros(tdl.RANKS ** len(cells), np.float32), new_batch(network, 1)
        for lut in (lut for lut, own in enumerate(network.tuples) if own == cells):
            feature = network.features.index((lut, cells))
            for first in range(0, values.size, _PATTERNS_A_CALL):
                stopping.check()
                kernel(weights, np.array(cells), feature, first, values[first:][:_PATTERNS_A_CALL], batch)
        yield values


def add_lut(
    network: Network, weights: Weights, cells: Indices, feature: int, first: int, out: Weights, batch: Batch
) -> None:
    """Add to `out` one placement's weights, for the patterns from `first` on. The batch is scratch space."""
    board, indices = batch.boards[0], batch.indices[0]
    for index in range(out.size):
        for place in range(cells.size):
            board[cells[place]] = first + index >> 4 * place & 15
        locate(network, board, weights.size, indices)
        out[index] += weights[indices[feature]]
