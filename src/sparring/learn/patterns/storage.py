"""Pattern tables and a book as the arrays of an agent file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.settings import build, split_name
from sparring.formats.agent_file import AgentFile, damaged
from sparring.games.draughts.rules import Draughts
from sparring.learn import settling
from sparring.learn.patterns.settings import Settings
from sparring.search.draughts import book
from sparring.search.draughts.book import Book
from sparring.search.draughts.engine import Engine, EngineSettings
from sparring.search.draughts.patterns import Evaluation, Tables, new_tables

LARGEST_OUTPUT = 1e3


def to_arrays(tables: Tables, openings: Book) -> dict[str, NDArray[Any]]:
    return {"rows": tables.rows, "output": tables.output, "book": book.to_array(openings)}


def stored(file: AgentFile, game: Game) -> tuple[Evaluation, Book]:
    """The file's evaluation, and its book if that was made under these very rules."""
    shape = settling.stored(Settings, file).shape
    tables, rows = new_tables(shape), file.arrays.get("book", np.zeros(0))
    found = {name: (array.dtype, array.shape) for name, array in file.arrays.items()}
    expected = {name: (array.dtype, array.shape) for name, array in to_arrays(tables, {}).items()}
    if found != expected | {"book": (np.int64, (*rows.shape[:1], book.COLUMNS))}:
        raise damaged(file.path, "its arrays do not fit its windows")
    tables.rows[:], tables.output[:] = file.arrays["rows"], file.arrays["output"]
    if not np.abs(tables.output).max() < LARGEST_OUTPUT:
        raise damaged(file.path, "some weights are not numbers")
    own_rules = build(Draughts, game.name, split_name(file.header.game)[1]) == game._rules
    return Evaluation(shape, tables), book.from_array(rows) if own_rules else {}


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Engine:
    settings = build(EngineSettings, "agent", given)
    return Engine(game, *stored(file, game), settings)
