"""Go as a simulator for RAVE.

A playout is worth its share of the point and, by the weight `greed`, how its margin compares with the usual one. So
the search still plays for points once the game is decided.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import Stream, signed, unsigned
from sparring.core.rules import OVER, Moves
from sparring.games.board import EMPTY
from sparring.games.go.rules import KEY, PASSES, TURN, Go
from sparring.games.go.search import playouts, priors
from sparring.games.go.search.board import Shape, empty_board, find_owners, is_legal, play, put, shape_for
from sparring.games.go.search.playouts import Policy
from sparring.games.go.search.priors import Network, View
from sparring.jit.kernels import compiled
from sparring.jit.simd import Floats, Lanes
from sparring.search.mcts.simulator import Firsts, Setup, Simulator, Values

EMPTY_BOARD, ROOT, CURRENT = range(3)
_MARGIN_MEMORY = 500


class Weights(NamedTuple):
    network: Network
    policy: Policy
    greed: float


class Arrays(NamedTuple):
    weights: Weights
    boards: NDArray[np.void]  # (3,)
    scratch: NDArray[np.void]  # (1,)
    sight: View
    owners: NDArray[np.uint8]  # (outside + 1,): of the last game that was counted.
    komi: Values  # (seats,)
    points: Values  # (seats,): of that game.
    usual: Values  # (seats,): the mean margin of the recent playouts.
    owned: NDArray[np.int32]  # (seats, area): in how many of the root's playouts each seat had each cell.
    playouts: NDArray[np.int64]  # (1,)


class GoSimulator(Simulator):
    shape: Shape
    lanes: Lanes

    expands_after = 4

    def new_arrays(self, rules: Go, weights: Weights) -> Arrays:
        seats = rules.players
        return Arrays(
            weights=weights,
            boards=empty_board(self.shape, rules.grid).repeat(3),
            scratch=playouts.new_scratch(self.shape),
            sight=priors.new_view(self.shape, rules.geometry),
            owners=np.zeros(self.shape.outside + 1, np.uint8),
            komi=np.array([0.0, *[rules.bonus] * (seats - 1)]),
            points=np.zeros(seats),
            usual=np.zeros(seats),
            owned=np.zeros((seats, rules.area), np.int32),
            playouts=np.zeros(1, np.int64),
        )

    def set_root(self, arrays: Arrays, position: Position) -> None:
        rules, state = position.game.rules, position._state
        assert isinstance(rules, Go)
        self.set_up(arrays, rules.board(state).stones[: rules.area], int(state[TURN]), _last_move(rules, state))
        arrays.boards[ROOT]["passes"] = state[PASSES]

    def set_up(self, arrays: Arrays, stones: NDArray[Any], turn: int, recent: list[int]) -> None:
        """Make this the root, and forget the playouts of the last one. A pass in `recent` is the area."""
        compiled(_put_all, self.shape, purpose="the board of Go", allocates=False)(
            arrays.boards, stones.astype(np.int64)
        )
        root = arrays.boards[ROOT]
        root["turn"], root["recent"][: len(recent)] = (
            turn,
            [one if one < stones.size else self.shape.outside for one in recent],
        )
        arrays.owned[:] = arrays.playouts[:] = 0

    def restart(self, rules: Go, arrays: Arrays) -> None:
        arrays.boards[CURRENT] = arrays.boards[ROOT]

    def turn(self, rules: Go, arrays: Arrays) -> int:
        board = arrays.boards[CURRENT]
        return OVER if board["passes"] >= self.shape.players else signed(board["turn"])

    def play(self, rules: Go, arrays: Arrays, move: int) -> None:
        play(self.shape, arrays.boards[CURRENT], move)

    def list_moves(self, rules: Go, arrays: Arrays, out: Moves) -> int:
        board, count = arrays.boards[CURRENT], 0
        for index in range(board["empties"]):
            out[count] = board["empty"][index]
            count += is_legal(board, signed(board["empty"][index]))
        out[count] = board["area"]
        return count + 1

    def action(self, rules: Go, arrays: Arrays, move: int) -> int:
        return move if move < arrays.boards[CURRENT]["area"] else -1

    def rate(self, rules: Go, arrays: Arrays, moves: Moves, count: int, logits: Floats) -> None:
        priors.look(self.shape, arrays.weights.policy, arrays.boards[CURRENT], arrays.scratch[0], arrays.sight)
        for index in range(count):
            priors.list_rows(self.shape, arrays.boards[CURRENT], arrays.sight, signed(moves[index]))
            logits[index] = priors.logit(self.lanes, arrays.weights.network, arrays.sight, signed(moves[index]))

    def final_scores(self, rules: Go, arrays: Arrays, values: Values) -> None:
        count(self.shape, arrays)
        winners = 0
        for seat in range(self.shape.players):
            values[seat] = _margin(self.shape, arrays, seat) >= 0
            winners += _margin(self.shape, arrays, seat) >= 0
        for seat in range(self.shape.players):
            values[seat] /= winners

    def play_out(self, rules: Go, arrays: Arrays, moves: Moves, rng: Stream, firsts: Firsts, values: Values) -> None:
        board, weights = arrays.boards[CURRENT], arrays.weights
        playouts.play_out(self.shape, weights.policy, board, arrays.scratch[0], rng, firsts, weights.policy.boosts, 0.0)
        self.final_scores(rules, arrays, values)
        arrays.playouts[0] += 1
        for seat in range(self.shape.players):
            for cell in range(unsigned(board["area"])):
                arrays.owned[seat, cell] += arrays.owners[cell] == 2 << seat
            margin = _margin(self.shape, arrays, seat)
            arrays.usual[seat] += (margin - arrays.usual[seat]) / min(arrays.playouts[0], _MARGIN_MEMORY)
            gain = margin - arrays.usual[seat]
            values[seat] += weights.greed * (0.5 + 0.5 * gain / (abs(gain) + board["area"] ** 0.5) - values[seat])


def setup_for(rules: Go, weights: Weights) -> Setup:
    """The simulator asks its rules nothing, so one kernel serves every komi and handicap."""
    return Setup(Go(), GoSimulator(shape_for(rules.area, rules.players), Lanes(weights.network.output.size)), weights)


def count(shape: Shape, arrays: Arrays) -> None:
    """Find the `owners` and the `points` of the current board."""
    find_owners(arrays.boards[CURRENT], arrays.owners)
    for seat in range(shape.players):
        cells = 0
        for cell in range(unsigned(arrays.boards[CURRENT]["area"])):
            cells += arrays.owners[cell] == 2 << seat
        arrays.points[seat] = arrays.komi[seat] + cells


def _margin(shape: Shape, arrays: Arrays, seat: int) -> float:
    best = -np.inf
    for other in range(shape.players):
        best = best if other == seat else max(best, arrays.points[other])
    return float(arrays.points[seat] - best)


def _put_all(shape: Shape, boards: NDArray[np.void], stones: NDArray[np.int64]) -> None:
    boards[ROOT] = boards[EMPTY_BOARD]
    for cell in range(stones.size):
        if stones[cell] != EMPTY:
            put(shape, boards[ROOT], cell, signed(stones[cell]))


def _last_move(rules: Go, state: NDArray[np.int64]) -> list[int]:
    """The history has only keys, so it tells the last move only if that captured nothing."""
    history, stones = rules.history(state), rules.board(state).stones[: rules.area]
    keys = rules.grid.keys[np.arange(rules.area), stones]
    found = np.flatnonzero((keys == state[KEY] ^ history[history[0]]) & (stones != EMPTY))
    return [int(found[0])] if history[0] and found.size else []
