"""What the set-up form calls a game's settings, and errors put in those words."""

import re
from collections.abc import Collection

from sparring.core.errors import SettingError
from sparring.core.language import mark, tr

_LABELS = {
    "pile": mark("Sticks in the pile"),
    "take": mark("Most to take"),
    "players": mark("Players"),
    "misere": mark("The last stick loses"),
    "rows": mark("Rows"),
    "cols": mark("Columns"),
    "k": mark("In a row"),
    "gravity": mark("Marks fall down"),
    "size": mark("Board size"),
    "komi": mark("Komi"),
    "evil": mark("The evil"),
    "spawn": mark("New tiles"),
    "variant": mark("Variant"),
    "huffing": mark("Huffing"),
}


def label_of(key: str) -> str:
    """Any other setting of a user's game goes by the name that its author gave it."""
    return tr(_LABELS[key]) if key in _LABELS else key


def in_labels(error: SettingError, keys: Collection[str]) -> SettingError:
    """A game's refusal of its settings, with each of these keys called by its label."""

    def labelled(word: re.Match[str]) -> str:
        key, equals = word.groups()
        if key not in keys or key not in _LABELS:
            return word[0]
        return tr("“{label}”", label=label_of(key)) + (" = " if equals else "")

    # A user's game raises a plain error. Its file and line mean nothing to whoever fills in the form.
    own = error.__cause__
    text = str(own or error) or tr("The game refuses these settings. Choose others.")
    return SettingError(re.sub(r"(\w+)(=?)", labelled, text))
