"""The settings of `patterns`."""

from dataclasses import dataclass

from sparring.util.settings import require


@dataclass(frozen=True)
class Settings:
    width: int = 32
    nodes: int = 16
    deepen: int = 40
    opening: int = 16
    epsilon: float = 0.04
    lambda_: float = 0.7
    alpha: float = 0.4
    replays: int = 4
    book: float = 0.0

    def __post_init__(self) -> None:
        require("width", self.width, 1, 256)
        require("nodes", self.nodes, 10, 100_000)
        require("deepen", self.deepen, 0, 100_000)
        require("opening", self.opening, 1, 100)
        require("alpha", self.alpha, 1e-6, 100)
        require("replays", self.replays, 1, 100)
        require("book", self.book, 0, 0.5)
        for key in ("epsilon", "lambda_"):
            require(key.rstrip("_"), getattr(self, key), 0, 1)
