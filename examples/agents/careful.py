"""An agent of one's own, for any game: win if you can, and otherwise leave the next seat no win.

sparring match connect-four examples/agents/careful.py random
"""

import random

from sparring import Move, Position


def wins(position: Position, move: Move) -> bool:
    after = position.play(move)
    return after.over and after.scores[position.turn] == 1


class Careful:
    """`slips` is a setting: careful.py:slips=0.2 plays one move in five at random."""

    def __init__(self, slips: float = 0.0) -> None:
        self.slips, self.chance = slips, random.Random()

    def reset(self, seed: int) -> None:
        self.chance.seed(seed)

    def spawn(self) -> "Careful":
        return Careful(self.slips)

    def choose(self, position: Position) -> Move:
        moves = self.chance.sample(position.moves(), len(position.moves()))
        if self.chance.random() < self.slips:
            return moves[0]
        winning = (move for move in moves if wins(position, move))
        safe = (move for move in moves if not self.gives_a_win(position, move))
        return next(winning, None) or next(safe, moves[0])

    def gives_a_win(self, position: Position, move: Move) -> bool:
        after = position.play(move)
        rival_is_next = after.turn >= 0 and after.turn != position.turn
        return rival_is_next and any(wins(after, reply) for reply in after.moves())
