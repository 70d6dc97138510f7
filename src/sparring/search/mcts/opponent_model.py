"""A Bayesian opponent model. It notices careless seats, so that an agent does not count on their blocks.

Each move that it sees is evidence. A careful seat mostly plays one of the moves that the network ranks high, and a
careless one plays any.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Move, Position
from sparring.core.rules import Moves, Rules, State, list_moves, new_moves
from sparring.evaluation.ntuple import Network, Scratch, evaluate_moves, new_scratch
from sparring.jit.kernels import compiled
from sparring.jit.simd import Lanes

_PRIOR_ODDS = 0.05  # That a seat is careless, before it has moved.
_LONGEST_ODDS = 10.0
_SKILL = 5.0  # A careful seat is e to this power likelier to play the best move than the worst.
_SLIPS = 0.1  # How often it plays any.


class OpponentModel:
    def __init__(self, game: Game, network: Network) -> None:
        rules = game.rules
        self._game, self._network, self._scratch = game, network, new_scratch(rules, network)
        self._moves = new_moves(rules)[0]
        self._kernel = compiled(evaluate, rules, Lanes(network.weights.shape[2]), purpose=f"learned values for {game}")
        self.reset()

    def prepare(self) -> None:
        self._kernel.prepare(self._network, self._scratch, self._game.start()._state, 0, self._moves)

    def reset(self) -> None:
        self._odds = np.full(self._game.seats, _PRIOR_ODDS)

    def observe(self, position: Position, move: Move) -> None:
        if position.turn < 0 or position.game != self._game:
            return
        values = self._values(position, 0)
        ranks = (values[:, None] < values).mean(axis=1)
        policy, played = np.exp(-_SKILL * ranks), position.moves().index(position.move(move))
        likelihood = _SLIPS + (1 - _SLIPS) * policy[played] / policy.mean()
        self._odds[position.turn] = min(self._odds[position.turn] / likelihood, _LONGEST_ODDS)

    def biases(self, position: Position) -> dict[int, float]:
        """By move, what to add to its value: its value beside each careless seat, times that seat's odds."""
        seats = self._game.seats
        found = sum(
            self._odds[(position.turn + world) % seats] * self._values(position, world) for world in range(1, seats)
        )
        return dict(zip(self._moves.tolist(), np.array(found).tolist(), strict=False))

    def _values(self, position: Position, world: int) -> NDArray[np.float64]:
        count = self._kernel(self._network, self._scratch, position._state, world, self._moves)
        return self._scratch.values[:count, position.turn]


def evaluate(
    rules: Rules, lanes: Lanes, network: Network, scratch: Scratch, state: State, world: int, moves: Moves
) -> int:
    count = list_moves(rules, state, moves)
    evaluate_moves(rules, lanes, network, scratch, state, world, moves, count)
    return count
