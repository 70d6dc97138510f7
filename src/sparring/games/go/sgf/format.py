"""SGF, as the generic code asks for a format."""

import datetime
from collections.abc import Iterator
from pathlib import Path

from sgfmill import sgf, sgf_grammar

from sparring.core.position import Game, Position
from sparring.formats.game_files import GameFormat, Played, Replayed
from sparring.formats.kinds import Kind, is_sgf
from sparring.games.go.rules import Go
from sparring.games.go.sgf.reading import read_games
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_file import TextFile
from sparring.util.version import VERSION

_ENDINGS = {"resigned": "R", "time": "T", "forfeit": "F"}


class Sgf(GameFormat):
    suffix, kind = ".sgf", Kind.SGF

    def recognises(self, file: TextFile, game: Game | None) -> bool:
        return is_sgf(file.head())

    def read(self, file: TextFile, game: Game | None) -> Iterator[Replayed]:
        return read_games(file, game)

    def records(self, path: Path, game: Game, *, from_opening: bool) -> bool:
        if path.suffix.lower() == self.suffix and not _holds(game):
            raise SettingError(
                tr("SGF holds only Go for two, not {game}. Give the record another suffix, such as .jsonl.", game=game)
            )
        return path.suffix.lower() == self.suffix

    def text_of(self, played: Played) -> str:
        return _text_of(played, datetime.date.today())

    def text_of_table(self, played: Played, began: float) -> str:
        return _text_of(played, datetime.date.fromtimestamp(began))

    def rewritten(self, game: Replayed) -> str | None:
        """SGF keeps all that it had: variations, comments, and properties that Sparring does not know."""
        if isinstance(game.written, sgf_grammar.Coarse_game_tree):
            game.written.sequence[0]["CA"] = [b"UTF-8"]
            return str(sgf_grammar.serialise_game_tree(game.written).decode())
        holds = isinstance(game.written, Played) and _holds(game.written.start.game)
        return _text_of(game.written, None) if holds else None


SGF = Sgf()


def _holds(game: Game) -> bool:
    return isinstance(game.rules, Go) and game.seats == 2


def _text_of(played: Played, date: datetime.date | None) -> str:
    rules, position = played.start.game.rules, played.start
    assert isinstance(rules, Go)
    game = sgf.Sgf_game(rules.size)
    root, stones = game.get_root(), rules.cells(position._state)
    root.set_setup_stones(*([_point(rules, at) for at, one in enumerate(stones) if one == stone] for stone in (1, 2)))
    if any(stones) or position.turn:
        root.set("PL", "bw"[rules.next_seat(position._state)])
    for move in played.moves:
        game.extend_main_sequence().set_raw("BW"[position.turn], _written(rules, move._code))
        position = position.play(move)
    names = dict(zip(("PB", "PW"), played.seats, strict=False))
    facts = {
        "HA": rules.handicap,
        "DT": date and date.isoformat(),
        "RE": _result(played, position),
        "GC": played.forfeit,
    }
    for key, value in {"AP": ("Sparring", VERSION), "RU": "Chinese", "KM": rules.bonus, **names, **facts}.items():
        if value or key == "KM":
            root.set(key, value)
    return str(game.serialise().decode())


def _point(rules: Go, cell: int) -> tuple[int, int]:
    """sgfmill counts rows from the bottom."""
    return rules.size - 1 - cell // rules.size, cell % rules.size


def _written(rules: Go, cell: int) -> bytes:
    return b"" if cell == rules.area else bytes([ord("a") + cell % rules.size, ord("a") + cell // rules.size])


def _result(played: Played, final: Position) -> str | None:
    """It has the margin if a count decided, and is known."""
    if not played.scores or played.scores[0] == played.scores[1]:
        return "0" if played.scores else None
    assert isinstance(final.game.rules, Go)
    black, white = played.points or final.game.rules.points(final._state)
    how = _ENDINGS.get(played.ending or "", "") if played.forfeit and not played.points else f"{abs(black - white):g}"
    return f"{'BW'[played.scores[1] > played.scores[0]]}+{how}"
