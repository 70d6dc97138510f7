"""What a game's tags say of its rules, its start and its result."""

import functools
import re
import typing
from collections.abc import Mapping, Sequence

from sparring.core.position import Game, Position
from sparring.formats.game_files import value_of
from sparring.games.draughts.fen import OTHER_BOARD, other_board, read_fen, write_fen
from sparring.games.draughts.moves import Board, can_move
from sparring.games.draughts.naming import Naming, naming_on
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.state import board_in, new_state, opening
from sparring.games.draughts.variants import BLACK, COLOURS, WHITE, Name, Variant
from sparring.util.errors import PositionError, SettingError
from sparring.util.language import advice, mark, tr

_TYPES: dict[str, Name] = {"25": "russian", "26": "brazilian", "23": "pool", "21": "english", "20": "international"}
_TYPES["98"] = "antidraughts"  # As lidraughts has it.
_SIZES = {"27": "12", "40": "10", "41": "10x8", "96": "10", "97": "10"}  # Of rules that Sparring lacks, unless 8x8.
ITALIAN, CZECH, JAMAICAN = mark("Italian draughts"), mark("Czech draughts"), mark("Jamaican draughts")
_OTHER_RULES = {
    "22": ITALIAN,
    "24": mark("Spanish draughts"),
    "28": mark("Portuguese draughts"),
    "29": CZECH,
    "30": mark("Turkish draughts"),
    "31": mark("Thai draughts"),
    **dict.fromkeys(("40", "97"), mark("Frisian draughts")),
    "96": mark("breakthrough draughts"),
}
_NAMES: dict[str, Name] = {name: name for name in typing.get_args(Name)} | {
    "american": "english",
    "giveaway": "poddavki",
    "\u043f\u043e\u0434\u0434\u0430\u0432\u043a\u0438": "poddavki",
    "\u0440\u0443\u0441\u0441\u043a\u0438\u0435": "russian",
}
_NO_VARIANT = ("", "standard", "normal", "from")
_SETTING_UP = ("gametype", "fen", "setup", "huffing")


def check_game(game: Game) -> Variant:
    if not isinstance(game.rules, Draughts):
        raise SettingError(
            tr("PDN holds only draughts, not {game}. Name draughts, or use another kind of file.", game=game.name)
        )
    return game.rules.laws


@functools.cache
def game_of(name: Name, huffing: bool = False) -> Game:
    return Game(Draughts(name, huffing))


def named_game(tags: Mapping[str, str], instead: Game | None) -> Game | None:
    """The game that the tags name, if they name one. Another can stand in for it on the same board."""
    kind, *details = (part.strip() for part in value_of(tags, "GameType").split(","))
    if size := _size_of(kind, sides := [*filter(None, details[1:3])]):
        if size not in ("8", "10"):
            raise PositionError(tr(OTHER_BOARD))
        if instead and int(size) != (squares := check_game(instead).squares).size:
            raise PositionError(other_board(squares))
    if instead:
        return instead
    if kind in _TYPES and details[4:] == ["1"]:  # The board's colours are swapped.
        raise unsupported(tr(JAMAICAN) if kind == "23" else f"GameType {value_of(tags, 'GameType')!r}")
    if (variant := _variant_in(value_of(tags, "Variant"))) not in _NO_VARIANT:
        if not (name := _NAMES.get(variant)):
            raise unsupported(tr("{variant} draughts", variant=value_of(tags, "Variant")), size)
    elif not (name := _TYPES.get(kind) or _NAMES.get(_variant_in(kind))) and kind:
        raise unsupported(tr(_OTHER_RULES[kind]) if kind in _OTHER_RULES else f"GameType {kind!r}", size)
    if name and sides and int(size) != Variant(name).squares.size:
        raise unsupported(f"GameType {value_of(tags, 'GameType')!r}", size)
    return name and game_of(name, value_of(tags, "Huffing").lower() == "true")


def _size_of(kind: str, sides: list[str]) -> str:
    """Of the board, if `GameType` tells it."""
    if sides:
        return "x".join(dict.fromkeys(sides))
    return str(Variant(_TYPES[kind]).squares.size) if kind in _TYPES else _SIZES.get(kind, "8" * (kind in _OTHER_RULES))


def unsupported(rules: str, size: str = "8") -> PositionError:
    typed = tr("To try others on it, give --game {game}.", game=game_of("international" if size == "10" else "russian"))
    remedy = advice(typed, page=tr("To try others on it, choose them under Rules."))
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
    variant, first, fen = check_game(game), opener(tags, game), value_of(tags, "FEN")
    return position_of(game, read_fen(variant, fen, first) if fen else opening(variant, first))


def position_of(game: Game, board: Board) -> Position:
    """The position with no history."""
    return Position(game, new_state(check_game(game), board), None)


def played_on(position: Position) -> Position:
    """Players must claim a draw, so a real game may go on after one. Its counts then start again."""
    game, board = position.game, board_in(position._state)
    return position_of(game, board) if position.over and can_move(check_game(game), board) else position


def second_starts(tags: Mapping[str, str], start: Position) -> bool:
    return board_in(start._state).colour != opener(tags, start.game)


def naming_in(tags: Mapping[str, str], game: Game) -> Naming:
    """How PDN writes the squares."""
    squares = check_game(game).squares
    return naming_on(squares, numeric=squares.large or opener(tags, game) == BLACK)


def for_writing(tags: Mapping[str, str], start: Position) -> dict[str, str]:
    """The tags, with those that set the game up written afresh."""
    variant, board = check_game(start.game), board_in(start._state)
    outdated = _variant_in(value_of(tags, "Variant")) not in _NO_VARIANT or variant.giveaway
    kept = {key: value for key, value in tags.items() if key.lower() not in (*_SETTING_UP, *["variant"] * outdated)}
    kept["GameType"] = next((kind for kind, name in _TYPES.items() if name == variant.name), "25")
    first, naming, size = opener(tags, start.game), naming_in(tags, start.game), variant.squares.size
    if first != variant.first:
        notation = "N2" if variant.squares.large else "N1" if naming.numeric else "A0"
        kept["GameType"] += f",{COLOURS[first][0]},{size},{size},{notation},0"
    kept |= {"Variant": variant.name.capitalize()} if variant.giveaway else {}
    kept |= {"Huffing": "true"} if variant.huffing else {}
    return kept | ({} if board == opening(variant, first) else {"FEN": write_fen(board, naming)})


def result_of(game: Game, scores: Sequence[float]) -> str:
    """The side that opens the game is named first. On 10x10 a game is worth two points."""
    won, drawn, lost = ("2-0", "1-1", "0-2") if check_game(game).squares.large else ("1-0", "1/2-1/2", "0-1")
    return drawn if scores[0] == scores[1] else won if scores[0] > scores[1] else lost
