"""The settings of `patterns`."""

from dataclasses import dataclass
from typing import Literal

from sparring.core.settings import require
from sparring.search.draughts.patterns import Shape, Window

FIXED = ("window", "width")


@dataclass(frozen=True)
class Settings:
    window: Window = 8
    width: int = 64
    nodes: int = 300
    opening: int = 16
    epsilon: float = 0.04
    lambda_: float = 0.6
    alpha: float = 0.12
    replays: int = 8
    tables: Literal[0, 2, 3, 4, 5] = 4
    book: float = 0.03

    def __post_init__(self) -> None:
        require("width", self.width, 1, 256)
        require("nodes", self.nodes, 10, 100_000)
        require("opening", self.opening, 1, 100)
        require("alpha", self.alpha, 1e-6, 100)
        require("replays", self.replays, 1, 100)
        require("book", self.book, 0, 0.5)
        for key in ("epsilon", "lambda_"):
            require(key.rstrip("_"), getattr(self, key), 0, 1)

    @property
    def shape(self) -> Shape:
        return Shape(self.window, self.width)
