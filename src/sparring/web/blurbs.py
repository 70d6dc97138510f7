"""What the gallery says about each game."""

import inspect
from typing import NamedTuple

from sparring.catalog.games import GAMES
from sparring.core.language import mark, tr
from sparring.core.position import Game


class Blurb(NamedTuple):
    title: str
    about: str
    rules: tuple[str, ...]


_EVIL = mark(
    "With an evil, a second player chooses where each new tile goes. A blind one does not know which tile it is; a "
    "sighted one does."
)
_SLIDE = mark(
    "Slide all the tiles up, down, left or right. After each slide a new tile appears. The game ends when nothing "
    "can slide."
)
_BLURBS = {
    "connect-four": Blurb(
        mark("Connect Four"),
        mark("Drop discs and get four in a row."),
        (
            mark("Take turns to drop a disc into a column. It falls to the lowest free cell."),
            mark("Four of yours in a row win: across, up or diagonally. A full board is a draw."),
        ),
    ),
    "draughts": Blurb(
        mark("Draughts"),
        mark("Russian, English and three more variants."),
        (
            mark(
                "A man steps one square diagonally forward, and captures by jumping over a piece. On the far row it "
                "becomes a king."
            ),
            mark("Capturing is compulsory, and a capture goes on while it can. Whoever has no move loses."),
            mark(
                "In Russian, Brazilian and pool draughts men also capture backwards, and kings fly along whole "
                "diagonals. In Brazilian you must take the most pieces. In English, kings step one square."
            ),
            mark(
                "Poddavki is Russian draughts in reverse: get rid of all your pieces. With huffing, a piece that "
                "fails to capture is taken off."
            ),
        ),
    ),
    "2584": Blurb(
        "2584",
        mark("Merge Fibonacci numbers, or be the evil."),
        (
            _SLIDE,
            mark(
                "Neighbours in the row 1, 2, 3, 5, 8, 13 and so on merge into their sum, and so do two ones. You "
                "score each sum."
            ),
            _EVIL,
        ),
    ),
    "2048": Blurb(
        "2048",
        mark("Slide and merge equal tiles."),
        (
            _SLIDE,
            mark("Two equal tiles merge into their sum. You score each sum."),
            _EVIL,
        ),
    ),
    "tic-tac-toe": Blurb(
        mark("Tic-tac-toe"),
        mark("Get three marks in a row."),
        (mark("Take turns to mark a free cell. Three of yours in a row win, and a full board is a draw."),),
    ),
    "othello": Blurb(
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
    ),
    "sticks": Blurb(
        mark("Sticks"),
        mark("Take a stick or two. Get the last one."),
        (
            mark("Take turns to take one or two sticks. Whoever takes the last one wins."),
            mark("The settings change the pile and how many you may take, or make the last stick lose."),
        ),
    ),
    "hexapawn": Blurb(
        mark("Hexapawn"),
        mark("Race three pawns to the far row."),
        (
            mark("A pawn steps straight ahead onto a free square, or captures diagonally ahead."),
            mark("Reach the far row, or leave the other side without a move, to win."),
        ),
    ),
    "four-in-a-row": Blurb(
        mark("Four in a row"),
        mark("For three players, or two, or four."),
        (
            mark("Take turns to mark a free cell. The first with four in a row wins: across, up or diagonally."),
            mark(
                "With three players, watch both of the others. The settings change the board and the length of a "
                "row, or make the marks fall."
            ),
        ),
    ),
    "go": Blurb(
        mark("Go"),
        mark("Surround more of the board."),
        (
            mark("Place a stone on a free point, or pass. A group with no free point next to it is captured."),
            mark("You may not play a suicide or repeat an earlier board."),
            mark(
                "When everyone passes, the dead stones are taken off, and each counts their stones and the points that "
                "they alone surround. White adds the komi."
            ),
        ),
    ),
}


def blurb_of(game: Game) -> Blurb:
    """In the current language. A user's game is described by its docstring."""
    if type(game._rules) in GAMES.values():
        title, about, rules = _BLURBS[game.name]
        return Blurb(tr(title), tr(about), tuple(map(tr, rules)))
    text = inspect.cleandoc(type(game._rules).__doc__ or "")
    paragraphs = tuple(" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph)
    return Blurb(game.name.replace("-", " ").capitalize(), text.partition("\n")[0], paragraphs)
