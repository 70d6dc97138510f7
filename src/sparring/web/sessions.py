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
from sparring.core.agent import Agent
from sparring.core.position import Game, Position
from sparring.core.random import seed_or_new
from sparring.table.history import History, Outdated, Seat, Setup, StoredSitting
from sparring.table.hosted import GUEST, PEOPLE, HostedTable, OutOfTurn
from sparring.table.warm_up import answering_at_once
from sparring.util.errors import SparringError
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.feeds import Feed
from sparring.web.games import OfferedGames
from sparring.web.searches import Searches, ThrottledAgent
from sparring.web.visitors import Visitor

BROWSER = "browser"
_SLEEP_SECONDS = 600


@dataclass
class Session:
    """`gone` says that the table was deleted, or must be read from the history again."""

    table: HostedTable
    feed: Feed
    used: float = field(default_factory=time.monotonic)
    gone: bool = False
    rematch: str | None = None
    cameras: dict[tuple[int, ...], Any] = field(default_factory=dict)  # The camera of each screen's seats.


def seats_of(visitor: Visitor, owner: str, setup: Setup) -> list[int]:
    """The seats that a visitor plays. A game from the terminal can only be looked at."""
    held = [at for at, seat in enumerate(setup.seats) if seat.holder == visitor.id]
    own = [at for at, seat in enumerate(setup.seats) if seat.agent == HUMAN and owner == visitor.owner]
    return (held or own) if setup.place == BROWSER else []


def _may_see(visitor: Visitor, owner: str, setup: Setup) -> bool:
    return visitor.teacher or owner == visitor.id or any(seat.holder == visitor.id for seat in setup.seats)


class Sessions:
    def __init__(self, history: History, games: OfferedGames, make_agent: Callable[[str, Game], Agent]) -> None:
        self._history, self._games, self._make_agent = history, games, make_agent
        self._sessions: dict[str, Session] = {}
        self._searches = Searches()
        self._opening = threading.Lock()

    def open(
        self, visitor: Visitor, start: Position, seats: Sequence[Seat], clock: Sequence[float] | None, seed: int | None
    ) -> Session:
        """With a seed the game can be repeated, so its agents never answer before they are compiled."""
        game = start.game
        own = next((at for at, seat in enumerate(seats) if seat.agent == HUMAN and visitor.name), None)
        seats = [
            dataclasses.replace(one, name=visitor.name or "") if at == own else one for at, one in enumerate(seats)
        ]
        invited = [Seat(GUEST, one.name, secrets.token_urlsafe(12)) if one.agent == GUEST else one for one in seats]
        setup = Setup.of(start, invited, seed_or_new(seed), clock=clock, place=BROWSER)
        with self._opening:
            self._check_room(visitor)
            if not any(seat.agent in (HUMAN, GUEST) for seat in seats):
                self.check_self_playing()
            self._games.admit(game, visitor.teacher)
            return self._seat(self._history.open(setup, visitor.owner), game, repeatable=seed is not None)

    def rematch(self, session: Session, visitor: Visitor) -> Session:
        """The same players again, each a seat further on. Whoever asks second joins the first one's game."""
        table = session.table
        if not (table.over and seats_of(visitor, table.owner, table.setup)):
            raise OutOfTurn(tr("Only a player of a finished game can ask for a rematch."))
        with self._opening:
            if session.rematch is None:
                self._check_room(visitor)
                seats, turn = table.setup.seats, table.game.rules.seats_alike
                fresh = {"seats": [*seats[turn:], *seats[:turn]], "seed": seed_or_new(None), "began": time.time()}
                session.rematch = self._history.open(dataclasses.replace(table.setup, **fresh), table.owner).id  # type: ignore[arg-type]
        session.feed.changed()
        return self.find(session.rematch, visitor)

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
        running = sum(session.table.thinking and not session.table.people for session in self._sessions.copy().values())
        if running >= limits.SELF_PLAYING:
            raise limits.too_many(
                tr("Agents are playing {count} games among themselves. Pause one, or wait.", count=limits.SELF_PLAYING)
            )

    def find(self, table: str, visitor: Visitor | None) -> Session:
        """Without a visitor, the caller answers for the right to it."""
        if (session := self._sessions.get(table)) is None:
            record = self._history.find(table)
            if record is None or (visitor and not _may_see(visitor, record.owner, record.setup)):
                raise limits.not_found()
            session = self._seat(record, self._games.recorded(record.setup.game))
        if visitor and not _may_see(visitor, session.table.owner, session.table.setup):
            raise limits.not_found()
        session.used = time.monotonic()
        return session

    def _seat(self, record: StoredSitting, game: Game, *, repeatable: bool = False) -> Session:
        at_once = not repeatable and any(seat.agent in PEOPLE for seat in record.setup.seats)

        def make_agent(name: str) -> Agent:
            agent = self._make_agent(name, game)
            return ThrottledAgent(answering_at_once(agent, name, game) if at_once else agent, self._searches)

        feed = Feed()
        table = HostedTable(record, game, self._history, make_agent, feed.changed)
        session = self._sessions.setdefault(record.id, Session(table, feed))
        if record.setup.place != BROWSER:
            table.close()
            self._sessions.pop(record.id, None)  # The terminal may still be playing it.
        elif session.table is table:
            table.wake()
        return session

    @contextlib.contextmanager
    def changing(self, table: HostedTable) -> Iterator[HostedTable]:
        """If another process has changed the game, it is read afresh for the next request."""
        try:
            yield table
        except Outdated:
            self.forget(table.id)
            raise

    def forget(self, table: str) -> None:
        if session := self._sessions.pop(table, None):
            session.gone = True
            session.table.close()
            session.feed.changed()

    def delete(self, table: str) -> None:
        if self._history.find(table) is None:
            raise limits.not_found()
        self._history.delete(table)
        self.forget(table)

    def tick(self) -> None:
        """Watch the clocks, and let idle tables sleep."""
        by_use = sorted(self._sessions.copy().values(), key=lambda session: -session.used)
        for rank, session in enumerate(by_use):
            table = session.table
            if table.clock:
                with contextlib.suppress(SparringError):  # The flag falls as soon as the history can be written.
                    table.tick()
            stale = rank >= limits.OPEN_GAMES or time.monotonic() - session.used > _SLEEP_SECONDS
            ticking = table.clock and table.clock.running is not None
            if stale and not (session.feed.watched or table.thinking or ticking):
                self.forget(table.id)

    def close(self) -> None:
        for session in self._sessions.copy().values():
            session.table.close()
