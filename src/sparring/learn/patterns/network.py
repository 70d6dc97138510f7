"""What the learner asks of an evaluation in training. A game may bring one of its own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.random import Stream
from sparring.formats.agent_file import AgentFile, damaged
from sparring.jit.simd import Floats
from sparring.learn.patterns.margins import LARGEST_MARGIN
from sparring.learn.patterns.settings import Settings
from sparring.learn.settings import stored_settings
from sparring.search.pvs import book
from sparring.search.pvs.board import Setup
from sparring.search.pvs.book import Book
from sparring.search.pvs.engine import Engine, EngineSettings
from sparring.search.pvs.pruning import USUAL_MARGINS
from sparring.util.language import tr
from sparring.util.settings import build, split_name

LARGEST_OUTPUT = 1e3
Arrays = dict[str, NDArray[Any]]


class Network(ABC):
    """The engine's weights are a named tuple with `rows` of int8s and an `output` of floats. It learns in floats."""

    settings_class: ClassVar[type[Settings]] = Settings
    fixed: ClassVar[tuple[str, ...]] = ("width",)  # The settings that a resumed run cannot change.
    engine_class: ClassVar[type[Engine]] = Engine
    engine_settings: ClassVar[type[EngineSettings]] = EngineSettings

    sample: np.dtype[np.void]  # What the evaluator's `record` writes, with a `score`.
    floats: list[Floats]  # The rows and the output, in training.

    def __init__(self, game: Game, settings: Any, file: AgentFile | None) -> None:
        self.game, self.settings = game, settings

    @classmethod
    def settings_in(cls, game: Game) -> type[Settings]:
        """Its settings, with the defaults for this game."""
        return cls.settings_class

    @abstractmethod
    def new_setup(self) -> Setup:
        """With weights of zero."""

    @abstractmethod
    def start_training(self, earlier: Setup | None, seed: int) -> None:
        """Make the `floats`."""

    @abstractmethod
    def fit(self, samples: NDArray[np.void], steps: int, alpha: float, rng: Stream) -> float:
        """Learn from so many samples, drawn at random. Returns their mean squared error."""

    @abstractmethod
    def publish(self, setup: Setup) -> None:
        """Bring the engine's weights up to date."""

    def layout_arrays(self) -> Arrays:
        """What a file must keep of the patterns, which the settings do not say."""
        return {}

    def for_self_play(self, setup: Setup) -> Setup:
        return setup

    def book_writer(self, setup: Setup, settings: Mapping[str, object]) -> Engine:
        return self.engine(setup, {}, settings)

    def engine(self, setup: Setup, openings: Book, settings: Mapping[str, object]) -> Engine:
        return self.engine_class(self.game, setup, openings, build(self.engine_settings, "agent", settings))

    def arrays(self, setup: Setup, openings: Book) -> Arrays:
        rows = book.to_array(openings, len(setup.board.book_key(self.game.start())))
        weights = {"rows": setup.weights.rows, "output": setup.weights.output}
        return weights | {"margins": setup.margins, "book": rows} | self.layout_arrays()

    def stored(self, file: AgentFile) -> tuple[Setup, Book]:
        """A file's evaluation, and its book if that was made under these very rules."""
        setup, arrays = self.new_setup(), {"margins": np.array(USUAL_MARGINS), **file.arrays}
        expected = {name: (array.dtype, array.shape) for name, array in self.arrays(setup, {}).items()}
        expected["book"] = np.dtype(np.int64), (*arrays.get("book", np.zeros(0)).shape[:1], expected["book"][1][1])
        if {name: (array.dtype, array.shape) for name, array in arrays.items()} != expected:
            raise damaged(file.path, tr("its arrays do not fit its patterns"))
        setup.weights.rows[:], setup.weights.output[:] = arrays["rows"], arrays["output"]
        setup.margins[:] = arrays["margins"]
        if not (
            np.abs(arrays["output"]).max() < LARGEST_OUTPUT
            and 0 < min(setup.margins) <= max(setup.margins) <= LARGEST_MARGIN
        ):
            raise damaged(file.path, tr("some weights are out of range"))
        own_rules = build(type(self.game.rules), self.game.name, split_name(file.header.game)[1]) == self.game.rules
        return setup, book.from_array(arrays["book"]) if own_rules else {}

    @classmethod
    def load(cls, file: AgentFile, game: Game, given: Mapping[str, object]) -> Engine:
        network = cls(game, stored_settings(cls.settings_in(game), file), file)
        return network.engine(*network.stored(file), given)
