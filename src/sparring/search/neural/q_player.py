"""Plays by a network that values each action."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue, choices
from sparring.core.kernels import compiled
from sparring.core.position import Game, Move, Position
from sparring.core.rules import Moves, Rules, State
from sparring.core.steps import action_of, list_moves, new_moves
from sparring.search.neural.network import Mind, Net, consider, new_mind


class QNetworkPlayer:
    """Plays the move with the highest value, without search. A value of 1 stands for `unit` points above par."""

    def __init__(self, game: Game, net: Net, unit: float) -> None:
        self._game, self._net, self._unit, self._mind = game, net, unit, new_mind(net)
        self._moves, self._values = new_moves(game._rules)[0], np.zeros(game._rules.max_moves)
        self._rate = compiled(rate, game._rules, purpose=f"the network's player for {game}")

    def spawn(self) -> "QNetworkPlayer":
        return QNetworkPlayer(self._game, self._net, self._unit)

    def choose(self, position: Position) -> Move:
        return position._move_of(int(self._moves[self._rated(position).argmax()]))

    def analyse(self, position: Position) -> list[MoveValue]:
        rules, values = self._game._rules, self._rated(position)
        par = 1 / rules.seats if rules._shares_point else position.scores[position.turn]
        scores = np.clip(par + self._unit * values, *rules._ranges[position.turn])
        order = np.argsort(-values, kind="stable")
        return [MoveValue(position._move_of(int(self._moves[index])), float(scores[index])) for index in order]

    def _rated(self, position: Position) -> NDArray[np.float64]:
        choices(position, self._game)
        count = self._rate(self._net, self._mind, position._state, position.turn, self._moves, self._values)
        return self._values[:count]


def rate(rules: Rules, net: Net, mind: Mind, state: State, seat: int, moves: Moves, out: NDArray[np.float64]) -> int:
    """List the moves with their values, and return how many. The output after the actions is added to them all."""
    count = list_moves(rules, state, moves)
    consider(rules, net, mind, state, seat)
    for index in range(count):
        out[index] = mind.outputs[action_of(rules, state, moves[index])] + mind.outputs[rules.actions]
    return count
