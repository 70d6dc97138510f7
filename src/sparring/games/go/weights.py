"""What the engine has learned, as an agent file holds it. It serves boards of every size, for any number of players."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sparring.core.position import Game
from sparring.formats.agent_file import AgentFile, damaged
from sparring.games.go.engine import GoEngine, GoSettings
from sparring.games.go.search.playouts import Policy, logit_count, new_policy, publish
from sparring.games.go.search.priors import ROWS, Network
from sparring.jit.simd import Floats
from sparring.learn.quantisation import rounded
from sparring.util.language import tr
from sparring.util.settings import build

WIDEST, LARGEST_WEIGHT = 256, 1e3
# The search is the stronger for policies that are surer than those that fit best. These multiply their logits.
PRIOR_SHARPNESS, PLAYOUT_SHARPNESS = 1.5, 1.3


class Learned(NamedTuple):
    """The `rows` and the `output` of the priors, and the `logits` of the playouts."""

    rows: Floats
    output: Floats
    logits: Floats

    @property
    def network(self) -> Network:
        return Network(self.rows, self.output)

    def policy(self, sharpness: float = PLAYOUT_SHARPNESS) -> Policy:
        publish(self.logits, policy := new_policy(), sharpness)
        return policy

    def engine(self, game: Game, settings: GoSettings) -> GoEngine:
        return GoEngine(game, Network(self.rows, PRIOR_SHARPNESS * self.output), self.policy(), settings)

    def in_range(self) -> bool:
        return all(np.abs(array).max() < LARGEST_WEIGHT for array in self)


def untrained(width: int, seed: int) -> Learned:
    rng = np.random.default_rng(seed % 2**64)
    arrays = rng.normal(0, 0.05, (ROWS, width)), rng.normal(0, 0.1, width), np.zeros(logit_count())
    return Learned(*(array.astype(np.float32) for array in arrays))


def stored(file: AgentFile) -> Learned:
    width = file.arrays.get("output", np.zeros(0)).size
    expected = {"rows": (ROWS, width), "output": (width,), "logits": (logit_count(),)}
    found = {name: array.shape for name, array in file.arrays.items() if array.dtype == np.float32}
    if found != expected or not 1 <= width <= WIDEST:
        raise damaged(file.path, tr("its arrays do not fit its policies"))
    if not (learned := Learned(*(np.array(file.arrays[name]) for name in Learned._fields))).in_range():
        raise damaged(file.path, tr("some weights are out of range"))
    return learned


def compacted(file: AgentFile) -> tuple[dict[str, Any], dict[str, Floats]]:
    return file.header.settings, {name: rounded(array) for name, array in stored(file)._asdict().items()}


def load(file: AgentFile, game: Game, given: Mapping[str, object]) -> GoEngine:
    return stored(file).engine(game, build(GoSettings, "agent", given))
