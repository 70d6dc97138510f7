"""The `rave` agent."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sparring.core.position import Game, Position
from sparring.core.rules import State
from sparring.jit.constant import is_ours
from sparring.jit.kernels import Kernel, compiled
from sparring.search.limits import Budget
from sparring.search.mcts import rave
from sparring.search.mcts.agent import Mcts, Node, TreeSettings
from sparring.search.mcts.simulator import Setup, Simulator
from sparring.search.mcts.tree import Tree, clear
from sparring.util.settings import require

_GUESS_WEIGHT = 30  # In an analysis, what AMAF and the prior say of a move counts as so many simulations.
_WORTH_OF_PRIOR = 0.02  # A move that is e times less likely is guessed to be so much worse, in spreads.
_LEAST_PRIOR = 1e-9
_EARLIEST_STOP = 4  # A search goes on while so many times its simulations are still to come.
_CATCHING_UP = 0.6  # The most that a move is expected to gain on another, for each simulation.


@dataclass(frozen=True)
class RaveSettings(TreeSettings):
    """After `equivalence` simulations of a move, they count as much as all that AMAF knows of it."""

    exploration: float = 0.5
    equivalence: int = 500

    def __post_init__(self) -> None:
        super().__post_init__()
        require("equivalence", self.equivalence, 1, 10**9)


class Rave(Mcts):
    node = rave.RAVE_NODE

    def __init__(self, game: Game, setup: Setup, settings: RaveSettings) -> None:
        self._setup, self._equivalence = setup, settings.equivalence
        self._works: list[rave.Work] = []
        super().__init__(game, settings)

    def spawn(self) -> Self:
        assert isinstance(self._settings, RaveSettings)
        return type(self)(self._game, self._setup, self._settings)

    def _kernel(self) -> Kernel[int]:
        rules, simulator, _ = self._setup
        allocates = type(simulator) is Simulator or not is_ours(rules)
        return compiled(rave.simulate, rules, simulator, purpose=f"RAVE for {self._game.name}", allocates=allocates)

    def prepare(self) -> None:
        super().prepare()
        self._setup.simulator.set_root(self._works[0].arrays, self._game.start())

    def _reuse_kernel(self) -> Kernel[bool]:
        return compiled(rave.reuse, self._rules, purpose=f"tree reuse for {self._game}")

    def _model(self) -> rave.Work:
        rules, params = self._rules, np.array([(self._equivalence, 0)], rave.PARAMS)
        arrays = self._setup.simulator.new_arrays(rules, self._setup.weights)
        lists = np.zeros(rules.max_moves + 1, np.int64), np.zeros(rules.max_moves, np.float32)
        self._works.append(
            rave.Work(arrays, *lists, np.zeros(rules.actions + 1, np.int8), np.zeros(rules.seats), params)
        )
        return self._works[-1]

    def _grow(
        self, position: Position, earlier: tuple[State, int] | None, thorough: bool, index: int, budget: Budget
    ) -> int:
        self._set_root(self._works[index], position)
        return super()._grow(position, earlier, thorough, index, budget)

    def _set_root(self, work: rave.Work, position: Position) -> None:
        codes = [move._code for move in position.moves()]
        self._setup.simulator.set_root(work.arrays, position)
        work.legal[: 1 + len(codes)], work.params["variance"] = (len(codes), *codes), 0.25

    def _by_priors(self, position: Position) -> list[Node]:
        """The root's moves without a simulation, valued by their priors as if the game were level."""
        tree, self._root, self.simulations = self._trees[0], None, 0
        self._set_root(self._works[0], position)
        clear(self._rules, tree)
        self._simulate(tree, position._state, 0, *self._arguments[0], False)
        children = tree.nodes[tree.nodes[0]["first"] :][: tree.nodes[0]["children"]]
        priors = np.maximum(children["bonus"], _LEAST_PRIOR)
        children["mean"] = 0.5 + _WORTH_OF_PRIOR * np.log(priors / priors.max())
        return [*map(Node._make, children[list(Node._fields)].tolist())]

    def _is_decided(self, tree: Tree, done: int, budget: Budget) -> bool:
        """Once the second move can hardly catch up with the first."""
        left, root = budget.expected(), tree.nodes[0]
        if left > _EARLIEST_STOP * done:
            return False
        second, first = np.sort(tree.nodes["visits"][root["first"] :][: root["children"]])[-2:]
        return bool(first - second > _CATCHING_UP * left)

    def _search(self, position: Position, thorough: bool) -> list[Node]:
        """In an analysis, a move with few simulations is valued mostly by a guess, and never above the most tried."""
        found = super()._search(position, thorough)
        if not thorough:
            return found
        nodes, spread = self._trees[0].nodes, 2 * math.sqrt(self._works[0].params[0]["variance"])
        children = nodes[nodes[0]["first"] :][: nodes[0]["children"]]
        priors = np.maximum(children["bonus"] * (children["visits"] + 1), _LEAST_PRIOR)
        amaf = np.where(children["amaf_visits"] > 0, children["amaf_mean"], children["mean"])
        guesses = amaf + _WORTH_OF_PRIOR * spread * np.log(priors / priors.max())
        guess_of = dict(zip(children["move"].tolist(), guesses.tolist(), strict=True))
        most, least = max(found, key=self._preference), min(node.mean for node in found)

        def blended(node: Node) -> Node:
            value = (node.visits * node.mean + _GUESS_WEIGHT * guess_of[node.move]) / (node.visits + _GUESS_WEIGHT)
            return node if node.proof or node is most else node._replace(mean=max(min(value, most.mean), least))

        return [*map(blended, found)]
