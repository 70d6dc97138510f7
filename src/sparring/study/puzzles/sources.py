"""The games of a file or of the library, as the miner takes them."""

from collections.abc import Iterable, Iterator
from functools import partial

from sparring.core.position import Game
from sparring.formats.game_files import Replayed, value_of
from sparring.games.registry import profile_of
from sparring.study.puzzles.mining import Source
from sparring.util.language import tr


def sources_of(games: Iterable[Replayed], game: Game) -> Iterator[Source]:
    """Those with this game's rules, each as far as its moves are legal."""
    for one in games:
        if one.final and profile_of(one.final.game).kind == profile_of(game).kind:
            yield Source([*(position for position, _ in one.steps()), one.final], partial(_place, one))


def _place(game: Replayed, ply: int) -> str:
    players = " \u2013 ".join(name or "?" for name in game.seats or ())
    heading = ", ".join(filter(None, [players, value_of(game.tags or {}, "Event")]))
    return tr("{game}, move {number}", game=heading, number=ply // 2 + 1) if heading else ""
