"""Notices opponents that play carelessly, so that an agent does not count on their blocks.

Each move that it sees is evidence. A careful seat mostly plays one of the moves that the network ranks high, and a
careless one plays any.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import compiled
from sparring.core.lanes import Lanes
from sparring.core.position import Game, Move, Position
from sparring.core.rules import Moves, Rules, State
from sparring.core.steps import list_moves, new_moves, new_states
from sparring.search.valued.network import Network, Pad, new_pad, rate_moves

_FIRST_ODDS = 0.05  # That a seat is careless, before it has moved.
_LONGEST_ODDS = 10.0
_TASTE = 5.0  # A careful seat is e to this power likelier to play the best move than the worst.
_SLIPS = 0.1  # How often it plays any.


class Suspicion:
    def __init__(self, game: Game, network: Network) -> None:
        rules = game._rules
        self._game, self._network, self._pad = game, network, new_pad(rules, network)
        self._moves, self._after = new_moves(rules)[0], new_states(rules, 1)[0]
        self._rate = compiled(rate, rules, Lanes(network.weights.shape[2]), purpose=f"learned values for {game}")
        self.forget()

    def forget(self) -> None:
        self._odds = np.full(self._game.seats, _FIRST_ODDS)

    def observe(self, position: Position, move: Move) -> None:
        if position.turn < 0 or position.game != self._game:
            return
        values = self._values(position, 0)
        ranks = (values[:, None] < values).mean(axis=1)
        liking, played = np.exp(-_TASTE * ranks), position.moves().index(position.move(move))
        likelihood = _SLIPS + (1 - _SLIPS) * liking[played] / liking.mean()
        self._odds[position.turn] = min(self._odds[position.turn] / likelihood, _LONGEST_ODDS)

    def leanings(self, position: Position) -> dict[int, float]:
        """By move, what to add to its value: its value beside each careless seat, times that seat's odds."""
        seats = self._game.seats
        found = sum(
            self._odds[(position.turn + world) % seats] * self._values(position, world) for world in range(1, seats)
        )
        return dict(zip(self._moves.tolist(), np.array(found).tolist(), strict=False))

    def _values(self, position: Position, world: int) -> NDArray[np.float64]:
        count = self._rate(self._network, self._pad, position._state, world, self._moves, self._after)
        return self._pad.values[:count, position.turn]


def rate(
    rules: Rules, lanes: Lanes, network: Network, pad: Pad, state: State, world: int, moves: Moves, after: State
) -> int:
    count = list_moves(rules, state, moves)
    rate_moves(rules, lanes, network, pad, state, world, moves, count, after)
    return count
