"""What a game's tags say of its rules, its start and its result."""

import functools
import re
import typing
from collections.abc import Mapping, Sequence

from sparring.core.errors import PositionError, SettingError
from sparring.core.language import advice, mark, tr
from sparring.core.position import Game, Position
from sparring.games.draughts.fen import OTHER_BOARD, read_fen, write_fen
from sparring.games.draughts.moves import Board, can_move
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.state import board_in, new_state, opening
from sparring.games.draughts.variants import BLACK, WHITE, Name, Variant

_TYPES: dict[str, Name] = {"25": "russian", "26": "brazilian", "23": "pool", "21": "english"}
_LARGER_BOARDS = ("20", "27", "40", "41")
ITALIAN, CZECH, JAMAICAN = mark("Italian draughts"), mark("Czech draughts"), mark("Jamaican draughts")
_OTHER_RULES = {
    "22": ITALIAN,
    "24": mark("Spanish draughts"),
    "28": mark("Portuguese draughts"),
    "29": CZECH,
    "30": mark("Turkish draughts"),
    "31": mark("Thai draughts"),
}
_NAMES: dict[str, Name] = {name: name for name in typing.get_args(Name)} | {
    "american": "english",
    "giveaway": "poddavki",
    "\u043f\u043e\u0434\u0434\u0430\u0432\u043a\u0438": "poddavki",
    "\u0440\u0443\u0441\u0441\u043a\u0438\u0435": "russian",
}
_NO_VARIANT = ("", "standard", "normal", "from")
_SETTING_UP = ("gametype", "fen", "setup", "huffing")


def value_of(tags: Mapping[str, str], name: str) -> str:
    """A tag's value, whatever its case. Programs write an unknown one as nothing or as a question mark."""
    found = tags.get(name) or next((value for key, value in tags.items() if key.lower() == name.lower()), "")
    return "" if found.strip() == "?" else found.strip()


def check_game(game: Game) -> Variant:
    if not isinstance(game._rules, Draughts):
        raise SettingError(
            tr("PDN holds only draughts, not {game}. Name draughts, or use another kind of file.", game=game.name)
        )
    return game._rules.laws


@functools.cache
def game_of(name: Name, huffing: bool = False) -> Game:
    return Game(Draughts(name, huffing))


def named_game(tags: Mapping[str, str], instead: Game | None) -> Game | None:
    """The game that the tags name, if they name one. Another can stand in for it on the same board."""
    kind, *details = (part.strip() for part in value_of(tags, "GameType").split(","))
    if kind in _LARGER_BOARDS or details[1:3] not in ([], ["8", "8"]):
        raise PositionError(tr(OTHER_BOARD))
    if instead:
        return instead
    if kind in _TYPES and details[4:] == ["1"]:  # The board's colours are swapped.
        raise unsupported(tr(JAMAICAN) if kind == "23" else f"GameType {value_of(tags, 'GameType')!r}")
    variant = _variant_in(value_of(tags, "Variant"))
    name = _NAMES.get(variant) if variant not in _NO_VARIANT else _TYPES.get(kind) or _NAMES.get(_variant_in(kind))
    if not name and (kind or variant not in _NO_VARIANT):
        if variant not in _NO_VARIANT:
            rules = tr("{variant} draughts", variant=value_of(tags, "Variant"))
        else:
            rules = tr(_OTHER_RULES[kind]) if kind in _OTHER_RULES else f"GameType {kind!r}"
        raise unsupported(rules)
    return name and game_of(name, value_of(tags, "Huffing").lower() == "true")


def unsupported(rules: str) -> PositionError:
    remedy = advice(
        tr("To try others on it, give --game draughts."), page=tr("To try others on it, choose them under Rules.")
    )
    return PositionError(tr("The rules of {rules} are not supported. {remedy}", rules=rules, remedy=remedy))


def _variant_in(value: str) -> str:
    """The word that counts in a name such as "Russian draughts"."""
    return value.lower().partition(" ")[0]


def opener(tags: Mapping[str, str], game: Game) -> int:
    """The colour that opens a game from the start, and that a result names first. `GameType` may say."""
    colour = re.match(r"\d+ *, *([WB])", value_of(tags, "GameType").upper())
    return check_game(game).first if not colour else WHITE if colour[1] == "W" else BLACK


def seat_order(tags: Mapping[str, str], game: Game) -> tuple[int, int]:
    """The game's seats as a result names them."""
    return (0, 1) if opener(tags, game) == check_game(game).first else (1, 0)


def start_of(tags: Mapping[str, str], game: Game) -> Position:
    first = opener(tags, game)
    return _position(game, read_fen(fen, first) if (fen := value_of(tags, "FEN")) else opening(first))


def _position(game: Game, board: Board) -> Position:
    return Position(game, new_state(check_game(game), board), None)


def played_on(position: Position) -> Position:
    """Players must claim a draw, so a real game may go on after one. Its counts then start again."""
    board = board_in(position._state)
    return _position(position.game, board) if position.over and can_move(check_game(position.game), board) else position


def second_starts(tags: Mapping[str, str], start: Position) -> bool:
    return board_in(start._state).colour != opener(tags, start.game)


def is_numeric(tags: Mapping[str, str], game: Game) -> bool:
    """Whether PDN writes the squares as numbers."""
    return opener(tags, game) == BLACK


def for_writing(tags: Mapping[str, str], start: Position) -> dict[str, str]:
    """The tags, with those that set the game up written afresh."""
    variant, board = check_game(start.game), board_in(start._state)
    outdated = _variant_in(value_of(tags, "Variant")) not in _NO_VARIANT or variant.giveaway
    kept = {key: value for key, value in tags.items() if key.lower() not in (*_SETTING_UP, *["variant"] * outdated)}
    kept["GameType"] = next((kind for kind, name in _TYPES.items() if name == variant.name), "25")
    first, numeric = opener(tags, start.game), is_numeric(tags, start.game)
    kept["GameType"] += "" if first == variant.first else ",B,8,8,N1,0" if numeric else ",W,8,8,A0,0"
    kept |= {"Variant": "Poddavki"} if variant.giveaway else {}
    kept |= {"Huffing": "true"} if variant.huffing else {}
    return kept | ({} if board == opening(first) else {"FEN": write_fen(board, numeric=numeric)})


def result_of(scores: Sequence[float]) -> str:
    """The side that opens the game is named first."""
    return "1/2-1/2" if scores[0] == scores[1] else "1-0" if scores[0] > scores[1] else "0-1"
