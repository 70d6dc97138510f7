"""The engine in Go: RAVE with learned policies, which knows when to pass and when to resign."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Move, Position
from sparring.games.go.groups import colours_reached, is_eye
from sparring.games.go.rules import Go
from sparring.games.go.search.playouts import Policy
from sparring.games.go.search.priors import Network
from sparring.games.go.search.simulator import Weights, setup_for
from sparring.jit.kernels import Kernel, compiled, is_uncompiled
from sparring.search.mcts import rave
from sparring.search.mcts.agent import Node
from sparring.search.mcts.rave_agent import Rave, RaveSettings
from sparring.util.errors import Resignation, SettingError
from sparring.util.settings import require

_FEWEST_PLAYOUTS = 50  # To pass or resign on.
_LEAST_FILLED = 0.25  # Before that, playouts are too sure of a large handicap.
_SURE = 0.85  # A cell is settled if a seat has it in this part of the playouts, or lacks it in as many.


@dataclass(frozen=True)
class GoSettings(RaveSettings):
    """It resigns once it expects less of the point than `resign`. `greed` is the weight of the margin."""

    exploration: float = 0.8
    resign: float = 0.0
    greed: float = 0.05

    def __post_init__(self) -> None:
        super().__post_init__()
        require("resign", self.resign, 0, 0.5)
        require("greed", self.greed, 0, 0.9)


class GoEngine(Rave):
    def __init__(self, game: Game, network: Network, policy: Policy, settings: GoSettings) -> None:
        assert isinstance(game.rules, Go)
        if settings.resign and game.seats > 2:
            raise SettingError("With more than two players, resigning would decide the others' game. Leave out resign.")
        self._go, self._options, self._origin = game.rules, settings, (game, network, policy, settings)
        self.children: list[Node] = []  # The root's, in the last search.
        super().__init__(game, setup_for(game.rules, Weights(network, policy, settings.greed)), settings)

    def _reuse_kernel(self) -> Kernel[bool]:
        """One serves every komi and handicap."""
        return compiled(rave.reuse, Go(self._go.size, self._go.players), purpose="tree reuse for go")

    def spawn(self) -> "GoEngine":
        return GoEngine(*self._origin)

    def choose(self, position: Position) -> Move:
        self.children = []
        move = super().choose(position)
        if not self.children:
            return move
        if self.simulations < _FEWEST_PLAYOUTS:
            return self._instead_of_passing(position) if move == "pass" else move
        if max(node.mean for node in self.children if node.move == move._code) < self._options.resign:
            raise Resignation
        return position.move("pass") if self._is_settled(position) else move

    def _instead_of_passing(self, position: Position) -> Move:
        """The priors cannot count, so they pass only when nothing but their own eyes is left."""
        go, board = self._go, self._go.board(position._state)
        others = [
            one
            for one in self.children
            if one.move < go.area and not is_eye(go.grid, board, one.move, 1 + position.turn)
        ]
        return position._move_of(max(others, key=lambda one: (one.visits, one.bonus)).move if others else go.area)

    def _search(self, position: Position, thorough: bool) -> list[Node]:
        """The means are those of the point alone, since the margin's part comes to about a half.

        Uncompiled, there is no time for playouts, and the priors decide.
        """
        if is_uncompiled():
            self.children = self._by_priors(position)
            return self.children
        greed = self._options.greed
        self.children = [
            node if node.proof else node._replace(mean=min(max((node.mean - greed / 2) / (1 - greed), 0.001), 0.999))
            for node in super()._search(position, thorough)
        ]
        return self.children

    def ownership(self) -> NDArray[np.float64]:
        """(seats, area): how often each seat had each cell in the last search's playouts."""
        playouts = sum(int(work.arrays.playouts[0]) for work in self._works)
        return np.asarray(sum(work.arrays.owned for work in self._works) / max(playouts, 1))

    def _is_settled(self, position: Position) -> bool:
        """Whether the rules count as the mover's all that it can hope for. So dead stones are captured first."""
        expected, stones = self.ownership(), np.count_nonzero(self._go.cells(position._state))
        if not expected.any() or stones < _LEAST_FILLED * self._go.area:
            return False
        reached, own = colours_reached(self._go.grid, self._go.board(position._state)), expected[position.turn]
        return bool(((own < 1 - _SURE) | (own > _SURE) & (reached[:-1] == 2 << position.turn)).all())
