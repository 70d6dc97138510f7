"""One visit to a real table: the game that it starts or goes on with, and the record that it leaves."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sparring.arena.bench import Played
from sparring.catalog.agents import HUMAN
from sparring.catalog.games import in_full
from sparring.catalog.replays import recording
from sparring.core.errors import SettingError
from sparring.core.home import data_folder
from sparring.core.language import tr
from sparring.core.position import Position
from sparring.core.randomness import seed_or_new
from sparring.formats import outputs
from sparring.formats.pdn import tags as tagging
from sparring.formats.pdn.games import PdnGame
from sparring.formats.pdn.reading import SUFFIX
from sparring.formats.pdn.writing import appending, text_of
from sparring.games.draughts.rules import Draughts
from sparring.table.history import History, Record, Seat, Setting
from sparring.table.keeping import OWNER
from sparring.table.sitting import Sitting
from sparring.table.status import overruling

PLACE = "table"
_SEARCHED = 1000  # The latest games, for one to go on with.


class Visit(NamedTuple):
    sitting: Sitting
    names: list[str]
    file: Path | None
    id: str


def as_pdn(sitting: Sitting, setting: Setting) -> PdnGame:
    rules, scores = sitting.start.game._rules, sitting.scores
    tags = {"Event": "Sparring", "Date": time.strftime("%Y.%m.%d", time.localtime(setting.began))}
    for at, seat in enumerate(setting.seats):
        tags[rules.seat_name(at)] = seat.name or ("?" if seat.agent in (HUMAN, "guest") else seat.agent)
    return PdnGame.of(sitting.start, sitting.moves, tags | ({"Result": tagging.result_of(scores)} if scores else {}))


@contextlib.contextmanager
def visiting(
    start: Position, names: Sequence[str] | None, seed: int | None, file: Path | None, *, resume: bool
) -> Iterator[Visit]:
    """Without `names`, a resumed game keeps its seats. Two people's game of draughts is always written as PDN."""
    game = start.game
    with contextlib.closing(History()) as history, contextlib.ExitStack() as stack:
        if resume:
            record = _unfinished(history, in_full(game))
            start = game.start() if record.setting.start is None else game.parse(record.setting.start)
        else:
            text = None if start == game.start() else str(start)
            setting = Setting(in_full(game), [*map(Seat, names or ())], seed_or_new(seed), text, place=PLACE)
            record = history.open(setting, OWNER)
        sitting = Sitting(start, [], record.setting.seed, history.journal(record))
        stack.callback(lambda: None if sitting.steps or sitting.verdict else history.delete(record.id))
        sitting.restore((ply[:2] for ply in history.plies(record.id)), record.result)
        seated = list(names or (seat.agent for seat in record.setting.seats))
        if file is None and isinstance(game._rules, Draughts) and set(seated) == {HUMAN}:
            day = time.strftime("%Y-%m-%d", time.localtime(record.setting.began))
            (file := data_folder() / "games" / f"{day}-{record.id}{SUFFIX}").parent.mkdir(exist_ok=True)
        if file:
            stack.enter_context(_recorded(file, sitting, record.setting, seated))
        yield Visit(sitting, seated, file, record.id)


def _unfinished(history: History, game: str) -> Record:
    for record in history.latest(OWNER, _SEARCHED):
        if not record.result.final and record.plies and (record.setting.game, record.setting.place) == (game, PLACE):
            return record
    raise SettingError(tr("There is no unfinished game with these rules. Leave out --resume to start one."))


@contextlib.contextmanager
def _recorded(file: Path, sitting: Sitting, setting: Setting, names: list[str]) -> Iterator[None]:
    """In PDN, a game that was resumed replaces its earlier part, if that is still the last in the file."""
    if file.suffix.lower() != SUFFIX:
        with recording(file, sitting.start.game, from_opening=sitting.start == sitting.start.game.start()) as keep:
            try:
                yield
            finally:
                if keep and sitting.steps:
                    keep(Played(names, sitting.start, sitting.moves, sitting.scores, overruling(sitting)))
        return
    tagging.check_game(sitting.start.game)
    earlier = text_of(as_pdn(sitting, setting)).encode() if sitting.steps else None
    with appending(file) as write:
        try:
            yield
        finally:
            if earlier and file.exists() and (held := file.read_bytes()).endswith(earlier):
                whole = held.removesuffix(earlier) + text_of(as_pdn(sitting, setting)).encode()
                outputs.write(file, outputs.Kind.PDN, whole)
            elif sitting.steps:
                write(as_pdn(sitting, setting))
