"""A game tree for teaching: every line to some depth, its minimax values, and what alpha-beta would skip."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from sparring.core.position import Move, Position
from sparring.core.rules import CHANCE
from sparring.core.steps import guess
from sparring.util.errors import SettingError
from sparring.util.settings import require

MAX_NODES = 3000
MAX_DEPTH = 30


@dataclass
class Node:
    """`value` is the maximiser's. `searched` is False if alpha-beta, going from left to right, never comes here."""

    position: Position
    move: Move | None
    children: list["Node"] = field(default_factory=list)
    value: float = 0.0
    searched: bool = False

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def maximiser_of(position: Position) -> int:
    """The seat whose values the tree shows. All others play against it."""
    return max(position.turn, 0)


def game_tree(position: Position, depth: int) -> Node:
    """Every line of up to `depth` moves, chance's included."""
    require("depth", depth, 1, MAX_DEPTH)
    root, maximiser = Node(position, None), maximiser_of(position)
    level, count = [root], 1
    for reached in range(depth):
        count += sum(len(node.position.moves()) for node in level)
        if count > MAX_NODES:
            raise SettingError(
                f"A tree of depth {depth} has over {MAX_NODES:,} positions, too many to draw. "
                f"Give a depth of {max(reached, 1)}, or a later position."
            )
        for node in level:
            node.children = [Node(node.position.play(move), move) for move in node.position.moves()]
        level = [child for node in level for child in node.children]
    _minimax(root, maximiser)
    _alpha_beta(root, maximiser, -math.inf, math.inf)
    return root


def _minimax(node: Node, maximiser: int) -> float:
    position, values = node.position, [_minimax(child, maximiser) for child in node.children]
    if not values:
        node.value = (
            position.scores[maximiser] if position.over else guess(position.game.rules, position._state, maximiser)
        )
    elif position.turn == CHANCE:
        node.value = sum(odds * value for odds, value in zip(position.chances(), values, strict=True))
    else:
        node.value = max(values) if position.turn == maximiser else min(values)
    return node.value


def _alpha_beta(node: Node, maximiser: int, alpha: float, beta: float) -> float:
    node.searched = True
    if not node.children or node.position.turn == CHANCE:
        for child in node.children:
            _alpha_beta(child, maximiser, -math.inf, math.inf)
        return node.value
    maximising = node.position.turn == maximiser
    for child in node.children:
        value = _alpha_beta(child, maximiser, alpha, beta)
        alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return alpha if maximising else beta
