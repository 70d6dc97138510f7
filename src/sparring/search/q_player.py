"""Plays by a Q-network, which values each action."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.rules import Moves, Rules, State, list_moves, new_moves
from sparring.core.steps import action_of
from sparring.evaluation.neural import Activations, Net, evaluate, new_activations
from sparring.jit.kernels import compiled


class QNetworkPlayer:
    """Plays the move with the highest value, without search. A value of 1 stands for `unit` points above par."""

    def __init__(self, game: Game, net: Net, unit: float) -> None:
        self._game, self._net, self._unit, self._activations = game, net, unit, new_activations(net)
        self._moves, self._values = new_moves(game.rules)[0], np.zeros(game.rules.max_moves)
        self._kernel = compiled(action_values, game.rules, purpose=f"the network's player for {game}")

    def spawn(self) -> "QNetworkPlayer":
        return QNetworkPlayer(self._game, self._net, self._unit)

    def choose(self, position: Position) -> Move:
        return position._move_of(int(self._moves[self._evaluate(position).argmax()]))

    def analyse(self, position: Position) -> list[MoveValue]:
        rules, values = self._game.rules, self._evaluate(position)
        par = 1 / rules.seats if rules._shares_point else position.scores[position.turn]
        scores = np.clip(par + self._unit * values, *rules._ranges[position.turn])
        order = np.argsort(-values, kind="stable")
        return [MoveValue(position._move_of(int(self._moves[index])), float(scores[index])) for index in order]

    def _evaluate(self, position: Position) -> NDArray[np.float64]:
        choices(position, self._game)
        count = self._kernel(self._net, self._activations, position._state, position.turn, self._moves, self._values)
        return self._values[:count]


def action_values(
    rules: Rules, net: Net, activations: Activations, state: State, seat: int, moves: Moves, out: NDArray[np.float64]
) -> int:
    """List the moves, with their values in `out` (max_moves,), and return how many. The network has a dueling head."""
    count = list_moves(rules, state, moves)
    evaluate(rules, net, activations, state, seat)
    for index in range(count):
        out[index] = activations.outputs[action_of(rules, state, moves[index])] + activations.outputs[rules.actions]
    return count
