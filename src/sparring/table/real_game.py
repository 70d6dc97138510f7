"""A game at a real table: how it is started or resumed, and the record that it leaves."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sparring.catalog.agents import HUMAN
from sparring.catalog.games import in_full
from sparring.core.position import Position
from sparring.core.random import seed_or_new
from sparring.formats import outputs
from sparring.formats.game_files import Played, Scoresheets
from sparring.games.registry import profile_of, scoresheets
from sparring.runs.recording import recording
from sparring.table.autosave import OWNER
from sparring.table.history import History, Seat, Setup, StoredSitting
from sparring.table.sitting import Sitting
from sparring.table.status import as_played
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.paths import data_folder

PLACE = "table"
_SEARCHED = 1000  # The latest games, for one to go on with.


class RealGame(NamedTuple):
    sitting: Sitting
    names: list[str]
    file: Path | None
    id: str


def player_names(setup: Setup) -> list[str]:
    return [seat.name or ("?" if seat.agent in (HUMAN, "guest") else seat.agent) for seat in setup.seats]


def scoresheet(form: Scoresheets, sitting: Sitting, setup: Setup) -> str:
    return form.text_of_table(
        Played(player_names(setup), sitting.start, sitting.moves, sitting.scores, None), setup.began
    )


@contextlib.contextmanager
def real_game(
    start: Position, names: Sequence[str] | None, seed: int | None, file: Path | None, *, resume: bool
) -> Iterator[RealGame]:
    """Without `names`, a resumed game keeps its seats. Two people's game is always written, if it has a scoresheet."""
    game = start.game
    with contextlib.closing(History()) as history, contextlib.ExitStack() as stack:
        if resume:
            record = _unfinished(history, in_full(game))
            start = record.setup.position(game)
        else:
            record = history.open(Setup.of(start, [*map(Seat, names or ())], seed_or_new(seed), place=PLACE), OWNER)
        sitting = Sitting(start, [], record.setup.seed, history.journal(record))
        stack.callback(lambda: None if sitting.steps or sitting.result.verdict else history.delete(record.id))
        sitting.restore((ply[:2] for ply in history.plies(record.id)), record.result)
        seated = list(names or (seat.agent for seat in record.setup.seats))
        if file is None and set(seated) == {HUMAN} and (form := profile_of(game).scoresheets):
            day = time.strftime("%Y-%m-%d", time.localtime(record.setup.began))
            (file := data_folder() / "games" / f"{day}-{record.id}{form.suffix}").parent.mkdir(exist_ok=True)
        if file:
            stack.enter_context(_recorded(file, sitting, record.setup, seated))
        yield RealGame(sitting, seated, file, record.id)


def _unfinished(history: History, game: str) -> StoredSitting:
    for record in history.latest(OWNER, _SEARCHED):
        if not record.result.final and record.plies and (record.setup.game, record.setup.place) == (game, PLACE):
            return record
    raise SettingError(tr("There is no unfinished game with these rules. Leave out --resume to start one."))


@contextlib.contextmanager
def _recorded(file: Path, sitting: Sitting, setup: Setup, names: list[str]) -> Iterator[None]:
    """On a scoresheet, a game that was resumed replaces its earlier part, if that is still the last in the file."""
    if not (form := scoresheets().get(file.suffix.lower())):
        with recording(file, sitting.start.game, from_opening=sitting.start == sitting.start.game.start()) as keep:
            try:
                yield
            finally:
                if keep and sitting.steps:
                    keep(as_played(sitting, names))
        return
    form.check(sitting.start.game)
    earlier = scoresheet(form, sitting, setup).encode() if sitting.steps else None
    with outputs.appending(file, form.kind, form.gap) as write:
        try:
            yield
        finally:
            if earlier and file.exists() and (held := file.read_bytes()).endswith(earlier):
                whole = held.removesuffix(earlier) + scoresheet(form, sitting, setup).encode()
                outputs.write(file, form.kind, whole)
            elif sitting.steps:
                write(scoresheet(form, sitting, setup))
