"""The messages of DXP (mesander.nl/damexchange): a letter, and then fields of fixed width."""

import enum
import re
from typing import NamedTuple

from sparring.core.position import Game, Move, Position
from sparring.games.draughts.hub import protocol as hub
from sparring.games.draughts.pdn.tags import position_of
from sparring.games.draughts.rules import Draughts, variant_of
from sparring.games.draughts.state import board_in
from sparring.util.errors import MalformedMoveError, PositionError, SettingError

REQUEST, ACCEPTANCE, MOVE, END, CHAT, TAKE_BACK, TAKEN_BACK = tuple("RAMECBK")
ACCEPTED, WRONG_VERSION, REFUSED = "0", "1", "2"  # In an acceptance. A take-back's answer uses the first and the last.
MOST = 999  # Of minutes, and of moves.
COLOURS = "WZ"
_NAME = 32
_TO_DXP, _TO_HUB = str.maketrans("bB", "zZ"), str.maketrans("zZ", "bB")
_REQUEST = re.compile(r"R01(.{32})([WZ])(\d{3})(\d{3})(?:A|B([WZ][ewzWZ]{50}))\s*", re.ASCII)
_MOVE = re.compile(r"M[ \d]{4}(\d\d)(\d\d)(\d\d)((?:\d\d)*)\s*", re.ASCII)


class Reason(enum.StrEnum):
    """Why a game ends, as its sender sees it."""

    UNKNOWN = "0"
    LOST = "1"
    DRAWN = "2"
    WON = "3"


class Request(NamedTuple):
    """The initiator's `name`, and the follower's `seat`. Each has so many minutes for so many moves, or for all."""

    name: str
    seat: int
    minutes: int
    moves: int
    start: Position


def check_game(game: Game) -> None:
    if game.rules != Draughts("international"):
        raise SettingError(f"DXP has only the rules of draughts:variant=international, not {game}. Name that game.")


def _name_field(name: str) -> str:
    return name[:_NAME].ljust(_NAME)


def write_request(request: Request) -> str:
    game, board = request.start.game, board_in(request.start._state)
    pieces = hub.write_board(variant_of(game.rules), board).translate(_TO_DXP)
    start = "A" if board == board_in(game.start()._state) else f"B{pieces}"
    return f"R01{_name_field(request.name)}{COLOURS[request.seat]}{request.minutes:03}{request.moves:03}{start}"


def read_request(game: Game, message: str) -> Request:
    if not (found := _REQUEST.fullmatch(message)):
        raise PositionError(f"{message!r} is not a game request.")
    name, colour, minutes, moves, pieces = found.groups()
    board = pieces and hub.read_board(variant_of(game.rules), pieces.translate(_TO_HUB))
    start = position_of(game, board) if board else game.start()
    return Request(name.strip(), COLOURS.index(colour), int(minutes), int(moves), start)


def write_acceptance(name: str, code: str) -> str:
    return f"{ACCEPTANCE}{_name_field(name)}{code}"


def write_move(position: Position, move: Move, seconds: float) -> str:
    ends, victims = hub.numbers_of(variant_of(position.game.rules), board_in(position._state), move._code)
    return f"{MOVE}{min(round(seconds), 9999):04}" + "".join(f"{one:02}" for one in (*ends, len(victims), *victims))


def read_move(position: Position, message: str) -> Move:
    found = _MOVE.fullmatch(message)
    if not found or 2 * int(found[3]) != len(found[4]):
        raise MalformedMoveError(f"{message!r} is not a move in DXP.")
    numbers = [str(int(number)) for number in (found[1], found[2], *re.findall("..", found[4]))]
    return hub.read_move(position, ("x" if found[4] else "-").join(numbers))


def write_end(reason: Reason, *, last: bool = False) -> str:
    """With `last`, no further game is wanted."""
    return f"{END}{reason}{last:d}"


def reason_for(position: Position, seat: int) -> Reason:
    """By the rules, for this seat."""
    if not position.over:
        return Reason.UNKNOWN
    return (Reason.LOST, Reason.DRAWN, Reason.WON)[round(2 * position.scores[seat])]
