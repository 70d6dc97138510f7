"""Reads PDN files, and checks each game under the rules that it names or that the file suggests."""

import re
from collections.abc import Iterator
from itertools import chain

from sparring.core.position import Game
from sparring.games.draughts.pdn import tags as tagging
from sparring.games.draughts.pdn.games import PdnGame
from sparring.games.draughts.pdn.guessing import Guesser
from sparring.games.draughts.pdn.playing import played, refused
from sparring.games.draughts.pdn.syntax import split_games
from sparring.games.draughts.rules import Draughts
from sparring.util.errors import FileError, PositionError
from sparring.util.language import advice, tr
from sparring.util.text_file import TextFile
from sparring.util.text_input import latin

SUFFIX = ".pdn"

_TAG_LINE = re.compile(r'^\s*\[\w+\s+"', re.MULTILINE)
_NUMBERED_MOVE = re.compile(r"(?:\b1 ?[.)]\s*|^ *1 +)(?:[aceg]3? ?-? ?[b-h]4|\d\d? ?[-x] ?\d\d)\b", re.MULTILINE)


def is_pdn(file: TextFile, game: Game | None) -> bool:
    """Whether a file of games is PDN, and not a record or a list of moves a line."""
    head = file.head()
    if head.lstrip().startswith(('{"', "[{", "[\n", "{\n")) and re.search(r'"moves"\s*:', head):
        return False
    numbered = (game is None or isinstance(game.rules, Draughts)) and _NUMBERED_MOVE.search(latin(head))
    return file.path.suffix.lower() == SUFFIX or bool(numbered or _TAG_LINE.search(head))


def read_games(file: TextFile, game: Game | None) -> Iterator[PdnGame]:
    """Each game, under `game`'s rules if they are given. A bad game does not stop the others."""
    if game is not None:
        tagging.check_game(game)
    guesser = guesser_for(file)
    for written in written_games(file):
        found = check(written, game, guesser)
        if found.doubt:
            file.tell(f"{file}: {found.doubt}")
        yield found


def guesser_for(file: TextFile) -> Guesser:
    return Guesser(lambda: written_games(file))


def written_games(file: TextFile) -> Iterator[PdnGame]:
    """The file's games, with their moves not yet played."""
    head, written = next(pieces := file.pieces()), None
    if head.count("\0") > len(head) / 1000 or head.startswith(("%PDF", "{\\rtf", "PK\3\4")):
        raise FileError(tr("{name} is not plain text, so it is not PDN. Unpack it, or save it as text.", name=file))
    for written in split_games(chain([head], pieces)):
        yield written
    if written is None:
        cause = advice(tr("{name} has no games.", name=file), page=tr("There are no games in this."))
        raise FileError(" ".join([cause, tr('PDN has tags such as [White "Name"], then moves: 1. c3-d4 f6-g5')]))


def check(written: PdnGame, game: Game | None, guesser: Guesser) -> PdnGame:
    """The game with its main line played."""
    try:
        named = tagging.named_game(written.tags, game)
    except PositionError as error:
        return refused(written, str(error))
    return played(written, named) if named else guesser.played(written)
