"""The tables that are in use. The others sleep in the history until someone asks for them."""

import contextlib
import dataclasses
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sparring.catalog.agents import HUMAN
from sparring.catalog.games import in_full
from sparring.core.agent import Agent
from sparring.core.errors import SparringError
from sparring.core.language import tr
from sparring.core.position import Game, Position
from sparring.core.randomness import seed_or_new
from sparring.table.history import History, Outdated, Record, Seat, Setting
from sparring.table.hosted import GUEST, HostedTable, OutOfTurn
from sparring.web import limits
from sparring.web.feeds import Feed
from sparring.web.searches import Rationed, Searches
from sparring.web.shelf import Shelf
from sparring.web.visitors import Visitor

BROWSER = "browser"
_SLEEP_SECONDS = 600


@dataclass
class Place:
    """`gone` says that the table was deleted, or must be read from the history again."""

    table: HostedTable
    feed: Feed
    used: float = field(default_factory=time.monotonic)
    gone: bool = False
    rematch: str | None = None
    lookouts: dict[tuple[int, ...], Any] = field(default_factory=dict)  # The camera of each screen's seats.


def seats_of(visitor: Visitor, owner: str, setting: Setting) -> list[int]:
    """The seats that a visitor plays. A game from the terminal can only be looked at."""
    held = [at for at, seat in enumerate(setting.seats) if seat.holder == visitor.id]
    own = [at for at, seat in enumerate(setting.seats) if seat.agent == HUMAN and owner == visitor.owner]
    return (held or own) if setting.place == BROWSER else []


def _may_see(visitor: Visitor, owner: str, setting: Setting) -> bool:
    return visitor.teacher or owner == visitor.id or any(seat.holder == visitor.id for seat in setting.seats)


class Hall:
    def __init__(self, history: History, shelf: Shelf, make_agent: Callable[[str, Game], Agent]) -> None:
        self._history, self._shelf, self._make_agent = history, shelf, make_agent
        self._places: dict[str, Place] = {}
        self._searches = Searches()
        self._opening = threading.Lock()

    def open(
        self, visitor: Visitor, start: Position, seats: Sequence[Seat], clock: Sequence[float] | None, seed: int
    ) -> Place:
        game = start.game
        invited = [Seat(GUEST, one.name, secrets.token_urlsafe(12)) if one.agent == GUEST else one for one in seats]
        setting = Setting(in_full(game), invited, seed, None if start == game.start() else str(start), clock, BROWSER)
        with self._opening:
            self._check_room(visitor)
            if not any(seat.agent in (HUMAN, GUEST) for seat in seats):
                self.check_self_playing()
            self._shelf.admit(game, visitor.teacher)
            return self._seat(self._history.open(setting, visitor.owner), game)

    def rematch(self, place: Place, visitor: Visitor) -> Place:
        """The same players again, each a seat further on. Whoever asks second joins the first one's game."""
        table = place.table
        if not (table.over and seats_of(visitor, table.owner, table.setting)):
            raise OutOfTurn(tr("Only a player of a finished game can ask for a rematch."))
        with self._opening:
            if place.rematch is None:
                self._check_room(visitor)
                seats, turn = table.setting.seats, table.game._rules.seats_alike
                fresh = {"seats": [*seats[turn:], *seats[:turn]], "seed": seed_or_new(None), "began": time.time()}
                place.rematch = self._history.open(dataclasses.replace(table.setting, **fresh), table.owner).id  # type: ignore[arg-type]
        place.feed.changed()
        return self.find(place.rematch, visitor)

    def _check_room(self, visitor: Visitor) -> None:
        since = time.time() - limits.OPEN_SECONDS
        if not visitor.teacher and self._history.unfinished(visitor.owner, since) >= limits.OPEN_GAMES_A_PUPIL:
            text = tr(
                "You have {count} games open. Finish or resign one of them first.", count=limits.OPEN_GAMES_A_PUPIL
            )
            raise limits.too_many(text)
        if self._history.unfinished(None, since) >= limits.OPEN_GAMES:
            raise limits.too_many(tr("{count} games are open. Finish or delete some first.", count=limits.OPEN_GAMES))

    def check_self_playing(self) -> None:
        running = sum(place.table.thinking and not place.table.people for place in self._places.copy().values())
        if running >= limits.SELF_PLAYING:
            raise limits.too_many(
                tr("Agents are playing {count} games among themselves. Pause one, or wait.", count=limits.SELF_PLAYING)
            )

    def find(self, table: str, visitor: Visitor | None) -> Place:
        """Without a visitor, the caller answers for the right to it."""
        if (place := self._places.get(table)) is None:
            record = self._history.find(table)
            if record is None or (visitor and not _may_see(visitor, record.owner, record.setting)):
                raise limits.not_found()
            place = self._seat(record, self._shelf.recorded(record.setting.game))
        if visitor and not _may_see(visitor, place.table.owner, place.table.setting):
            raise limits.not_found()
        place.used = time.monotonic()
        return place

    def _seat(self, record: Record, game: Game) -> Place:
        def make_agent(name: str) -> Agent:
            return Rationed(self._make_agent(name, game), self._searches)

        feed = Feed()
        table = HostedTable(record, game, self._history, make_agent, feed.changed)
        place = self._places.setdefault(record.id, Place(table, feed))
        if record.setting.place != BROWSER:
            table.close()
            self._places.pop(record.id, None)  # The terminal may still be playing it.
        elif place.table is table:
            table.wake()
        return place

    @contextlib.contextmanager
    def changing(self, table: HostedTable) -> Iterator[HostedTable]:
        """If another process has changed the game, it is read afresh for the next request."""
        try:
            yield table
        except Outdated:
            self.forget(table.id)
            raise

    def forget(self, table: str) -> None:
        if place := self._places.pop(table, None):
            place.gone = True
            place.table.close()
            place.feed.changed()

    def delete(self, table: str) -> None:
        if self._history.find(table) is None:
            raise limits.not_found()
        self._history.delete(table)
        self.forget(table)

    def tick(self) -> None:
        """Watch the clocks, and let idle tables sleep."""
        places = sorted(self._places.copy().values(), key=lambda place: -place.used)
        for rank, place in enumerate(places):
            table = place.table
            if table.clock:
                with contextlib.suppress(SparringError):  # The flag falls as soon as the history can be written.
                    table.tick()
            stale = rank >= limits.OPEN_GAMES or time.monotonic() - place.used > _SLEEP_SECONDS
            ticking = table.clock and table.clock.running is not None
            if stale and not (place.feed.watched or table.thinking or ticking):
                self.forget(table.id)

    def close(self) -> None:
        for place in self._places.copy().values():
            place.table.close()
