"""What RAVE is specialised on: a simulator, which makes moves, rates them and plays games out.

`Simulator` does so by any `Rules`. A game may bring a faster subclass, with policies that it has learned. Its methods
are compiled, except for `new_arrays` and `set_root`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import Stream, signed
from sparring.core.rules import CHANCE, OVER, Moves, Rules, list_moves
from sparring.core.steps import action_of, copy_state, draw_by_odds, guess, mover, new_states
from sparring.jit.constant import Constant
from sparring.jit.simd import Floats

NOBODY = -1
Values = NDArray[np.float64]
Firsts = NDArray[np.int8]  # (actions + 1,): the seat that first took each action. The last stands for none.


class Simulator(Constant):
    """Its `arrays` hold the root, and the position that a simulation has reached."""

    expands_after = 2  # A leaf gets children once it has had so many playouts.

    def new_arrays(self, rules: Any, weights: Any) -> Any:
        return new_states(rules, 2)

    def set_root(self, arrays: Any, position: Position) -> None:
        arrays[0] = position._state

    def restart(self, rules: Any, arrays: Any) -> None:
        copy_state(rules, arrays[0], arrays[1])

    def turn(self, rules: Any, arrays: Any) -> int:
        return mover(rules, arrays[1])

    def play(self, rules: Any, arrays: Any, move: int) -> None:
        rules.play(arrays[1], move)

    def list_moves(self, rules: Any, arrays: Any, out: Moves) -> int:
        """The legal moves. It may add those that only a long history forbids."""
        return list_moves(rules, arrays[1], out)

    def action(self, rules: Any, arrays: Any, move: int) -> int:
        """Its place in `Firsts`, or -1 for a move whose worth later on says nothing of its worth now."""
        return action_of(rules, arrays[1], move)

    def rate(self, rules: Any, arrays: Any, moves: Moves, count: int, logits: Floats) -> None:
        """Write the logit of each move's prior."""
        for index in range(count):
            logits[index] = 0

    def final_scores(self, rules: Any, arrays: Any, values: Values) -> None:
        for seat in range(rules.seats):
            values[seat] = rules.score(arrays[1], seat)

    def play_out(self, rules: Any, arrays: Any, moves: Moves, rng: Stream, firsts: Firsts, values: Values) -> None:
        """Play to the end, filling in the `firsts` that are still `NOBODY`, and write each seat's value."""
        state = arrays[1]
        for _ in range(rules.max_plies + 1):
            seat = mover(rules, state)
            if seat == OVER:
                break
            if seat == CHANCE:
                move = signed(moves[draw_by_odds(rules, state, moves, list_moves(rules, state, moves), rng)])
            else:
                move = rules._guided_move(state, moves, rng)
                action = action_of(rules, state, move)
                firsts[action] = seat if firsts[action] == NOBODY else firsts[action]
            rules.play(state, move)
        for seat in range(rules.seats):
            values[seat] = float(rules.score(state, seat)) if rules.turn(state) == OVER else guess(rules, state, seat)


class Setup(NamedTuple):
    """All that makes RAVE one game's search. The `rules` are those that the simulator is compiled with."""

    rules: Rules
    simulator: Simulator = Simulator()
    weights: Any = None
