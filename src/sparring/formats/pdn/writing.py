"""Writes games as PDN 3.0."""

import contextlib
import hashlib
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from sparring.core.errors import SettingError, SparringError
from sparring.core.language import tr
from sparring.core.position import Move, Position
from sparring.formats import outputs
from sparring.formats.atomic import back_up
from sparring.formats.pdn import tags as tagging
from sparring.formats.pdn.games import Note, PdnGame, PdnMove
from sparring.games.draughts.moves import origin_of, target_of
from sparring.games.draughts.notation import names_in, routes, victims_of
from sparring.games.draughts.squares import NAMES, NUMBERS
from sparring.games.draughts.state import board_in

_WIDTH = 79
_GLUE = "\0"  # A space that a line is not broken at.


def write_games(path: Path, games: Iterable[PdnGame], *, backup: bool = False) -> Path | None:
    """The file is replaced only once the new one is whole, so `games` may be read from it.

    With `backup`, a file that was there and differs is kept under another name, which is returned.
    """
    digest, spare = hashlib.sha256(), None
    with outputs.replacing(path, outputs.Kind.PDN) as file:
        for game in games:
            digest.update(data := text_of(game).encode(errors="replace"))
            file.write(data)
        if backup and path.exists() and path.stat().st_size and _digest_of(path) != digest.digest():
            spare = back_up(path)
    return spare


def _digest_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@contextlib.contextmanager
def appending(path: Path) -> Iterator[Callable[[PdnGame], None]]:
    """Gives a function that adds a game to the file at once. An existing file must be PDN, and is kept."""
    with outputs.appending(path, outputs.Kind.PDN, gap=2) as write:
        yield lambda game: write(text_of(game))


def text_of(game: PdnGame) -> str:
    """Moves that are not legal stay as they were written. So does a game whose rules are in doubt."""
    tags = tagging.for_writing(game.tags, game.start) if game.start and not game.doubt else game.tags
    if odd := [name for name in tags if not re.fullmatch(r"[^\W\d]\w*", name)]:
        raise SettingError(
            tr("{name!r} cannot be the name of a tag. Use letters, digits and _, with a letter first.", name=odd[0])
        )
    header = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    words = " ".join([*_Writer(game).line([*game.notes, *game.moves], game.start, 0), "*"])
    body = textwrap.fill(words, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return f"{header}\n{body.replace(_GLUE, ' ')}\n\n"


def _escaped(value: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", " ".join(str(value).splitlines()))


def _notation_of(position: Position, move: Move, *, numeric: bool) -> str:
    """A move by its start and end, or by its whole route if another has the same."""
    variant, board, code = tagging.check_game(position.game), board_in(position._state), move._code
    ends = [(origin_of(one._code), target_of(one._code)) for one in position.moves()]
    route = next(routes(variant, board, code))
    squares = route if ends.count((route[0], route[-1])) > 1 else (route[0], route[-1])
    sign = "-" if not victims_of(board, code) else ":" if variant.crowns_at_once else "x"
    return sign.join(str(NUMBERS[square]) if numeric else NAMES[square] for square in squares)


class _Writer:
    def __init__(self, game: PdnGame) -> None:
        self._game = game
        self._numeric = bool(game.start and tagging.is_numeric(game.tags, game.start.game))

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
            yield "{" + " ".join(note.translate({ord("{"): "(", ord("}"): ")"}).split()) + "}"
        elif note:
            first = next((item.text for item in note if isinstance(item, PdnMove)), "")
            start = next((start for start in starts if self._step(start[0], first)[1]), starts[0])
            yield f"({' '.join(self.line(note, *start))})"

    def _step(self, position: Position | None, text: str) -> tuple[str, Position | None]:
        written = "".join(text.split())
        with contextlib.suppress(SparringError):
            if position is not None:
                move = (position := tagging.played_on(position)).move(text)
                kept = self._game.doubt and (written[0].isdecimal() or not self._numeric)
                return written if kept else _notation_of(position, move, numeric=self._numeric), position.play(move)
        return written, None
