"""Writes games as PDN 3.0."""

import contextlib
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from sparring.core.position import Move, Position
from sparring.games.draughts.naming import Naming
from sparring.games.draughts.notation import names_in, short_route, victims_of
from sparring.games.draughts.pdn import tags as tagging
from sparring.games.draughts.pdn.games import Note, PdnGame, PdnMove
from sparring.games.draughts.state import board_in
from sparring.util.errors import SettingError, SparringError
from sparring.util.language import tr

_WIDTH = 79
_GLUE = "\0"  # A space that a line is not broken at.


def text_of(game: PdnGame) -> str:
    """Moves that are not legal stay as they were written. So does a game whose rules are in doubt."""
    tags = tagging.for_writing(game.tags, game.start) if game.start and not game.doubt else game.tags
    if odd := [name for name in tags if not re.fullmatch(r"[^\W\d]\w*", name)]:
        raise SettingError(
            tr("{name!r} cannot be the name of a tag. Use letters, digits and _, with a letter first.", name=odd[0])
        )
    words = " ".join([*_Writer(game).line([*game.notes, *game.moves], game.start, 0), "*"])
    body = textwrap.fill(words, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return f"{_header(tags)}\n{body.replace(_GLUE, ' ')}\n\n"


def as_read(game: PdnGame) -> str:
    """With no move played or spelt anew, which is many times quicker."""
    return f"{_header(game.tags)}\n{game.first_number}. {_as_read([*game.notes, *game.moves])} *\n"


def _as_read(items: Sequence[PdnMove | Note]) -> str:
    def words(item: PdnMove | Note) -> str:
        if isinstance(item, PdnMove):
            return f"{item.text}{item.mark} {_as_read(item.notes)}" if item.notes else item.text + item.mark
        return (
            f"({_as_read(item)})" if isinstance(item, list) else f"${item}" if isinstance(item, int) else _comment(item)
        )

    return " ".join(map(words, items))


def _header(tags: Mapping[str, str]) -> str:
    return "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())


def _comment(text: str) -> str:
    return "{" + " ".join(text.translate({ord("{"): "(", ord("}"): ")"}).split()) + "}"


def _escaped(value: str) -> str:
    return " ".join(str(value).splitlines()).replace("\\", "\\\\").replace('"', '\\"')


def _notation_of(position: Position, move: Move, naming: Naming) -> str:
    variant, board, code = tagging.check_game(position.game), board_in(position._state), move._code
    sign = "-" if not victims_of(variant, board, code) else ":" if variant.crowns_at_once else "x"
    return sign.join(naming.names[square] for square in short_route(variant, board, code))


class _Writer:
    def __init__(self, game: PdnGame) -> None:
        self._game = game

    def line(self, items: Sequence[PdnMove | Note], position: Position | None, ply: int) -> Iterator[str]:
        """The words of a line that starts at this ply. `position` is None once a move could not be played."""
        numbered = False
        for item in items:
            if not isinstance(item, PdnMove):
                yield from self._note(item, [(position, ply)])
                numbered = False
                continue
            text, reached = self._step(position, item.text)
            number = self._game._number(ply)
            bare = (numbered and number.endswith("...")) or not (reached or names_in(text))
            yield f"{'' if bare else number + _GLUE}{text}{item.mark}"
            for note in item.notes:
                yield from self._note(note, [(position, ply), (reached, ply + 1)])
            position, ply, numbered = reached, ply + 1, not item.notes

    def _note(self, note: Note, starts: list[tuple[Position | None, int]]) -> Iterator[str]:
        """A variation replaces the move before it. Some programs write one that follows on from it instead."""
        if isinstance(note, int):
            yield f"${note}"
        elif isinstance(note, str):
            yield _comment(note)
        elif note:
            first = next((item.text for item in note if isinstance(item, PdnMove)), "")
            start = next((start for start in starts if self._step(start[0], first)[1]), starts[0])
            yield f"({' '.join(self.line(note, *start))})"

    def _step(self, position: Position | None, text: str) -> tuple[str, Position | None]:
        written = "".join(text.split())
        with contextlib.suppress(SparringError):
            if position is not None:
                move = (position := tagging.played_on(position)).move(text)
                naming = tagging.naming_in(self._game.tags, position.game)
                kept = self._game.doubt and (written[0].isdecimal() or not naming.numeric)
                return written if kept else _notation_of(position, move, naming), position.play(move)
        return written, None
