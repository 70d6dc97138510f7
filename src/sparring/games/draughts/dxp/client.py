"""An outside program that listens for DXP, as an agent. Sparring is the initiator, and asks it for each game."""

import contextlib
import math
import socket
import time
from dataclasses import dataclass

from sparring.arena.outside.process import ProgramFailed
from sparring.arena.outside.program import cheated, split_settings
from sparring.core.agent import choices
from sparring.core.position import Game, Move, Position
from sparring.games.draughts.dxp import protocol
from sparring.games.draughts.dxp.link import Link, read_address, written
from sparring.games.draughts.dxp.protocol import Reason
from sparring.search.limits import Limits
from sparring.util.errors import Forfeit, Resignation, SettingError, SparringError
from sparring.util.settings import build, require
from sparring.util.units import Seconds, write_seconds

_MOVES_A_GAME = 75
_LONGEST_SHARE = 3  # No program spends more than this part of its clock on one move.
_ANSWER_SECONDS, _PARTING_SECONDS = 20.0, 1.0


@dataclass(frozen=True)
class DxpSettings:
    """`time` is the mean for a move, and `patience` the most."""

    time: Seconds | None = None
    patience: Seconds | None = None

    def __post_init__(self) -> None:
        require("time", self.time, 0.001, 600)
        require("patience", self.patience, 0.001, 86_400)


def from_name(rest: str, game: Game) -> "DxpEngine":
    """The agent `dxp:[time=T,]HOST:PORT`, from what follows the colon."""
    protocol.check_game(game)
    given, address = split_settings(rest)
    return DxpEngine(game, read_address(address), build(DxpSettings, "dxp", given))


def time_control(seconds: float) -> tuple[int, int]:
    """The whole minutes, and the moves for them, that come nearest to so long a move and last a whole game."""
    minutes = math.ceil(_MOVES_A_GAME * seconds / 60)
    return minutes, min(round(60 * minutes / seconds), protocol.MOST)


class DxpEngine:
    """One link serves all its games, since some programs take only one. It is made anew after it has failed."""

    def __init__(self, game: Game, address: tuple[str, int], settings: DxpSettings) -> None:
        self._game, self._address, self._settings = game, address, settings
        self._link: Link | None = None
        self._known: Position | None = None  # Where the program's game stands, while it has one.
        self._seat, self._minutes, self._moved_at = 0, 0, 0.0
        self._has_played = False

    def reset(self, seed: int) -> None:
        self._end_game(Reason.UNKNOWN)

    def observe(self, position: Position, move: Move) -> None:
        """The program is told how a game has ended. If it has no move left, it is shown the last one, and says so."""
        if not (self._known and (reached := position.play(move)).over):
            return
        reason = protocol.reason_for(reached, 1 - self._seat)
        if position == self._known and reason == Reason.WON:
            with contextlib.suppress(ProgramFailed):
                self._send_move(position, move)
                if self._await(protocol.END, _PARTING_SECONDS):
                    self._acknowledge_end(reason)
        self._end_game(reason)

    def close(self) -> None:
        self._end_game(Reason.UNKNOWN)
        self._drop()

    def choose(self, position: Position) -> Move:
        choices(position, self._game)
        try:
            return self._ask(position)
        except ProgramFailed as error:
            self._end_game(Reason.WON)
            raise Forfeit(str(error)) from None
        except Resignation:
            raise
        except BaseException:
            self._drop()
            raise

    def _ask(self, position: Position) -> Move:
        """A program may end a game that the rules do not, at its limit of moves or by a tablebase. It is asked anew."""
        known = self._known
        if known and (last := next((move for move in known.moves() if known.play(move) == position), None)):
            self._send_move(known, last)
            if move := self._hear_move(position):
                return move
        self._begin_game(position)
        if move := self._hear_move(position):
            return move
        raise ProgramFailed("ended a game that was not over")

    def _begin_game(self, position: Position) -> None:
        self._end_game(Reason.UNKNOWN)
        self._minutes, moves = time_control(Limits(time=self._settings.time).seconds())
        request = protocol.write_request(protocol.Request("Sparring", position.turn, self._minutes, moves, position))
        answer, patience = None, self._settings.patience or _ANSWER_SECONDS
        if self._link:
            with contextlib.suppress(ProgramFailed):  # It may have hung up after the last game.
                self._send(request)
                answer = self._await(protocol.ACCEPTANCE, patience)
        if not answer:
            self._connect()
            self._send(request)
            answer = self._await(protocol.ACCEPTANCE, patience)
        if not answer:
            self._drop()
            raise ProgramFailed(f"did not answer the game request within {write_seconds(patience)}")
        if not answer.rstrip().endswith(protocol.ACCEPTED):
            raise ProgramFailed("refused the game")
        self._known, self._seat, self._has_played = position, position.turn, True

    def _connect(self) -> None:
        self._drop()
        try:
            self._link = Link(socket.create_connection(self._address, _ANSWER_SECONDS))
        except OSError as error:
            cause = f"{written(self._address)} ({error.strerror or error})"
            if self._has_played:
                raise ProgramFailed(f"no longer answers at {cause}") from None
            raise SettingError(f"Nothing answers at {cause}. Start the program there, listening for DXP.") from None

    def _hear_move(self, position: Position) -> Move | None:
        """None if the program has ended the game without giving up."""
        patience = self._settings.patience or 60 * self._minutes / _LONGEST_SHARE
        if (message := self._await(protocol.MOVE + protocol.END, patience)) is None:
            raise ProgramFailed(f"stalled: no move came within {write_seconds(patience)}")
        if message[0] == protocol.END:
            self._acknowledge_end(Reason.UNKNOWN)
            if message[1:2] == Reason.LOST:
                raise Resignation
            return None
        try:
            move = protocol.read_move(position, message)
        except SparringError as error:
            raise cheated(error) from None
        self._known, self._moved_at = position.play(move), time.monotonic()
        return move

    def _send_move(self, position: Position, move: Move) -> None:
        self._send(protocol.write_move(position, move, time.monotonic() - self._moved_at))

    def _acknowledge_end(self, reason: Reason) -> None:
        self._known = None
        with contextlib.suppress(ProgramFailed):
            self._send(protocol.write_end(reason))

    def _end_game(self, reason: Reason) -> None:
        """A link on which that goes unanswered is of no further use."""
        known, self._known = self._known, None
        with contextlib.suppress(ProgramFailed):
            if known:
                self._send(protocol.write_end(reason))
                if not self._await(protocol.END, _PARTING_SECONDS):
                    self._drop()

    def _send(self, message: str) -> None:
        try:
            self._open_link().send(message)
        except ProgramFailed:
            self._drop()
            raise

    def _await(self, kinds: str, seconds: float) -> str | None:
        """The next message of these kinds. Chat is passed over, and a take-back is refused."""
        link, deadline = self._open_link(), time.monotonic() + seconds
        try:
            while (message := link.receive(deadline)) is not None and not message.startswith(tuple(kinds)):
                if message.startswith(protocol.TAKE_BACK):
                    link.send(protocol.TAKEN_BACK + protocol.REFUSED)
        except ProgramFailed:
            self._drop()
            raise
        return message

    def _open_link(self) -> Link:
        if not self._link:
            raise ProgramFailed("dropped the link")
        return self._link

    def _drop(self) -> None:
        link, self._link, self._known = self._link, None, None
        if link:
            link.close()
