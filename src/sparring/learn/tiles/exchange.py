"""Networks for 2048, to and from TDL2048+."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sparring.core import stopping
from sparring.core.errors import FileError
from sparring.core.kernels import compiled
from sparring.core.memory import aligned, check_budget
from sparring.formats import tdl
from sparring.formats.agent_file import AgentFile
from sparring.games.tiles.rules import Game2048
from sparring.games.tiles.slides import BOARD, Boards
from sparring.learn.tiles import storage, tuples
from sparring.learn.tiles.settings import Settings
from sparring.search.tiles.network import MAX_TUPLES, MAX_WEIGHTS, Network, Places, Weights, locate

RULES = Game2048()
_PATTERNS_A_CALL = 1 << 22


def imported(path: Path) -> tuple[Settings, Weights]:
    """The file does not say so, but TDL2048+ reads each tuple in all eight orientations."""
    tables = tdl.read(path)
    shapes = tuple(cells for cells, _ in tables)
    if len(set(shapes)) < len(shapes) or len(shapes) > MAX_TUPLES:
        raise FileError(
            f"{path} has a tuple twice, or more than {MAX_TUPLES}. Let TDL2048+ merge or select them first."
        )
    settings = Settings(preset="plain", network=tuples.OWN, tuples=tuples.write(shapes))
    network = settings.shape(RULES)
    check_budget(4 * (size := network.offsets[-1]))
    if size > MAX_WEIGHTS:
        raise FileError(f"{path} has more than {MAX_WEIGHTS:,} weights. Select fewer of its tables in TDL2048+.")
    weights = aligned((size,), np.float32)
    for table, (cells, values) in enumerate(tables):
        if not storage.are_numbers(values):
            raise FileError(f"{path} is damaged: some weights are not numbers. Use another copy.")
        network.store_table(table, values.reshape((tdl.RANKS,) * len(cells)).T, weights)
    return dataclasses.replace(settings, weights=size), weights


def export(file: AgentFile, path: Path) -> list[str]:
    """A hashed table is written out pattern by pattern. Returns the tuples' names."""
    settings = storage.stored_settings(RULES, file)
    network = settings.shape(RULES)
    if not settings.symmetric or max(map(len, network.tuples)) > tdl.LONGEST_TUPLE:
        raise FileError(
            f"TDL2048+ cannot hold {file.path}. Train a symmetric network with tuples of up to {tdl.LONGEST_TUPLE} "
            "cells."
        )
    storage.read_weights(file, weights := aligned((settings.weights,), np.float32))
    shapes = list(dict.fromkeys(network.tuples))
    tdl.write(path, len(shapes), zip(shapes, _tables(network, weights, shapes), strict=True))
    return [tuples.write((cells,)) for cells in shapes]


def _tables(network: Network, weights: Weights, shapes: list[tdl.Cells]) -> Iterator[Weights]:
    kernel = compiled(add_table, network, purpose="the export of a network", allocates=False)
    board, places = aligned((BOARD,), np.uint8), aligned((network.count,), np.uint32)
    for cells in shapes:
        values = np.zeros(tdl.RANKS ** len(cells), np.float32)
        for table in (table for table, own in enumerate(network.tuples) if own == cells):
            feature = network.features.index((table, cells))
            for first in range(0, values.size, _PATTERNS_A_CALL):
                stopping.check()
                kernel(weights, np.array(cells), feature, first, values[first:][:_PATTERNS_A_CALL], board, places)
        yield values


def add_table(
    network: Network,
    weights: Weights,
    cells: Places,
    feature: int,
    first: int,
    out: Weights,
    board: Boards,
    places: Places,
) -> None:
    for index in range(out.size):
        for place in range(cells.size):
            board[cells[place]] = first + index >> 4 * place & 15
        locate(network, board, weights.size, places)
        out[index] += weights[places[feature]]
