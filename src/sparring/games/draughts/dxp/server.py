"""Listens for DXP, and plays the games that an initiator asks for with any agent."""

import contextlib
import os
import re
import select
import socket
import time
from collections.abc import Callable

from sparring.arena.outside.process import ProgramFailed
from sparring.arena.outside.program import cheated
from sparring.core.agent import Entrant, announce, ask, optionally
from sparring.core.position import Game, Move, Position
from sparring.core.random import combine
from sparring.games.draughts.dxp import protocol
from sparring.games.draughts.dxp.link import LOOPBACK, USUAL_PORT, Link, read_address, written
from sparring.games.draughts.dxp.protocol import Reason
from sparring.games.draughts.pdn.tags import played_on
from sparring.games.draughts.state import board_in
from sparring.games.profile import EngineRequest, FindAgent
from sparring.search.limits import allowing
from sparring.util.errors import Forfeit, SettingError, SparringError

_MOVES_TO_GO = 30  # Where the request does not say.
_RESERVE_SECONDS, _SHORTEST = 1.0, 0.01
_GRACE_SECONDS = 20.0  # Beyond its whole clock, before the initiator has stalled.
_IDLE_SECONDS = 0.2
_GAP_SECONDS = 0.1  # pydraughts loses a message that arrives together with another.
_RESULTS = {Reason.LOST: "lost", Reason.DRAWN: "drawn", Reason.WON: "won", Reason.UNKNOWN: "ended without a result"}
_OPPOSITE: dict[str, Reason] = {Reason.LOST: Reason.WON, Reason.DRAWN: Reason.DRAWN, Reason.WON: Reason.LOST}


def serve(game: Game, request: EngineRequest, find_agent: FindAgent, say: Callable[[str], None]) -> None:
    """Take one connection after another, until Ctrl-C."""
    protocol.check_game(game)
    with _bound(read_address(request.dxp or "")) as listener:
        agent = find_agent(request.agents[0], game, request.seed)
        try:
            optionally(agent, "prepare")
            listener.listen()
            say(f"Listening for DXP on {written(listener.getsockname())}. Stop with Ctrl-C.")
            Follower(game, Entrant(request.agents[0], agent), request, say).serve(listener)
        finally:
            optionally(agent, "close")


def _bound(address: tuple[str, int]) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise SettingError(
            f"Cannot listen on {written(address)}: {error.strerror}. "
            f"Give a free port, or an address of this computer such as {LOOPBACK}:{USUAL_PORT}."
        ) from None
    return listener


def _is_waiting(listener: socket.socket) -> bool:
    return bool(select.select([listener], [], [], 0)[0])


class Follower:
    """It says how each game has ended."""

    def __init__(self, game: Game, entrant: Entrant, request: EngineRequest, say: Callable[[str], None]) -> None:
        self._game, self._entrant, self._name, self._seed, self._say = game, entrant, request.name, request.seed, say
        self._games = 0

    def serve(self, listener: socket.socket) -> None:
        while True:
            if select.select([listener], [], [], _IDLE_SECONDS)[0]:
                with contextlib.suppress(ProgramFailed, ConnectionError), listener.accept()[0] as connection:
                    self._answer(Link(connection, _GAP_SECONDS), listener)

    def _answer(self, link: Link, listener: socket.socket) -> None:
        """Between games, an initiator that is silent gives way to the next."""
        while (message := link.receive(time.monotonic() + _IDLE_SECONDS)) is not None or not _is_waiting(listener):
            if message and message[0] == protocol.REQUEST and (request := self._accept(link, message)):
                self._play(link, request)
            elif message and message[0] == protocol.TAKE_BACK:
                link.send(protocol.TAKEN_BACK + protocol.REFUSED)

    def _accept(self, link: Link, message: str) -> protocol.Request | None:
        try:
            request = protocol.read_request(self._game, message)
        except SparringError as error:
            self._say(f"Refused a game. {error}")
            code = protocol.REFUSED if message[1:3] == "01" else protocol.WRONG_VERSION
            link.send(protocol.write_acceptance(self._name, code))
            return None
        link.send(protocol.write_acceptance(self._name, protocol.ACCEPTED))
        return request

    def _play(self, link: Link, request: protocol.Request) -> None:
        self._games += 1
        optionally(self._entrant.agent, "reset", combine(self._seed, self._games))
        title = f"Game {self._games} against {request.name or 'the initiator'}"
        try:
            reason, remark = _Game(link, request, self._entrant, self._say).play()
        except ProgramFailed as error:
            self._say(f"{title}: won, since the other side {error}.")
            link.send(f"{protocol.CHAT}Forfeit: the initiator {error}")
            link.send(protocol.write_end(Reason.WON))
        else:
            self._say(f"{title}: {_RESULTS[reason]}{remark}.")


class _Game:
    def __init__(self, link: Link, request: protocol.Request, entrant: Entrant, say: Callable[[str], None]) -> None:
        self._link, self._request, self._entrant, self._say = link, request, entrant, say
        self._positions, self._seconds_left = [request.start], 60.0 * request.minutes

    def play(self) -> tuple[Reason, str]:
        """The result, and what there is to add. The side to move ends a game, and the other confirms it."""
        seat, most = self._request.seat, 2 * self._request.moves
        while True:
            position = self._positions[-1]
            if board_in(position._state).colour != seat:
                if (claim := self._hear()) is None:
                    continue
                reason = protocol.reason_for(position, seat) if position.over else _OPPOSITE.get(claim, Reason.UNKNOWN)
                with contextlib.suppress(ProgramFailed):
                    self._link.send(protocol.write_end(reason))
                return reason, "" if position.over or reason == Reason.UNKNOWN else ", by its word"
            if position.over or 0 < most < len(self._positions):
                self._link.send(protocol.write_end(reason := protocol.reason_for(position, seat)))
                return reason, "" if position.over else ", at the limit of moves"
            try:
                self._move(position)
            except Forfeit as error:
                self._link.send(protocol.write_end(Reason.LOST))
                return Reason.LOST, f". {str(error).rstrip('.')}"

    def _move(self, position: Position) -> None:
        to_go = self._request.moves - (len(self._positions) - 1) // 2 if self._request.moves else _MOVES_TO_GO
        began = time.monotonic()
        with allowing(max((self._seconds_left - _RESERVE_SECONDS) / to_go, _SHORTEST)):
            move = ask(self._entrant, position)
        self._seconds_left -= (seconds := time.monotonic() - began)
        self._link.send(protocol.write_move(position, move, seconds))
        self._make(position, move)

    def _make(self, position: Position, move: Move) -> None:
        announce([self._entrant.agent], position, move)
        self._positions.append(position.play(move))

    def _hear(self) -> str | None:
        """Wait for a move or a take-back. If the initiator ends the game instead, returns its reason."""
        deadline = time.monotonic() + 60 * self._request.minutes + _GRACE_SECONDS
        while (message := self._link.receive(deadline)) is not None:
            if message.startswith(protocol.END):
                return message[1:2]
            if message.startswith(protocol.MOVE):
                position = played_on(self._positions[-1])
                try:
                    move = protocol.read_move(position, message)
                except SparringError as error:
                    raise cheated(error) from None
                self._make(position, move)
                return None
            if message.startswith(protocol.TAKE_BACK) and self._take_back(message):
                return None
            if message.startswith(protocol.CHAT):
                self._say(f"Chat: {message[1:]}")
        raise ProgramFailed("stalled for longer than its whole clock")

    def _take_back(self, message: str) -> bool:
        """To a move's number, which counts from 1, and the colour that makes it."""
        found, first = re.fullmatch(r"B(\d{3})([WZ])", message), board_in(self._request.start._state).colour
        ply = 2 * (int(found[1]) - 1) + protocol.COLOURS.index(found[2]) - first if found else -1
        if granted := 0 <= ply < len(self._positions):
            del self._positions[ply + 1 :]
        self._link.send(protocol.TAKEN_BACK + (protocol.ACCEPTED if granted else protocol.REFUSED))
        return granted
