"""Positions near the end of a game, and a person for a sitting's seat."""

from sparring.catalog.agents import HUMAN
from sparring.core.agent import Entrant

# Black wins by 28 to 22.5 once b5 and g3 are taken off. With them on the board, White wins by 9.5 to 8.
GO, WITH_DEAD_STONES = "go:size=7,komi=1.5", "...bw../...bw../.w.bw../...bw../...bw.b/...bw../...bw..:b"
# O is to move, and X threatens to win on both sides.
THREE, X_IS_WINNING = "four-in-a-row:rows=4,cols=5,k=3", "..x../.xx../o..../..oyy"


class Scripted:
    """Plays the moves that it is given, and raises the exceptions."""

    def __init__(self, *script):
        self._script = iter(script)

    def choose(self, position):
        if isinstance(step := next(self._script), str):
            return position.move(step)
        raise step


def person(*script):
    return Entrant(HUMAN, Scripted(*script))
