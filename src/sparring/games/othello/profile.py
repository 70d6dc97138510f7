"""Othello's profile."""

from sparring.arena.outside.bridge import Bridge, action_text
from sparring.games.board import BoardProfile
from sparring.games.othello.rules import Othello
from sparring.games.profile import Blurb
from sparring.util.language import mark


class OthelloProfile(BoardProfile[Othello]):
    rules_class, featured = Othello, 5
    shipped = {"othello": {}, "othello-three": {"players": 3}}
    learners = {"patterns": "sparring.games.othello.engine:PATTERNS"}
    formats = ("sparring.games.othello.pgn:PGN",)
    in_openspiel = "othello for two"
    coaching = "sparring.games.othello.tactics:OthelloTactics"
    blurb = Blurb(
        mark("Othello"),
        mark("Trap discs to turn them over."),
        (
            mark(
                "Place a disc so that it traps a straight line of other discs between two of yours. They all become "
                "yours."
            ),
            mark(
                "If you cannot trap any, you pass. With three or four players you then place a disc next to another "
                "instead."
            ),
            mark("Whoever has the most discs at the end wins."),
        ),
    )

    def openspiel(self) -> Bridge | None:
        return Bridge("othello", action_text) if self.game.seats == 2 else None
