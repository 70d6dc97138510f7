"""Monte Carlo tree search for any game: UCT (Kocsis and Szepesvari, 2006) with a value for each seat.

Each node keeps the score of the seat that moved into it, so every seat plays for itself (max^n) and nothing
assumes two players or alternating turns. Chance's moves are sampled by their odds.

MCTS-Solver: a node is proven once its mover has a proven win, or all its children are proven (Nijssen and Winands,
2010). It then keeps only its best child, so a simulation follows the proof to the end and reads the exact scores.
"""

import math

from sparring.core.random import below, signed
from sparring.core.rules import CHANCE, OVER, Rules, State, list_moves
from sparring.core.steps import NOT_FOUND, copy_state, draw_by_odds, find_win, guess, mover
from sparring.jit.intrinsics import borrowed, of_length
from sparring.search.limits import UNLIMITED
from sparring.search.mcts.tree import MAX_PATH, Tree, attach, set_child


def simulate(
    rules: Rules, tree: Tree, root: State, sims: int, depth: int, exploration: float, guided: bool, thorough: bool
) -> int:
    """Run up to `sims` simulations, each cut off after `depth` decisions, and return how many were needed.

    It stops once the best move is proven or, if `thorough`, once every move is.
    """
    tree, root = borrowed(tree), borrowed(root)
    state, nodes = of_length(tree.states[0], rules._size), tree.nodes
    for done in range(sims):
        copy_state(rules, root, state)
        node = length = 0
        remaining = depth
        seat = mover(rules, state)
        while seat != OVER and length < MAX_PATH and remaining:
            if not (nodes[node]["children"] or expand(rules, tree, node, seat)):
                break
            if seat == CHANCE:
                node = sample_child(rules, tree, node)
            else:
                spread = max(tree.bounds[seat, 1] - tree.bounds[seat, 0], 1e-9)
                node = best_child(tree, node, exploration * spread * math.sqrt(math.log(nodes[node]["visits"] + 1)))
            if node == NOT_FOUND:
                return done
            length += 1
            tree.path[length, 0], tree.path[length, 1] = node, seat
            remaining -= remaining < UNLIMITED and rules.deepens(state)
            rules.play(state, signed(nodes[node]["move"]))
            seat = mover(rules, state)
            if nodes[node]["visits"] == 0:
                break
        tree.path[0, 0] = 0
        backup(rules, tree, length, play_out(rules, tree, remaining, guided))
        if seat == OVER and prove(rules, tree, length) and not thorough:
            return done + 1
    return sims


def expand(rules: Rules, tree: Tree, node: int, seat: int) -> bool:
    """Give a node its children, in random order. A full tree stops growing, and goes on refining what it has."""
    state, moves, first = tree.states[0], tree.moves, tree.used[0]
    if first + rules.max_moves > tree.nodes.size:
        return False
    count = list_moves(rules, state, moves)
    win = find_win(rules, state, seat, moves, count, tree.states[1]) if rules._sudden and seat != CHANCE else NOT_FOUND
    if win != NOT_FOUND and node:
        moves[0], count, win = moves[win], 1, 0
    for index in range(count):
        pick = win if index == 0 and win != NOT_FOUND else index + below(tree.rng, count - index)
        set_child(tree, first + index, moves[pick], 0, 0.0, 0.0)
        moves[pick] = moves[index]
    attach(tree, node, count)
    return True


def best_child(tree: Tree, node: int, scale: float) -> int:
    """An unvisited child, or else the one with the highest upper confidence bound: mean + scale * bonus.

    At the root, a proven move needs no more simulations, so the answer may be `NOT_FOUND`.
    """
    parent = tree.nodes[node]
    first, count = signed(parent["first"]), signed(parent["children"])
    best, highest, scale = NOT_FOUND, -math.inf, max(scale, 1e-18)
    for index in range(first, first + count):
        child = tree.nodes[index]
        if child["visits"] == 0:
            return index
        bound = -math.inf if node == 0 and child["proof"] else child["mean"] + scale * child["bonus"]
        if bound > highest:
            best, highest = index, bound
    settled = best_proven(tree, node) if node and tree.nodes[best]["proof"] else NOT_FOUND
    return best if settled == NOT_FOUND else settled


def best_proven(tree: Tree, node: int) -> int:
    """The best child if all are proven, or else `NOT_FOUND`.

    Of equals it takes the longest game: a seat that has lost puts the end off, and so blocks along with the others.
    """
    best = first = signed(tree.nodes[node]["first"])
    for index in range(first, first + tree.nodes[node]["children"]):
        child, leader = tree.nodes[index], tree.nodes[best]
        if not child["proof"]:
            return NOT_FOUND
        if child["mean"] > leader["mean"] or (child["mean"] == leader["mean"] and child["proof"] > leader["proof"]):
            best = index
    return best


def sample_child(rules: Rules, tree: Tree, node: int) -> int:
    first, count = signed(tree.nodes[node]["first"]), signed(tree.nodes[node]["children"])
    for index in range(count):
        tree.moves[index] = tree.nodes[first + index]["move"]
    return first + draw_by_odds(rules, tree.states[0], tree.moves, count, tree.rng)


def play_out(rules: Rules, tree: Tree, remaining: int, guided: bool) -> bool:
    """Play at random for up to `remaining` decisions. Returns whether the game has ended."""
    state, moves, rng = of_length(tree.states[0], rules._size), tree.moves, tree.rng
    for _ in range(rules.max_plies + 1):
        seat = rules.turn(state)
        if seat == OVER or not remaining:
            return bool(seat == OVER)
        remaining -= remaining < UNLIMITED and rules.deepens(state)
        if seat == CHANCE:
            move = signed(moves[draw_by_odds(rules, state, moves, list_moves(rules, state, moves), rng)])
        elif rules._has_guide and guided:
            move = rules._guided_move(state, moves, rng)
        else:
            move = rules._random_move(state, moves, rng)
        rules.play(state, move)
    return False


def backup(rules: Rules, tree: Tree, length: int, ended: bool) -> None:
    state = tree.states[0]
    for step in range(length + 1):
        tree.nodes[tree.path[step, 0]]["visits"] += 1
    for seat in range(rules.seats):
        score = float(rules.score(state, seat)) if ended else guess(rules, state, seat)
        tree.bounds[seat, 0], tree.bounds[seat, 1] = min(tree.bounds[seat, 0], score), max(tree.bounds[seat, 1], score)
        for step in range(1, length + 1):
            node = tree.nodes[tree.path[step, 0]]
            if tree.path[step, 1] == seat and not node["proof"]:
                node["mean"] += (score - node["mean"]) / node["visits"]
                node["bonus"] = 1 / math.sqrt(node["visits"])


def prove(rules: Rules, tree: Tree, length: int) -> bool:
    """Mark what a path that reached the end of the game has proven. Returns whether that is a win at the root."""
    for step in range(length, 0, -1):
        index, seat = tree.path[step, 0], signed(tree.path[step, 1])
        node, parent = tree.nodes[index], tree.nodes[tree.path[step - 1, 0]]
        if seat == CHANCE:
            return False
        node["mean"], node["bonus"], node["proof"] = rules.score(tree.states[0], seat), 0, 1 + length - step
        wins = bool(node["mean"] >= rules._ranges[seat, 1])
        if step == 1:
            return wins
        if not wins and best_proven(tree, tree.path[step - 1, 0]) != index:
            return False
        parent["first"], parent["children"] = index, 1
    return False
