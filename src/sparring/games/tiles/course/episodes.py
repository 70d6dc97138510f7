"""The 2584 course's episode records: `slider:placer@startms|actions|winner@endms`, one game a line."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sparring.games.tiles.layout import RANK_STEP
from sparring.util.errors import FileError
from sparring.util.language import tr

_DIGITS, _SLIDES = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", "URDL"
_ACTION = re.compile(r"(?:#([URDL])|([0-9A-F])([1-9A-Z]))(?:\[([0-9]{1,18})\])?(?:\([0-9]{1,18}\))?")


class Episode(NamedTuple):
    """`actions` has each one's number in the arena shell, with its reward."""

    names: list[str]
    actions: list[tuple[int, int]]


def is_other_text(line: str) -> bool:
    """Such as a title or the statistics. What is left of a damaged episode is not."""
    return not re.search(r"[|@]|#[URDL]\S*#[URDL]", line)


def write(names: Sequence[str], actions: Sequence[tuple[int, int]], began: float, ended: float) -> str:
    """The winner is whoever moved last, as in the course."""
    slider, placer = (re.sub(r"[\s:@|{]+", "_", name)[:150] for name in (*names, "chance")[:2])
    text = "".join(
        (f"#{_SLIDES[code]}" if code < RANK_STEP else _DIGITS[code % RANK_STEP] + _DIGITS[code // RANK_STEP])
        + (f"[{reward}]" if reward else "")
        for code, reward in actions
    )
    winner = slider if actions and actions[-1][0] < RANK_STEP else placer
    return f"{slider}:{placer}@{round(1000 * began)}|{text}|{winner}@{round(1000 * ended)}"


def read(line: str) -> Episode:
    parts = line.split("|")
    if len(parts) != 3 or "@" not in parts[0] or not re.search(r"@\s*\d", parts[2]):
        raise FileError(tr("The line is damaged or cut short. Mend or remove it."))
    text, at, actions = "".join(parts[1].split()).upper(), 0, list[tuple[int, int]]()
    while at < len(text):
        if not (found := _ACTION.match(text, at)):
            raise FileError(
                tr(
                    "Action {number}, {text!r}, cannot be read. Mend or remove the line.",
                    number=len(actions) + 1,
                    text=text[at : at + 8],
                )
            )
        code = _SLIDES.index(found[1]) if found[1] else _DIGITS.index(found[3]) * RANK_STEP + _DIGITS.index(found[2])
        actions.append((code, int(found[4] or 0)))
        at = found.end()
    return Episode(parts[0].rpartition("@")[0].strip().split(":", 1), actions)
