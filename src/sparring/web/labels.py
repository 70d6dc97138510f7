"""Puts errors in the words that the set-up form has for a game's settings."""

import re

from sparring.core.position import Game
from sparring.games.registry import profile_of
from sparring.util.errors import SettingError
from sparring.util.language import tr


def in_labels(error: SettingError, game: Game) -> SettingError:
    """A game's refusal of its settings, with each called by its label."""

    def labelled(word: re.Match[str]) -> str:
        key, equals = word.groups()
        if key not in game.settings or not (label := profile_of(game).label(key)):
            return word[0]
        return tr("“{label}”", label=label) + (" = " if equals else "")

    # A user's game raises a plain error. Its file and line mean nothing to whoever fills in the form.
    own = error.__cause__
    text = str(own or error) or tr("The game refuses these settings. Choose others.")
    return SettingError(re.sub(r"(\w+)(=?)", labelled, text))
