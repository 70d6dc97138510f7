"""The settings of `ntuple` for board games."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from sparring.core.rules import Rules
from sparring.learn.learner import RunConfig
from sparring.learn.settings import with_defaults
from sparring.learn.sizing import size_up
from sparring.util.settings import require

FIXED = ("shapes", "length", "width", "symmetric", "shared", "careless", "rule")
USUAL_ALPHA = {"td": 8.0, "tc": 30.0}
_LONGEST_OPENING = 22
_MOST_PATTERNS = 5000  # Of one line, unless its length is given.


@dataclass(frozen=True)
class Settings:
    """None stands for a default that depends on the game."""

    shapes: Literal["lines", "blocks", "lines+blocks"] | None = None
    length: int | None = None
    width: int = 32
    symmetric: bool = True
    shared: bool | None = None
    careless: bool | None = None
    rule: Literal["td", "tc"] = "td"
    alpha: float | None = None
    lambda_: float | None = None
    gamma: float | None = None
    epsilon: float | None = None
    temperature: float | None = None
    opening: int | None = None
    give_up: float | None = None
    compact: bool = False

    def __post_init__(self) -> None:
        require("length", self.length, 1, 8)
        require("width", self.width, 0, 256)
        require("alpha", self.alpha, 1e-6, 1000)
        require("opening", self.opening, 0, 1000)
        for key in ("lambda_", "gamma", "epsilon", "temperature", "give_up"):
            require(key.rstrip("_"), getattr(self, key), 0, 1)

    def for_run(self, config: RunConfig) -> "Settings":
        rules = config.game.rules
        kinds, blocking = len(rules.geometry.looks) if rules.geometry else 2, rules.seats > 2 and rules._sudden
        defaults: dict[str, Any] = {
            "shapes": "lines" if rules._sudden else "lines+blocks",
            "length": min(int(getattr(rules, "k", 4)), 5, max(1, int(math.log(_MOST_PATTERNS, max(kinds, 2))))),
            # The default features do not turn with the seat, so each seat needs its own weights.
            "shared": type(rules).features is not Rules.features,
            "careless": blocking and not config.opponents,
            "alpha": USUAL_ALPHA[self.rule],
            "lambda_": 0.5 if rules._sudden else 0.75,
            "epsilon": 0.15 if rules._sudden else 0.05,
            "temperature": 0.04 if blocking else 0.0,
            "gamma": 0.99 if blocking else 1.0,
            "opening": min(int(size_up(config.game).decisions * 0.6), _LONGEST_OPENING),
            "give_up": 0.1 if blocking else 0.0,
        }
        return with_defaults(self, defaults)
