"""The `mcts` agent, which runs a tree search within its limits. The PUCT agents build on it."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.core.random import combine, stream
from sparring.core.rules import CHANCE, State
from sparring.jit.kernels import Kernel, compiled, is_uncompiled
from sparring.search.limits import UNLIMITED, Budget, Limits
from sparring.search.mcts.tree import NODE, Tree, clear, new_tree, reuse_subtree
from sparring.search.mcts.uct import simulate
from sparring.search.minimax.proofs import Proofs
from sparring.util.memory import aligned, check_budget
from sparring.util.settings import require
from sparring.util.units import Bytes
from sparring.workers.executor import run_together

_MAX_NODES = 2**31 - 1
_KEPT_SEARCHES = 8  # With a limit in simulations, a tree has room for this many searches' nodes.
_LINE_VISITS = 8  # Fewer simulations than this say nothing about the next move of a line.


@dataclass(frozen=True)
class TreeSettings(Limits):
    """`exploration` is UCT's constant, for scores rescaled to a range of 1. `memory` holds all threads' trees."""

    exploration: float = 1.2
    memory: Bytes = Bytes(256 << 20)
    reuse: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require("exploration", self.exploration, 0, 100)
        check_budget(self.memory)


@dataclass(frozen=True)
class MctsSettings(TreeSettings):
    playouts: Literal["random", "guided"] = "random"


class Node(NamedTuple):
    """A node of the tree, as Python sees it."""

    move: int
    visits: int
    mean: float
    bonus: float
    proof: int
    first: int
    children: int


class Mcts:
    """Plays a proven win, or else the move that most simulations went through. Threads are root-parallel."""

    node = NODE  # A subclass may add fields.

    def __init__(self, game: Game, settings: TreeSettings) -> None:
        self._game, self._rules, self._settings = game, game.rules, settings
        # A depth cuts simulations short, but does not limit their number.
        self._limits = Limits(settings.time, settings.sims, None, settings.threads)
        nodes = min(settings.memory // self.node.itemsize // settings.threads, _MAX_NODES)
        if settings.sims:
            nodes = min(nodes, 1 + _KEPT_SEARCHES * settings.sims * self._rules.max_moves)
        self._trees = [new_tree(self._rules, nodes, self.node) for _ in range(settings.threads)]
        self._simulate = self._kernel()
        self._reuse = self._reuse_kernel()
        self._reuses = settings.reuse and not settings.depth  # Values from different horizons would not compare.
        self._arguments = [(settings.depth or UNLIMITED, settings.exploration, self._model()) for _ in self._trees]
        self._proofs = Proofs(game)
        self.simulations = 0
        self.reset(0)

    def _kernel(self) -> Kernel[int]:
        return compiled(simulate, self._rules, purpose=f"tree search for {self._game}")

    def _reuse_kernel(self) -> Kernel[bool]:
        return compiled(reuse_subtree, self._rules, purpose=f"tree reuse for {self._game}")

    def _model(self) -> object:
        """What one thread's kernel values leaves by. In UCT, that is only whether the playouts are guided."""
        return isinstance(self._settings, MctsSettings) and self._settings.playouts == "guided"

    def _least(self, moves: int, thorough: bool) -> int:
        """The fewest simulations that give an answer, or if `thorough` a value for every move."""
        return moves if thorough else 1

    def prepare(self) -> None:
        """Compile now, so that it does not count against a limit."""
        self._prepare(self._game.start()._state, False)

    def _prepare(self, state: State, thorough: bool) -> None:
        self._simulate.prepare(self._trees[0], state, 0, *self._arguments[0], thorough)
        if self._reuses and not thorough:
            self._reuse.prepare(self._trees[0], state, 0, state)

    def reset(self, seed: int) -> None:
        self._root: Position | None = None
        self._played: Move | None = None
        for index, tree in enumerate(self._trees):
            tree.rng[:] = stream(combine(seed, index))

    def release(self) -> None:
        """Free the trees, for new ones whose pages have not been touched."""
        self._root = self._played = None
        self._trees = [tree._replace(nodes=aligned(tree.nodes.shape, self.node)) for tree in self._trees]

    def spawn(self) -> "Mcts":
        return Mcts(self._game, self._settings)

    def choose(self, position: Position) -> Move:
        moves = choices(position, self._game)
        if len(moves) == 1:
            return moves[0]
        self._played = position._move_of(self._pick(self._search(position, False), position.turn).move)
        return self._played

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each move's average score over its simulations, or its exact one where that is proven."""
        choices(position, self._game)
        ranked = sorted(self._search(position, True), key=partial(self._rank, position.turn), reverse=True)
        self._proofs.note(position, {position._move_of(one.move): one.mean for one in ranked if one.proof})
        return [MoveValue(position._move_of(node.move), node.mean) for node in ranked]

    def proof(self, position: Position, move: Move) -> Proof | None:
        return self._proofs.noted(position, move)

    def line(self, position: Position, move: Move) -> list[Move]:
        """The play that the last analysis expects after a move, as far as it has looked."""
        nodes, line = self._trees[0].nodes, [position.move(move)]
        known = _children(nodes, nodes[0]["first"], nodes[0]["children"]) if position == self._root else []
        children = [node for node in known if node.move == line[0]._code]
        while children and len(line) < LINE_PLIES:
            position = position.play(line[-1])
            below = _children(nodes, children[0].first, children[0].children)
            if position.turn == CHANCE or not below or not (children[0].proof or children[0].visits >= _LINE_VISITS):
                break
            children = [self._pick(below, position.turn)]
            line.append(position._move_of(children[0].move))
        return line

    def _rank(self, seat: int, node: Node) -> tuple[float, float, int]:
        """By value. A win comes as soon, and a loss as late, as can be."""
        plies = node.proof or UNLIMITED
        return node.mean, -plies if node.mean >= self._rules._ranges[seat, 1] else plies, node.visits

    def _preference(self, node: Node) -> tuple[int, float]:
        """Ranks the moves that are not proven."""
        return node.visits, node.mean

    def _pick(self, children: list[Node], seat: int) -> Node:
        candidates = [node for node in children if node.proof]
        if unproven := [node for node in children if not node.proof]:
            candidates.append(max(unproven, key=self._preference))
        return max(candidates, key=partial(self._rank, seat))

    def _search(self, position: Position, thorough: bool) -> list[Node]:
        """The root's moves, with all threads' simulations added up."""
        self._prepare(position._state, thorough)
        deadline, sims, threads = self._limits.deadline(), self._limits.sims or UNLIMITED, len(self._trees)
        earlier = (self._root._state, self._played._code) if self._root and self._played and self._reuses else None
        self._root = self._played = None
        budgets = [Budget(deadline, (sims + index) // threads) for index in range(threads)]
        grow = partial(self._grow, position, None if thorough else earlier, thorough)
        self.simulations = sum(run_together([partial(grow, *pair) for pair in enumerate(budgets)]))
        self._root = position
        found: dict[int, Node] = {}
        for tree in self._trees:
            for node in _children(tree.nodes, tree.nodes[0]["first"], tree.nodes[0]["children"]):
                found[node.move] = _merged(found[node.move], node) if node.move in found else node
        return list(found.values())

    def _grow(
        self, position: Position, earlier: tuple[State, int] | None, thorough: bool, index: int, budget: Budget
    ) -> int:
        tree = self._trees[index]
        if not (earlier and self._reuse(tree, *earlier, position._state)):
            clear(self._rules, tree)
        most = 1 if is_uncompiled() else UNLIMITED  # Before its speed is known.
        total, size = 0, max(self._least(len(position.moves()), thorough), min(budget.take(), most))
        while size:
            done = self._simulate(tree, position._state, size, *self._arguments[index], thorough)
            budget.spend(done)
            total += done
            size = budget.take() if done == size and (thorough or not self._is_decided(tree, total, budget)) else 0
        return total

    def _is_decided(self, tree: Tree, done: int, budget: Budget) -> bool:
        """Whether the rest of the time would not change the choice."""
        return False


def _children(nodes: NDArray[Any], first: int, count: int) -> list[Node]:
    return list(map(Node._make, nodes[first : first + count][list(Node._fields)].tolist())) if count else []


def _merged(one: Node, other: Node) -> Node:
    visits = one.visits + other.visits
    if one.proof or other.proof or not visits:
        return one if one.proof else other
    return one._replace(visits=visits, mean=(one.mean * one.visits + other.mean * other.visits) / visits)
