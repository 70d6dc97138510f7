"""Connect Four's profile."""

from sparring.arena.outside.bridge import Bridge
from sparring.games.connect_four.rules import ConnectFour
from sparring.games.lines import LinesProfile
from sparring.games.profile import Blurb
from sparring.util.language import mark


class ConnectFourProfile(LinesProfile[ConnectFour]):
    rules_class, featured, style, gravity, length = ConnectFour, 1, "rack", True, 4
    shipped = {"connect-four": {}}
    learners = {"patterns": "sparring.games.connect_four.engine:PATTERNS"}
    in_openspiel = "connect-four"
    coaching = "sparring.games.connect_four.tactics:ConnectFourTactics"
    blurb = Blurb(
        mark("Connect Four"),
        mark("Drop discs and get four in a row."),
        (
            mark("Take turns to drop a disc into a column. It falls to the lowest free cell."),
            mark("Four of yours in a row win: across, up or diagonally. A full board is a draw."),
        ),
    )

    def openspiel(self) -> Bridge:
        return Bridge("connect_four", lambda _, action: str(action + 1))
