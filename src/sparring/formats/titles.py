"""Tells the title of a list of games or positions from a first line with a mistake in it."""

import logging
import re
from pathlib import Path

from sparring.core.position import Game
from sparring.util.errors import PositionError
from sparring.util.language import tr
from sparring.util.text_input import tidy

_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[.,:!]?(?!\S)")


def passes_as_title(line: str, game: Game, path: Path) -> bool:
    """A title has a word in it, and does not begin as a game does. That is a guess, so the user is told."""
    text = tidy(line)
    if not _WORD.search(text) or reads(text, game) or reads(text.split()[0], game):
        return False
    logging.getLogger("sparring").warning(tr("%s: %r is taken for a title."), path, text)
    return True


def reads(text: str, game: Game) -> bool:
    try:
        game.parse(text)
    except PositionError:
        return False
    return True
