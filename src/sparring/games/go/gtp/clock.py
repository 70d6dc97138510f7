"""The time of one colour, as GTP gives it: a main time, and then periods for so many stones (Canadian byo-yomi)."""

import math
from dataclasses import dataclass

_USABLE, _RESERVE, _SHORTEST = 0.95, 0.02, 0.005  # The rest is for the delays of the line.
_FEWEST_MOVES = 15  # That the main time must still last for.


@dataclass
class Clock:
    """`stones_left` is 0 while `left` is main time. A `period` with no `stones` is no limit."""

    left: float = 0.0
    period: float = 1.0
    stones: int = 0
    stones_left: int = 0

    def allowance(self, empty_cells: int) -> float:
        if self.stones_left:
            share = self.left / self.stones_left
        elif self.period and not self.stones:
            return math.inf
        else:
            share = self.left / max(empty_cells / 2.5, _FEWEST_MOVES) + self.period / max(self.stones, 1)
        return max(_USABLE * share - min(_RESERVE, share / 10), _SHORTEST)

    def spend(self, seconds: float) -> None:
        """For a controller that does not send `time_left`."""
        self.left -= seconds
        if self.stones_left == 1:
            self.left, self.stones_left = self.period, self.stones
        elif self.stones_left:
            self.stones_left -= 1
        elif self.left <= 0 and self.stones:
            self.left, self.stones_left = self.left + self.period, self.stones
            self.spend(0)
