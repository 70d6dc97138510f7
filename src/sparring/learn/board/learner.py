"""The `ntuple` learner for board games, and its arrays in an agent file."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sparring.core.errors import SettingError
from sparring.core.memory import aligned
from sparring.core.position import Game
from sparring.core.randomness import combine
from sparring.core.rules import Rules
from sparring.core.settings import build, require
from sparring.core.units import write_size
from sparring.formats.agent_file import AgentFile, damaged
from sparring.learn import settling
from sparring.learn.board import kernel
from sparring.learn.board.tuples import Layout, lay_out
from sparring.learn.desk import LONGEST_TRAIL, DeskWorker, for_threads
from sparring.learn.learner import DEFAULT_MEMORY, Course
from sparring.learn.sizing import size_up
from sparring.search.valued.network import UNUSED, Floats, Network, Shape, link, new_pad
from sparring.search.valued.puct import Puct, PuctSettings

_PLIES_A_SLICE = 256
_LAST_ALPHA = 0.2  # The part of alpha that is left at the end of training.
_LONGEST_OPENING = 20
_MOST_PATTERNS = 5000  # Of one line, unless its length is given.
_DIVERGED = 1e4  # No sum of a sound network comes near this.
_LARGEST_WEIGHT = 1e12
_FIXED = ("shapes", "length", "width", "symmetric", "shared", "rule")


@dataclass(frozen=True)
class Settings:
    """None stands for a default that depends on the game."""

    shapes: Literal["lines", "blocks", "lines+blocks"] | None = None
    length: int | None = None
    width: int = 32
    symmetric: bool = True
    shared: bool | None = None
    rule: Literal["tc", "td"] = "tc"
    alpha: float | None = None
    lambda_: float = 0.5
    epsilon: float = 0.2
    opening: int | None = None
    give_up: float | None = None
    compact: bool = False

    def __post_init__(self) -> None:
        require("length", self.length, 1, 8)
        require("width", self.width, 0, 256)
        require("alpha", self.alpha, 1e-6, 1000)
        require("opening", self.opening, 0, 1000)
        for key, value in (("lambda", self.lambda_), ("epsilon", self.epsilon), ("give_up", self.give_up)):
            require(key, value, 0, 1)

    def for_game(self, game: Game) -> "Settings":
        rules = game._rules
        kinds = len(rules.geometry.looks) if rules.geometry else 2
        defaults: dict[str, Any] = {
            "shapes": "lines" if rules._sudden else "lines+blocks",
            "length": min(int(getattr(rules, "k", 4)), 5, max(1, int(math.log(_MOST_PATTERNS, max(kinds, 2))))),
            # The default features do not turn with the seat, so each seat needs its own weights.
            "shared": type(rules).features is not Rules.features,
            "alpha": 8.0 if self.rule == "tc" else 1.0,
            "opening": min(int(size_up(game).decisions / 2), _LONGEST_OPENING),
            "give_up": 0.1 if rules.seats > 2 else 0.0,
        }
        return dataclasses.replace(
            self, **{key: value for key, value in defaults.items() if getattr(self, key) is None}
        )


class BoardLearner:
    def __init__(self, course: Course) -> None:
        game, earlier = course.game, course.earlier
        self._course = course
        self._own = own = settling.settle(Settings, "ntuple", course, _FIXED).for_game(game)
        self._layout = (
            _stored_layout(earlier, game)
            if earlier
            else lay_out(game, own.shapes or "", own.length or 0, own.symmetric)
        )
        shape = _shape(game, own, self._layout)
        size, memory = 4 * math.prod(shape) * (3 if own.rule == "tc" else 1), course.budget.memory or DEFAULT_MEMORY
        if size > memory:
            raise SettingError(
                f"This network needs {write_size(size)}. Give more memory, or a smaller length or width."
            )
        weights, output = aligned(shape, np.float32), np.zeros((shape[0], game.seats, shape[2]), np.float32)
        self._errors = aligned((shape[0], shape[1] if own.rule == "tc" else 0, 2, shape[2]), np.float32)
        self._network = _network(self._layout, weights, output)
        if earlier:
            weights[:], output[:] = _stored_weights(earlier, game, self._layout)
            self._errors[:] = earlier.arrays.get("errors", 0)
        else:  # Hidden units that began alike would stay alike.
            chance = np.random.default_rng(course.seed % 2**64)
            spread = 0.5 / math.sqrt(len(self._layout.tuples))
            weights[..., game.seats :] = chance.normal(0, spread, weights[..., game.seats :].shape)
            output[..., game.seats :] = chance.normal(0, 0.2, output[..., game.seats :].shape)

    @property
    def settings(self) -> dict[str, Any]:
        return settling.as_dict(self._own)

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def arrays(self) -> dict[str, NDArray[Any]]:
        weights = self._network.weights
        arrays = {**self._layout._asdict(), "output": self._network.output}
        if self._own.compact:
            scale = max(float(np.abs(weights).max()), 1e-6) / np.iinfo(np.int16).max
            return arrays | {
                "weights": np.rint(weights / scale).astype(np.int16),
                "scale": np.array([scale], np.float32),
            }
        return arrays | {"weights": weights} | ({"errors": self._errors} if self._errors.size else {})

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[DeskWorker]:
        game, method = self._course.game, kernel.TemporalDifference(Shape(self._network.weights.shape[2]))
        workers = []
        for index, opponents in enumerate(for_threads(self._course.opponents, len(quotas))):
            kit, own_seed = self._kit(), combine(seed, index)
            tune = partial(self._tune, kit)
            workers.append(
                DeskWorker(
                    game, method, kit, opponents, seed=own_seed, quota=quotas[index], plies=_PLIES_A_SLICE, tune=tune
                )
            )
        return workers

    def agent(self) -> Puct:
        return Puct(self._course.game, self._network, PuctSettings())

    def examinee(self) -> Puct:
        return Puct(self._course.game, self._network, PuctSettings(depth=1))

    def _kit(self) -> kernel.Kit:
        own, rules = self._own, self._course.game._rules
        # Against other agents, the learner makes only its own seat's share of the opening's moves.
        opening = (own.opening or 0) // (rules.seats if self._course.opponents else 1)
        dials = np.array([0, own.lambda_, own.epsilon, opening, own.give_up, own.rule == "tc", 0, 0, 0], np.float64)
        plies = min(rules.max_plies, LONGEST_TRAIL)
        trail = (
            np.zeros(plies, kernel.STEP),
            np.zeros((plies, len(self._layout.tuples)), np.int32),
            np.zeros((plies, rules.seats)),
        )
        return kernel.Kit(
            self._network, self._errors, new_pad(rules, self._network), dials, *trail, np.zeros((2, rules.seats))
        )

    def _tune(self, kit: kernel.Kit, progress: float) -> None:
        kit.dials[kernel.ALPHA] = (self._own.alpha or 0) * (1 - (1 - _LAST_ALPHA) * progress)
        if not max(np.abs(self._network.output).max(), kit.dials[kernel.PEAK]) < _DIVERGED:
            raise SettingError(
                f"Learning diverged at alpha={self._own.alpha}. Any checkpoint is kept. Give a smaller alpha."
            )


def _shape(game: Game, settings: Settings, layout: Layout) -> tuple[int, int, int]:
    return 1 if settings.shared else game.seats, int(layout.rows.max()) + 1, max(settings.width, game.seats)


def _network(layout: Layout, weights: Floats, output: Floats) -> Network:
    starts, *links = link(layout.tuples, layout.caps)
    return Network(weights, output, layout.rows, starts[:-1], layout.caps, *links)


def _stored_layout(file: AgentFile, game: Game) -> Layout:
    """The file's tuples, once it is certain that no index can fall outside its arrays."""
    found = [file.arrays.get(name, np.zeros(0)) for name in Layout._fields]
    if [(array.dtype, array.ndim, array.size > 0) for array in found] != [
        (np.dtype(np.int32), ndim, True) for ndim in (2, 1, 1)
    ]:
        raise damaged(file.path, "its tuples are missing")
    tuples, caps, rows = map(np.array, found)
    if caps.size != len(game._rules.feature_ranges):
        raise damaged(file.path, f"its network does not fit the features of {game}, which may have changed")
    if not (UNUSED <= tuples.min() <= tuples.max() < caps.size and caps.min() >= 0 and rows.min() >= 0):
        raise damaged(file.path, "its tuples are impossible")
    repeats = any(
        len(set(cells)) < len(cells) for cells in ([one for one in row if one != UNUSED] for row in tuples.tolist())
    )
    if repeats or np.where(tuples == UNUSED, 1.0, caps[tuples] + 1.0).prod(axis=1).sum() != rows.size:
        raise damaged(file.path, "its tuples do not fit its rows")
    return Layout(tuples, caps, rows)


def _stored_weights(file: AgentFile, game: Game, layout: Layout) -> tuple[Floats, Floats]:
    own = settling.stored(Settings, file)
    sets, rows, width = shape = _shape(game, own, layout)
    expected: dict[str, tuple[object, ...]] = {"output": (np.float32, (sets, game.seats, width))}
    expected["weights"] = np.int16 if own.compact else np.float32, shape
    if own.compact:
        expected["scale"] = np.float32, (1,)
    elif own.rule == "tc":
        expected["errors"] = np.float32, (sets, rows, 2, width)
    if {
        name: (array.dtype, array.shape) for name, array in file.arrays.items() if name not in Layout._fields
    } != expected:
        raise damaged(file.path, "its arrays do not fit its network")
    with np.errstate(all="ignore"):
        weights, output = (
            file.arrays["weights"] * file.arrays.get("scale", np.float32(1)),
            np.array(file.arrays["output"]),
        )
    if not np.abs(weights).max() + np.abs(output).max() < _LARGEST_WEIGHT:
        raise damaged(file.path, "some weights are not numbers")
    return weights, output


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Puct:
    layout = _stored_layout(file, game)
    return Puct(game, _network(layout, *_stored_weights(file, game, layout)), build(PuctSettings, "agent", given))
