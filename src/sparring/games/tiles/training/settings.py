"""The n-tuple learner's settings, and their defaults for a budget."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sparring.games.tiles.layout import MAX_SIDE
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.network import MAX_WEIGHTS, PAGE, Network
from sparring.games.tiles.training import tuples
from sparring.learn.learner import DEFAULT_MEMORY, Budget
from sparring.learn.settings import as_dict
from sparring.util.errors import SettingError
from sparring.util.settings import build, require
from sparring.util.units import write_size

MAX_STEPS = 64
# What a file fixes for good. The other settings may change when training resumes.
FIXED = ("preset", "network", "tuples", "symmetric", "hashed", "weights", "optimism")

_OWNER = "ntuple"
_TUNED = {"rule": "tc", "alpha": 1.0, "steps": 4, "lambda": 0.5, "restarts": 3, "schedule": "late"}  # The best found.
_SMALLEST_TERM = 0.1  # TD(lambda) looks ahead until lambda's power falls below this.
_SLIDES_A_SECOND, _SLIDES_A_GAME = 2_500_000, 10_000  # Only to size a network for a budget.
_SLIDES_A_WEIGHT = 6  # A larger table than this allows costs as much in speed as it saves in collisions.


@dataclass(frozen=True)
class Settings:
    """Each technique has its own switch. These defaults are `preset=plain`: TD(0) and nothing else."""

    preset: Literal["tuned", "plain"] = "tuned"  # What the settings that are not given default to.
    network: str = "4x6"  # A named set of tuples.
    tuples: str = ""  # The user's own, in place of a named set.
    symmetric: bool = True  # Read each tuple in every orientation of the board, from one LUT.
    rule: Literal["td", "tc"] = "td"  # tc, temporal coherence, gives each weight a rate of its own.
    alpha: float = 0.1  # The learning rate, shared among the weights that a board reads.
    schedule: Literal["constant", "linear", "late", "steps"] = "constant"
    steps: int = 1  # Slides that the return looks ahead.
    lambda_: float = 1.0  # How much each further step counts. With 1 it is the plain n-step return.
    optimism: float = 0.0  # Optimistic initialisation: every board's value before any learning.
    restarts: int = 0  # How often a lost game goes on from halfway, to practise the late game.
    hashed: bool = False  # Hash patterns into one table, rather than giving each a weight.
    weights: int = 0  # The size of that table.
    lanes: int = 8  # Games that a thread plays at once, so that their memory reads overlap.
    compact: bool = False  # Save 16-bit weights and nothing else.

    def __post_init__(self) -> None:
        if not 0 < self.alpha <= 2:
            raise SettingError(f"alpha={self.alpha} is out of range. Give more than 0 and at most 2, such as 0.1.")
        require("steps", self.steps, 1, MAX_STEPS)
        require("lambda", self.lambda_, 0, 1)
        require("optimism", self.optimism, 0, 10**9)
        require("restarts", self.restarts, 0, 1000)
        require("weights", self.weights, 0, MAX_WEIGHTS)
        require("lanes", self.lanes, 1, 32)

    @property
    def bytes_per_weight(self) -> int:
        """In memory: the weight, temporal coherence's two sums, and the copy made to save it compactly."""
        return 4 + 8 * (self.rule == "tc") + 2 * self.compact

    def rate(self, progress: float) -> float:
        """The learning rate, `progress` of the way through training."""
        remaining = max(1 - progress, 0.01)
        share = {
            "constant": 1.0,
            "linear": remaining,
            "late": min(1.0, 2 * remaining),
            "steps": 1.0 if progress < 0.5 else 0.1 if progress < 0.75 else 0.01,
        }
        return self.alpha * share[self.schedule]

    def shape(self, rules: Tiles) -> Network:
        images = rules.geometry.symmetries()[: None if self.symmetric else 1]
        return Network(tuples.read(rules, self.tuples), tuple(images), 0 if self.hashed else tuples.radix(rules))


def read(given: Mapping[str, object]) -> Settings:
    return build(Settings, _OWNER, given)


def for_new_agent(rules: Tiles, given: Mapping[str, object], budget: Budget, slowdown: float) -> Settings:
    """The user's settings, with the rest chosen for the budget. The placer costs `slowdown` times chance's time."""
    asked = read(given)
    by_time = (budget.seconds or math.inf) * budget.threads * _SLIDES_A_SECOND / slowdown
    slides = min(by_time, (budget.games or math.inf) * _SLIDES_A_GAME)
    memory = DEFAULT_MEMORY if budget.memory is None else budget.memory
    # Small tuples learn sooner and large ones go further, so the tuned networks mix them.
    network = "4x5+2x4" if slides < 1e8 or memory < 100 << 20 else "4x6+2x4"
    defaults = {"network": network, **_TUNED} if asked.preset == "tuned" else {}
    if rules.area < MAX_SIDE**2:
        defaults["network"] = tuples.BLOCKS
    settings = _overlay(defaults, given)
    if "tuples" not in given:
        settings = dataclasses.replace(settings, tuples=tuples.named(rules, settings.network))
    elif "network" in given and asked.network != tuples.OWN and tuples.named(rules, asked.network) != asked.tuples:
        raise SettingError("network and tuples both say what the tuples are. Give only one of them.")
    else:
        name = asked.network if "network" in given else tuples.OWN
        settings = dataclasses.replace(settings, network=name, tuples=tuples.write(tuples.read(rules, asked.tuples)))
    return _sized(rules, settings, given, memory, slides)


def for_resuming(rules: Tiles, stored: Settings, given: Mapping[str, object], budget: Budget) -> Settings:
    """A file's settings, with the user's changes. The first run's settings may all be given again."""
    before, asked = as_dict(stored), as_dict(read(given))
    asked["weights"] = asked["weights"] // PAGE * PAGE
    if "tuples" in given:
        asked["tuples"] = tuples.write(tuples.read(rules, asked["tuples"]))
    for key in FIXED:
        if key in given and asked[key] != before[key]:
            raise SettingError(f"{key} was fixed at {before[key]} when this agent began. Leave it out, or start anew.")
    changes = {key: value for key, value in given.items() if key not in FIXED}
    if asked["rule"] == stored.rule:
        changes.pop("rule", None)  # So that it does not reset alpha.
    settings = _overlay(before, changes | {"preset": stored.preset})
    needed = settings.weights * settings.bytes_per_weight
    if budget.memory is not None and needed > budget.memory:
        raise _too_large(needed, budget.memory, "or start a new agent")
    return settings


def _overlay(defaults: Mapping[str, object], given: Mapping[str, object]) -> Settings:
    """`given` over `defaults`, with the settings that follow from a given one."""
    asked, implied = read(given), dict[str, object]()
    if "rule" in given:
        implied["alpha"] = 1.0 if asked.rule == "tc" else 0.1 if asked.preset == "plain" else 0.3
    if "steps" in given:
        implied["lambda"] = 1.0
    if "lambda" in given:
        horizon = math.log(_SMALLEST_TERM) / math.log(min(max(asked.lambda_, 1e-9), 1 - 1e-9))
        implied["steps"] = min(math.ceil(horizon), MAX_STEPS)
    return read({**defaults, **implied, **given})


def _sized(rules: Tiles, settings: Settings, given: Mapping[str, object], memory: int, slides: float) -> Settings:
    """Give every pattern a weight if the budget allows, and hash them otherwise."""
    exact = dataclasses.replace(settings, hashed=False).shape(rules).offsets[-1]
    affordable = min(memory // settings.bytes_per_weight, MAX_WEIGHTS)
    useful = min(affordable, max(int(slides / _SLIDES_A_WEIGHT), 1 << 22))
    if "hashed" in given:
        hashed = settings.hashed
    elif "weights" in given:
        hashed = settings.weights != exact
    else:
        hashed = exact > (useful if settings.preset == "tuned" else affordable)
    weights = (settings.weights or useful) // PAGE * PAGE if hashed else exact
    if (needed := weights * settings.bytes_per_weight) > memory or weights > MAX_WEIGHTS:
        raise _too_large(needed, memory, "or fewer weights" if hashed else "or hashed=true")
    if weights < PAGE and settings.weights:
        raise SettingError(f"weights={settings.weights} is too few. Give {PAGE} or more.")
    if weights < PAGE:
        raise SettingError(f"A budget of {write_size(memory)} is too small. Give more memory, such as 256M.")
    return dataclasses.replace(settings, hashed=hashed, weights=weights)


def _too_large(needed: int, memory: int, remedy: str) -> SettingError:
    return SettingError(
        f"This network needs {write_size(needed)}, and the budget is {write_size(memory)}. Give more memory, {remedy}."
    )
