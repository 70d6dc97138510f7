"""PDN, as the generic code asks for a format."""

import datetime
import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sparring.core.position import Game, Position
from sparring.formats.game_files import Mistake, Played, Replayed, Scoresheets, Trace, value_of
from sparring.formats.kinds import Kind
from sparring.games.draughts.pdn import annotation, playing, reading, tags, variations, writing
from sparring.games.draughts.pdn.games import PdnGame, PdnMove
from sparring.games.draughts.rules import Draughts
from sparring.util.text_file import TextFile


class Pdn(Scoresheets):
    suffix, kind, gap = reading.SUFFIX, Kind.PDN, 2

    def check(self, game: Game) -> None:
        tags.check_game(game)

    def recognises(self, file: TextFile, game: Game | None) -> bool:
        return reading.is_pdn(file, game)

    def read(self, file: TextFile, game: Game | None) -> Iterator[Replayed]:
        return map(_replayed, reading.read_games(file, game))

    def records(self, path: Path, game: Game, *, from_opening: bool) -> bool:
        return path.suffix.lower() == self.suffix and bool(tags.check_game(game))

    def text_of(self, played: Played) -> str:
        return writing.text_of(_as_pdn(played, datetime.date.today()))

    def text_of_table(self, played: Played, began: float) -> str:
        result = {"Result": tags.result_of(played.start.game, played.scores)} if played.scores else {}
        heading = _heading(played, datetime.date.fromtimestamp(began))
        return writing.text_of(PdnGame.of(played.start, played.moves, heading | result))

    def rewritten(self, game: Replayed) -> str | None:
        if isinstance(played := game.written, Played) and isinstance(played.start.game.rules, Draughts):
            return writing.text_of(_as_pdn(played, None))
        return writing.text_of(played) if isinstance(played, PdnGame) else None

    def as_read(self, game: Replayed) -> tuple[str, bool]:
        written: PdnGame = game.written
        return writing.as_read(written), bool(written.notes or any(one.mark or one.notes for one in written.moves))

    def move_number(self, game: Replayed, ply: int) -> str:
        return PdnGame._number(game.written, ply)

    def annotated(self, game: Replayed, mistakes: Sequence[Mistake], plies: int | None) -> str:
        return writing.text_of(game.written if plies is None else annotation.annotated(game.written, mistakes, plies))

    def read_tree(self, file: TextFile, number: int, game: Game | None, *, overrule: bool) -> dict[str, Any]:
        return variations.read_tree(file, number, game, overrule=overrule)

    def typed_line(self, text: str, position: Position) -> dict[str, Any]:
        return variations.typed_line(text, position)

    def text_of_tree(self, start: Position, tree: Mapping[str, Any]) -> str:
        return writing.text_of(variations.as_pdn(start, tree))


PDN = Pdn()


def _heading(played: Played, date: datetime.date | None) -> dict[str, str]:
    seats = {played.start.game.rules.seat_name(seat): name for seat, name in enumerate(played.seats[:2])}
    return {"Event": "Sparring", "Date": f"{date:%Y.%m.%d}" if date else "????.??.??", **seats}


def _as_pdn(played: Played, date: datetime.date | None) -> PdnGame:
    game = PdnGame(_heading(played, date), [PdnMove(str(move)) for move in played.moves], start=played.start)
    game.tags["Result"] = tags.result_of(played.start.game, played.scores) if played.scores else "*"
    game.tags |= {"Termination": played.forfeit} if played.forfeit else {}
    return game


def _replayed(game: PdnGame) -> Replayed:
    order = tags.seat_order(game.tags, game.final.game) if game.final else (0, 1)
    colours = map(game.final.game.rules.seat_name, order) if game.final else ("White", "Black")
    seats = [value_of(game.tags, colour) for colour in colours]
    return Replayed(
        game.line,
        game.error,
        seats=seats if any(seats) else None,
        final=game.final,
        plies=game.plies,
        result=value_of(game.tags, "Result").strip("*") or None,
        steps=game.steps,
        tags=game.tags,
        written=game,
        swapped=order != (0, 1),
        doubt=game.doubt,
        quick_trace=functools.partial(_trace, game),
    )


def _trace(game: PdnGame) -> Trace:
    assert game.start is not None
    return playing.play_line(game.start, [move.text for move in game.moves[: game.plies]])[1]
