"""The n-tuple learner's settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sparring.games.tiles.layout import MAX_RANK
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.network import BLOCK, MAX_WEIGHTS, PAGE, Network
from sparring.games.tiles.training import tuples
from sparring.util.errors import SettingError
from sparring.util.settings import build, read_value, require
from sparring.util.units import Bytes, Count

MAX_STEPS = 64
RESTARTS = 3
MAX_STAGES = 7
MAX_FOLDS = 1 << 16
_SMALLEST_FILE = 64 << 10
_TD_FIRST_RATE = 0.2  # Of temporal coherence's alpha.


@dataclass(frozen=True)
class Settings:
    """Each technique has its own switch. These defaults are TD(0) and nothing else, and hold where a file is silent."""

    preset: Literal["tuned", "plain"] = "tuned"  # What the settings that are not given default to.
    network: str = "4x6"  # A named set of tuples.
    tuples: str = ""  # The user's own, in place of a named set.
    symmetric: bool = True  # Read each tuple in every orientation of the board, from one LUT.
    downgrade: int = 0  # The tile from which the network sees tiles with the gaps between their ranks closed.
    stages: str = ""  # The tiles that each begin a stage with a table of its own, such as 8192/16384.
    promotion: bool = True  # A stage's weight follows the last stage's until it has been trained itself.
    rule: Literal["td", "tc"] = "td"  # tc, temporal coherence, gives each weight a rate of its own.
    alpha: float = 0.1  # The learning rate, shared among the weights that a board reads.
    schedule: Literal["constant", "linear", "late", "steps"] = "constant"
    steps: int = 1  # Slides that the return looks ahead.
    lambda_: float = 1.0  # How much each further step counts. With 1 it is the plain n-step return.
    optimism: float = 0.0  # Optimistic initialisation: every board's value before any learning.
    restarts: int = 0  # How often a lost game goes on from an earlier board, to practise the late game.
    td_first: float = 0.0  # The share of the training that is plain TD, before temporal coherence takes over.
    carousel: int = 0  # Restart from each block of so many slides in turn, and not from halfway.
    hashed: bool = False  # Hash patterns into one table, rather than giving each a weight.
    weights: Count = Count(0)  # How many that table holds.
    grow: bool = False  # Whether a resumed run enlarges it to suit the training so far.
    folds: int = 1  # How many times its first size it has.
    paired: bool = False  # Tuples that differ in one cell share cache lines. It changes only the speed.
    lanes: int = 8  # Games that a thread plays at once, so that their memory reads overlap.
    copies: bool | None = None  # Whether each thread has a copy of the table. None is whichever proves faster.
    compact: bool = False  # Save 16-bit weights and nothing else.
    prune: Bytes = Bytes(0)  # Save only the weights that matter most, in so many bytes.

    def __post_init__(self) -> None:
        if not 0 < self.alpha <= 2:
            raise SettingError(f"alpha={self.alpha} is out of range. Give more than 0 and at most 2, such as 0.1.")
        require("td_first", self.td_first, 0, 1)
        require("steps", self.steps, 1, MAX_STEPS)
        require("lambda", self.lambda_, 0, 1)
        require("optimism", self.optimism, 0, 10**9)
        require("restarts", self.restarts, 0, 1000)
        require("carousel", self.carousel or None, 16, 10**5)
        require("weights", self.weights, 0, MAX_WEIGHTS)
        require("lanes", self.lanes, 1, 32)
        if self.folds.bit_count() != 1 or not 0 < self.folds <= MAX_FOLDS:
            raise SettingError(f"folds={self.folds} is no power of two up to {MAX_FOLDS}. Leave it out.")
        if self.td_first and self.rule == "td":
            raise SettingError("td_first is the share of TD before temporal coherence. Leave it out, or give rule=tc.")
        if self.carousel and not self.restarts:
            raise SettingError("carousel says where restarts begin. Leave it out, or give restarts=3 or so.")
        if 0 < self.prune < _SMALLEST_FILE:
            raise SettingError(f"prune={self.prune} bytes is too little. Give 64K or more, such as 8M.")

    @property
    def bytes_per_weight(self) -> int:
        """In memory: the weight, temporal coherence's two sums, and what it takes to save it smaller."""
        return 4 + 8 * (self.rule == "tc") + (5 if self.prune else 2 * self.compact)

    def bytes_with_copies(self, threads: int) -> int:
        """The same with a copy for each further thread, and one of the weights as they were last merged."""
        return self.bytes_per_weight + (4 * threads + 8 * (self.rule == "tc") * (threads - 1)) * (threads > 1)

    def first_weight(self, rules: Tiles) -> float:
        """What every weight is before any learning."""
        return self.optimism / self.shape(rules).count

    def coherent(self, progress: float) -> bool:
        """Whether temporal coherence is at work, `progress` of the way through training."""
        return self.rule == "tc" and progress >= self.td_first

    def rate(self, progress: float) -> float:
        """The learning rate at that point."""
        remaining = max(1 - progress, 0.01)
        share = {
            "constant": 1.0,
            "linear": remaining,
            "late": min(1.0, 2 * remaining),
            "steps": 1.0 if progress < 0.5 else 0.1 if progress < 0.75 else 0.01,
        }[self.schedule]
        return self.alpha * share * (_TD_FIRST_RATE if self.rule == "tc" and not self.coherent(progress) else 1)

    @property
    def stage_tiles(self) -> set[str]:
        return {tile.strip() for tile in self.stages.split("/")} - {"", "0", "none"}

    def grain(self, rules: Tiles) -> int:
        """A hashed table's size is a multiple of this."""
        return (BLOCK if self.paired else PAGE) * self.folds * self.shape(rules).tables

    def shape(self, rules: Tiles) -> Network:
        stages = sorted({_rank(rules, "stages", tile) for tile in self.stage_tiles})
        if len(stages) > MAX_STAGES:
            raise SettingError(f"stages names {len(stages)} tiles. Give up to {MAX_STAGES}.")
        return Network(
            tuples.read(rules, self.tuples),
            tuple(rules.geometry.symmetries()[: None if self.symmetric else 1]),
            radix=0 if self.hashed else tuples.radix(rules),
            paired=self.paired,
            downgrade=self.downgrade and _rank(rules, "downgrade", str(self.downgrade)),
            spacing=2 if rules.fibonacci and self.downgrade else 1,
            stages=tuple(stages),
            folds=self.folds if self.hashed else 1,
        )


def read(given: Mapping[str, object]) -> Settings:
    """The settings, with those that `td_first` and `carousel` need unless they are given too."""
    needed: dict[str, object] = {}
    if read_value("td_first", given.get("td_first", 0), float):
        needed["rule"] = "tc"
    if read_value("carousel", given.get("carousel", 0), int):
        needed["restarts"] = RESTARTS
    return build(Settings, "ntuple", {**needed, **given})


def _rank(rules: Tiles, key: str, tile: str) -> int:
    tiles = [str(value) for value in rules.values[:MAX_RANK]]
    if tile not in tiles[1:]:
        example = f"{tiles[13]}/{tiles[14]}" if key == "stages" else tiles[10 if rules.fibonacci else 7]
        raise SettingError(f"{key}: {tile!r} is no tile of {rules.name}. Write it as in {key}={example}, or give 0.")
    return tiles.index(tile)
