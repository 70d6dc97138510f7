"""`sparring.search_agent`: the compiled search over a user's own evaluation."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.core.agent import MoveValue, best_first, choices
from sparring.core.observation import offsets_of, size_of, width_of
from sparring.core.position import Game, Move, Position
from sparring.core.rules import new_moves
from sparring.core.steps import new_states
from sparring.jit.kernels import compiled, seconds_waited
from sparring.search.limits import UNLIMITED, Limits
from sparring.search.mcts import batched
from sparring.search.mcts.batched import Forest, Reals
from sparring.search.mcts.tree import MAX_PATH
from sparring.util import stopping
from sparring.util.errors import PositionError, SettingError
from sparring.util.memory import check_budget
from sparring.util.settings import require
from sparring.util.user_calls import call, numbers, wrong

Evaluate = Callable[[list[Position]], tuple[Any, Any]]

USUAL_SIMS = 200
_MEMORY = 1 << 30  # For all the trees. Only the nodes in use are ever touched.
_CHANCE_ROOM = 3  # A simulation may expand chance's nodes on its way, as well as its leaf.
_MOST_LEAVES = 1 << 14
_NOISE_CONCENTRATION = 10.0  # Dirichlet's alpha, times the number of moves.


class SearchResult(NamedTuple):
    """For each position: a move, the search's `policies` (n, actions), and its `values` (n, seats)."""

    moves: list[Move]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]


@dataclass(frozen=True)
class SearchSettings(Limits):
    batch: int = 16
    exploration: float = 0.8

    def __post_init__(self) -> None:
        super().__post_init__()
        require("batch", self.batch, 1, _MOST_LEAVES)
        require("exploration", self.exploration, 0, 100)
        if self.depth or self.threads > 1:
            raise SettingError("This search has one thread and no depth. Limit it by sims or time.")


class SearchAgent:
    """It keeps nothing from one search to the next, so the evaluation may learn in between."""

    def __init__(self, game: Game, evaluate: Evaluate, settings: SearchSettings, name: str = "search") -> None:
        if not callable(evaluate):
            raise SettingError(f"{evaluate!r} cannot be called. Give a function evaluate(positions).")
        if hasattr(evaluate, "forward") and type(evaluate).__module__.startswith("torch."):
            raise SettingError("A network takes tensors. Give a function that calls it on the positions' observations.")
        self.name, self._game, self._evaluate, self._settings = name, game, evaluate, settings
        self._sims = settings.sims or (UNLIMITED if settings.time else USUAL_SIMS)
        self._limits = Limits(settings.time, min(self._sims, 10**12))
        rules, purpose = game.rules, f"the batched search for {game}"
        self._gather = compiled(batched.gather, rules, batched.PausingEvaluator(), purpose=purpose)
        self._describe = compiled(batched.describe, rules, purpose=f"observations of {game}")
        self._resolve = compiled(batched.resolve, rules, purpose=f"batched backups for {game}")
        self._conclude = compiled(batched.conclude, rules, purpose=f"policies for {game}")
        self._forest = self._new_forest(1)
        self.reset(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return SearchAgent, (self._game, self._evaluate, self._settings, self.name)

    def reset(self, seed: int) -> None:
        """Seed chance's moves in the search, the noise and the draws by temperature."""
        self._rng = np.random.default_rng(seed % 2**64)

    def choose(self, position: Position) -> Move:
        """A proven win, or else the move with the most simulations."""
        moves = choices(position, self._game)
        return moves[0] if len(moves) == 1 else self.search([position]).moves[0]

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each move's mean value over its simulations, or its exact one, the best first."""
        nodes = self._grow([position], 0.0, True).nodes[0]
        children = nodes[nodes[0]["first"] :][: nodes[0]["children"]]
        return best_first([*map(position._move_of, children["move"])], children["mean"].tolist())

    def search(
        self, positions: Sequence[Position], *, noise: float = 0.0, temperature: ArrayLike = 0.0
    ) -> SearchResult:
        """Search many positions at once, for self-play.

        `noise` is the share of Dirichlet noise in each root's priors. Above 0, a `temperature`, for all or for each,
        draws the move by its policy to the power of one over that.
        """
        require("noise", noise, 0, 1)
        if isinstance(positions, Position) or not len(positions):
            raise PositionError("Give a list of one position or more, as in search([position]).")
        count, rules, heat = len(positions), self._game.rules, np.asarray(temperature, float).reshape(-1, 1)
        if len(heat) not in (1, count) or not (heat >= 0).all():
            raise SettingError(f"Give one temperature of 0 or more, or one for each of the {count} positions.")
        forest = self._grow(positions, float(noise), False)
        weights, (moves, actions) = np.zeros((count, rules.max_moves)), np.zeros((2, count, rules.max_moves), np.int64)
        self._conclude(forest, weights, moves, actions)
        weights /= weights.sum(1, keepdims=True)
        policies, rows = np.zeros((count, width_of(rules)), np.float32), np.arange(count)
        np.add.at(policies, (rows[:, None], actions), weights)
        with np.errstate(divide="ignore"):  # The Gumbel-max trick.
            picks = (np.log(weights) + heat * self._rng.gumbel(size=weights.shape)).argmax(1)
        values = forest.root_values[:count] / forest.nodes[:count, 0]["visits"][:, None]
        chosen = [one._move_of(code) for one, code in zip(positions, moves[rows, picks].tolist(), strict=True)]
        return SearchResult(chosen, policies, values.astype(np.float32))

    def _new_forest(self, trees: int) -> Forest:
        rules, slots = self._game.rules, max(trees, self._settings.batch)
        if trees > _MOST_LEAVES:
            raise SettingError(f"That is over {_MOST_LEAVES:,} positions. Search them in several calls.")
        wanted = 1 + (self._sims + rules.max_moves) * rules.max_moves * _CHANCE_ROOM
        nodes = max(min(wanted, _MEMORY // batched.NODE.itemsize // trees), rules.max_moves + 1)
        check_budget(trees * nodes * batched.NODE.itemsize)
        return Forest(
            roots=np.zeros(trees, batched.ROOT),
            root_states=new_states(rules, trees),
            root_values=np.zeros((trees, rules.seats)),
            noise=np.zeros((trees, rules.max_moves)),
            nodes=np.zeros((trees, nodes), batched.NODE),
            used=np.zeros((trees, 1), np.int64),
            bounds=np.zeros((trees, rules.seats, 2)),
            rngs=np.zeros((trees, 1), np.uint64),
            slots=np.zeros(slots, batched.SLOT),
            paths=np.zeros((slots, MAX_PATH + 1, 2), np.int64),
            states=new_states(rules, 2 * slots).reshape(slots, 2, -1),
            moves=new_moves(rules)[0],
            scores=np.zeros(rules.seats),
            sharing=np.zeros(rules.actions, np.int64),
            features=np.zeros(len(rules.feature_ranges), np.int64),
            offsets=offsets_of(rules),
        )

    def _grow(self, positions: Sequence[Position], noise: float, full: bool) -> Forest:
        count, settings = len(positions), self._settings
        widths = [len(choices(position, self._game)) for position in positions]
        if count > len(self._forest.roots):
            self._forest = self._new_forest(count)
        forest = self._forest
        forest.root_states[:count] = [position._state for position in positions]
        forest.roots["seat"][:count], forest.roots["left"] = [position.turn for position in positions], self._sims
        forest.rngs[:count, 0] = self._rng.integers(1 << 63, size=count)
        if noise:
            alphas = _NOISE_CONCENTRATION / np.array(widths)[:, None]
            forest.noise[:count, : max(widths)] = self._rng.gamma(alphas, size=(count, max(widths)))
        each, new, deadline = max(1, settings.batch // count), True, self._limits.deadline() - seconds_waited.get()
        while found := self._gather(forest, count, each, float(settings.exploration), full, new):
            leaves = self._leaves(found)
            for root, leaf in zip(positions, leaves, strict=True) if new else ():
                root._seen = leaf._seen  # Self-play asks for it next, and the plain rules are slow.
            self._resolve(forest, *self._valued(leaves), noise)
            stopping.check()
            new = False
            if time.perf_counter() - seconds_waited.get() > deadline:
                forest.roots["left"] = 0
        return forest

    def _leaves(self, count: int) -> list[Position]:
        game, rules = self._game, self._game.rules
        states, observations = new_states(rules, count), np.zeros((count, size_of(rules)), np.int8)
        self._describe(self._forest, states, observations, masks := np.zeros((count, width_of(rules)), np.bool_))
        states.flags.writeable = False
        turns = self._forest.slots["seat"][:count].tolist()
        rows = zip(states, turns, zip(observations, masks, strict=True), strict=True)
        return [Position._observed(game, *row) for row in rows]

    def _valued(self, positions: list[Position]) -> tuple[Reals, Reals]:
        """The evaluation's answer, checked before compiled code sees it."""
        evaluate, count, rules = self._evaluate, len(positions), self._game.rules
        answer = call(evaluate, positions)
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise wrong(evaluate, f"returned {type(answer).__name__}. Return a pair: priors or None, and values.")
        shapes = {"priors": (count, width_of(rules)), "values": (count, rules.seats)}
        given = np.ones(shapes["priors"]) if answer[0] is None else answer[0], answer[1]
        priors, values = (self._shaped(*part, one) for part, one in zip(shapes.items(), given, strict=True))
        if priors.min() < 0:
            raise wrong(evaluate, "returned priors below zero. Give probabilities, such as a softmax of the logits.")
        low, high = rules.score_range
        zero_sum = low == 0 and rules.seats > 1 and values.min() < 0 and np.abs(values.sum(1)).max() < 1e-6
        if (beyond := np.maximum(low - values, values - high)).max() > (high - low) / 2 or zero_sum:
            raise wrong(
                evaluate,
                f"returned the value {values.flat[beyond.argmax()]:g}, and scores run from {low:g} to {high:g}. "
                "Give the score that each seat can expect.",
            )
        return priors, values.clip(low, high)

    def _shaped(self, what: str, shape: tuple[int, int], given: object) -> Reals:
        array = numbers(self._evaluate, what, given)
        if array.shape != shape:
            columns = "action" if what == "priors" else "seat"
            raise wrong(
                self._evaluate,
                f"returned {what} of shape {array.shape}. Give {shape}: a row for each position, "
                f"and a column for each {columns}.",
            )
        if np.isinf(array).any():
            raise wrong(self._evaluate, f"returned infinity in its {what}. Give finite numbers.")
        return np.array(array, np.float64, order="C")
