"""A sitting that people drive by requests, while its agents think on a thread of their own."""

import dataclasses
import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection, Sequence

from sparring.catalog.agents import HUMAN
from sparring.core.agent import Agent, Entrant, optionally
from sparring.core.position import Game, Move, Position
from sparring.core.rules import CHANCE
from sparring.search.baselines import First
from sparring.table.clock import Clock
from sparring.table.counting import Counting, counter_of
from sparring.table.history import History, StoredSitting
from sparring.table.offers import Offers, Proposal
from sparring.table.results import Cause, Result, Verdict
from sparring.table.sitting import Players, Sitting, Step
from sparring.util import stopping
from sparring.util.errors import Resignation, SparringError
from sparring.util.language import tr
from sparring.util.threads import start_daemon

GUEST = "guest"
PEOPLE = (HUMAN, GUEST)
USUAL_PACE = 2.0

_log = logging.getLogger("sparring")


class OutOfTurn(SparringError):
    """A request that does not suit the state that a table is in."""


class HostedTable:
    """Hold `lock` to read it. `changed` is called, with the lock held, whenever there is something new to show."""

    def __init__(
        self,
        record: StoredSitting,
        game: Game,
        history: History,
        make_agent: Callable[[str], Agent],
        changed: Callable[[], None],
    ) -> None:
        setup = record.setup
        self.id, self.owner, self.setup, self.game = record.id, record.owner, setup, game
        self.lock = threading.RLock()
        self._seated = [seat for seat, one in enumerate(setup.seats) if one.agent in PEOPLE]
        self.people = [seat for seat in self._seated if seat not in record.result.gone]
        self.clock = Clock(setup.clock[0], setup.clock[1], self.people) if setup.clock else None
        self.offers = Offers()
        self.trouble: str | None = None
        self.pace = USUAL_PACE if record.plies == 0 or self._seated else 0.0
        self._history, self._make_agent, self._changed = history, make_agent, changed
        self._clock_time: float | None = None
        self._players: Players | None = None
        self._worker: threading.Thread | None = None
        self._stop, self._closed = threading.Event(), False
        self.sitting = Sitting(setup.position(game), [], setup.seed, history.journal(record, lambda: self._clock_time))
        plies = history.plies(record.id)
        self.sitting.restore((ply[:2] for ply in plies), record.result)
        self._clock_times = [ply.clock for ply in plies]
        self._restore_clock()

    @property
    def over(self) -> bool:
        return self.sitting.result.final

    @property
    def waiting(self) -> bool:
        """Whether a guest has yet to come."""
        return not self.over and any(seat.agent == GUEST and not seat.holder for seat in self.setup.seats)

    @property
    def thinking(self) -> bool:
        """Whether an agent is to move or a count is to be proposed, and nothing holds that up."""
        idle = self.over or self.trouble or self._closed or not self.pace or self.sitting.counting
        return not idle and self.sitting.position.turn not in self.people

    @property
    def abortable(self) -> bool:
        """Whether this is a game with a guest, in which someone has yet to make a first move."""
        if self.over or all(seat.agent != GUEST for seat in self.setup.seats):
            return False
        return not {step.position.turn for step in self.sitting.steps}.issuperset(self.people)

    def wake(self) -> None:
        """Let the game go on, and try again if an agent has failed."""
        with self.lock:
            self.trouble = None
            self._advance()

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self._stop.set()

    def join(self, invitation: str, person: str, name: str) -> bool:
        """Whether the person has the seat. Whoever has another one already, such as the host, leaves it alone."""
        with self.lock:
            seats = list(self.setup.seats)
            fits = [secrets.compare_digest((seat.invitation or "").encode(), invitation.encode()) for seat in seats]
            if not (invitation and any(fits)):
                raise OutOfTurn(tr("This invitation is not for this game. Ask for the link again."))
            if seats[at := fits.index(True)].holder != person:
                if any(person == (seat.holder or (seat.agent == HUMAN and self.owner)) for seat in seats):
                    return False
                if self.over:
                    raise OutOfTurn(tr("This game is over, so nobody can join it. Ask for a new game."))
                if seats[at].holder:
                    raise OutOfTurn(tr("Someone else has taken this seat. Ask for a new game."))
            if not self.over:
                seats[at] = dataclasses.replace(seats[at], holder=person, name=name or seats[at].name)
                self.setup = self._history.reseat(self.id, self.setup, seats)
                self._advance()
            return True

    def move(self, seats: Collection[int], text: str, ply: int | None) -> None:
        """`ply` is how many moves the person has seen, so that a move meant for an earlier position is refused."""
        with self.lock:
            seats, position = self._playing(seats), self.sitting.position
            self._check_not_counting()
            if ply not in (None, len(self.sitting.steps)):
                raise OutOfTurn(tr("The game has moved on. Look at the board, and move again."))
            if position.turn not in seats:
                raise OutOfTurn(tr("It is not your turn. Wait for the other side."))
            self._make(position, text, "")
            self._advance()

    def resign(self, seats: Collection[int], only: int | None = None) -> None:
        with self.lock:
            self._give_up("resigned", self._actor(self._playing([seat for seat in seats if only in (None, seat)])))

    def abort(self, seats: Collection[int]) -> None:
        """Call the game off, with no result."""
        with self.lock:
            seat = min(self._playing(seats))
            if not self.abortable:
                raise OutOfTurn(tr("Only a game with a guest can be called off, until all have moved. Resign instead."))
            self._conclude(self.sitting.result._replace(verdict=Verdict("aborted", seat)))
            self._changed()

    def propose(self, kind: Proposal, seats: Collection[int]) -> None:
        """Make an offer, or accept one. It takes effect once all the people have agreed."""
        with self.lock:
            seats = self._playing(seats)
            self._check_not_counting()
            proposer = self.offers.proposer(kind)
            back = self.sitting.last_turn(seats if proposer is None else [proposer]) if kind == "undo" else None
            if kind == "undo" and back is None:
                raise OutOfTurn(tr("There is nothing to undo."))
            seat = self._actor(seats) if back is None else self.sitting.steps[back].position.turn
            agreed = self.offers.agree(kind, seat, seats).issuperset(self.people)
            if agreed and back is not None:
                self._go_back(back)
            elif agreed:
                even = (1 / self.game.seats,) * self.game.seats
                self._conclude(self.sitting.result.ended(self.game.rules, even, Verdict("agreed", None)))
            self._advance()

    def decline(self, seats: Collection[int]) -> None:
        with self.lock:
            self.offers.drop(self._playing(seats))
            self._changed()

    def mark(self, seats: Collection[int], cell: int, *, dead: bool) -> None:
        with self.lock:
            self._playing(seats)
            self._counting().mark(cell, dead=dead)
            self._changed()

    def accept_count(self, seats: Collection[int], dead: Collection[int] | None) -> None:
        """`dead` is what the person has seen, so that nobody agrees to a change that was made a moment before."""
        with self.lock:
            seats, counting = self._playing(seats), self._counting()
            if dead is not None and set(dead) != counting.count.dead:
                raise OutOfTurn(tr("The dead stones have been changed. Look at the board, and accept again."))
            counting.agreed.update(seats)
            self._advance()

    def play_on(self, seats: Collection[int]) -> None:
        """Leave the count, and take the passes back. That needs nobody's consent."""
        with self.lock:
            self._playing(seats)
            self._counting()
            if (back := self.sitting.first_pass()) is None:
                raise OutOfTurn(tr("The game has reached its last move. Accept the count, or resign."))
            self._go_back(back)
            self._advance()

    def set_pace(self, pace: float) -> None:
        """Moves a second where no person plays, or 0 to pause."""
        with self.lock:
            if self.people:
                raise OutOfTurn(tr("Only a game between agents has a pace."))
            self.pace = pace
            self._stop.set()
            self._advance()

    def tick(self) -> None:
        """See whether a flag has fallen."""
        with self.lock:
            if self.clock and (seat := self.clock.running) is not None and not self.clock.left(seat):
                self._give_up("time", seat)

    def _playing(self, seats: Collection[int]) -> list[int]:
        """Those of a visitor's seats that can still act, of which there must be one."""
        self.tick()
        if self.over:
            raise OutOfTurn(tr("The game is over. Start a new one."))
        if not seats:
            raise OutOfTurn(tr("You have no seat in this game, so you can only watch."))
        if not (playing := [seat for seat in seats if seat in self.people]):
            raise OutOfTurn(tr("You have left this game, so you can only watch."))
        return playing

    def _counting(self) -> Counting:
        if self.sitting.counting is None:
            raise OutOfTurn(tr("The game is not being counted. That comes when all have passed."))
        return self.sitting.counting

    def _check_not_counting(self) -> None:
        if self.sitting.position.over:
            raise OutOfTurn(tr("All have passed. Accept the count, or choose to play on."))

    def _actor(self, seats: Collection[int]) -> int:
        return self.sitting.position.turn if self.sitting.position.turn in seats else min(seats)

    def _give_up(self, reason: Cause, seat: int) -> None:
        self.sitting.give_up(reason, seat)
        if self.over:
            self._halt()
        else:
            self.people = [one for one in self.people if one != seat]
            self.offers.clear()
            if self.clock:
                self.clock.retire(seat)
        self._advance()

    def _conclude(self, result: Result) -> None:
        self.sitting.end(result)
        self._halt()

    def _go_back(self, ply: int) -> None:
        self.sitting.go_back(ply)
        del self._clock_times[ply:]
        self._halt()
        self._restore_clock()

    def _halt(self) -> None:
        """Whatever was under way no longer applies."""
        self.trouble = None
        self.offers.clear()
        self._stop.set()
        if self.clock:
            self.clock.stop()

    def _restore_clock(self) -> None:
        if self.clock:
            self.clock.reset()
            self.clock.set_times(
                zip((step.position.turn for step in self.sitting.steps), self._clock_times, strict=True)
            )

    def _make(self, position: Position, text: Move | str, reason: str) -> None:
        move, seat = position.move(text), position.turn
        self._clock_time = self.clock.after_move(seat) if self.clock else None
        self.sitting.make(move, reason)
        self._clock_times.append(self._clock_time)
        if self.clock:
            self.clock.set_times([(seat, self._clock_time)])
        if seat in self.people:
            self.offers.note_move(seat)
        if self.sitting.position.over:
            self.offers.clear()

    def _settled(self) -> bool:
        """Whether the game has been played out, and any count is agreed. Agents alone go by the rules."""
        position, counting = self.sitting.position, self.sitting.counting
        if counting:
            return counting.agreed.issuperset(self.people)
        return position.over and not (self._seated and counter_of(position))

    def _advance(self) -> None:
        """Make chance's moves, end the game if that is due, start the clock, and set the agents thinking."""
        try:
            while not self.over and self.sitting.position.turn == CHANCE:
                self._make(self.sitting.position, self.sitting.roll(), "")
            if not self.over and self._settled():
                self.sitting.finish()
                self._halt()
        except SparringError as error:
            self.trouble = str(error)
        if self.clock and not (self.over or self.waiting):
            self.clock.start(self.sitting.position.turn)
        if self.over:
            self._players = None
        unseated = self._players is None and not (self.over or self.trouble or self._closed)
        if self._worker is None and (self.thinking or unseated):
            self._worker = start_daemon(self._think)
        self._changed()

    def _think(self) -> None:
        while True:
            with self.lock:
                if not self.thinking and (self._players or self.over or self.trouble or self._closed):
                    self._worker, self._players = None, None if self.over else self._players
                    return
                self._stop = stop = threading.Event()
                steps, position, wanted = list(self.sitting.steps), self.sitting.position, self.thinking
                gone = self.sitting.result.gone
            stopping.signal.set(stop)
            try:
                self._players = players = self._players or self._seat_agents()
                if wanted and position.over:
                    self._propose_count(position, stop)
                elif wanted:
                    self._answer(players, steps, gone, position, stop)
            except stopping.Stopped:
                if stopped := self._players:
                    stopped.forget()
            except Exception as error:
                if not isinstance(error, SparringError):
                    _log.exception("A game broke down.")
                with self.lock:
                    self.trouble = str(error) or type(error).__name__
                    self._changed()

    def _seat_agents(self) -> Players:
        """People's seats are never asked. Agents are made, and compile, while the first person thinks."""
        seats = [
            Entrant(seat.agent, First() if seat.agent in PEOPLE else self._make_agent(seat.agent))
            for seat in self.setup.seats
        ]
        for _, agent in seats:
            optionally(agent, "prepare")
        return Players(seats, self._seated, self.setup.seed, self._make_agent)

    def _propose_count(self, position: Position, stop: threading.Event) -> None:
        counter = counter_of(position)
        counting = Counting(counter) if counter else None
        with self.lock:
            if not stop.is_set():
                self.sitting.counting = counting
                self._advance()

    def _answer(
        self, players: Players, steps: Sequence[Step], gone: Collection[int], position: Position, stop: threading.Event
    ) -> None:
        due = time.monotonic() + (0 if self.people else 1 / (self.pace or USUAL_PACE))
        players.follow(steps, gone)
        try:
            move, reason = players.decide(position, steps)
        except Resignation:
            with self.lock:
                if not stop.is_set():
                    self._give_up("resigned", position.turn)
            return
        stop.wait(due - time.monotonic())
        with self.lock:
            if not stop.is_set():
                self._make(position, move, reason)
                self._advance()
