"""A game as the library stores it."""

import functools
import json
import re
import zlib
from pathlib import Path
from typing import NamedTuple

import xxhash

from sparring.catalog.games import in_full
from sparring.core.position import Game
from sparring.formats import records
from sparring.formats.game_files import RESULTS, Played, Replayed, Trace, value_of
from sparring.games.registry import profile_of
from sparring.study.replay import replay
from sparring.study.two_seats import check_two_seats
from sparring.util.text_file import TextFile
from sparring.util.text_input import folded

_TAGS = {"event": ("Event", "EV"), "date": ("Date", "DT"), "round": ("Round", "RO")}  # In PDN, and in SGF.


class Entry(NamedTuple):
    """The columns of `games`, then those of `texts`, and the game's positions.

    Two games are the same if their moves and players are, and neither their dates nor their rounds differ.
    """

    kind: str
    digest: bytes
    date: str
    round: str
    players: str
    event: str
    share: float | None
    noted: bool
    game: str
    heading: str
    suffix: str
    text: bytes
    trace: Trace


@functools.lru_cache(64)
def names_of(game: Game) -> tuple[str, str]:
    """That of the game's kind, and its own."""
    check_two_seats(game)
    return in_full(profile_of(game).kind), in_full(game)


def entry_of(game: Replayed) -> Entry:
    assert game.final is not None
    (kind, name), trace = names_of(game.final.game), game.trace()
    share = game.share if game.share in RESULTS else None  # A record may claim any scores.
    tags = {key: value_of(game.tags or {}, pdn) or value_of(game.tags or {}, sgf) for key, (pdn, sgf) in _TAGS.items()}
    written = [one.encode(errors="replace").decode() for one in (*(game.seats or ()), "", "")[:2]]
    seats = ["" if one == "?" else one for one in written][:: -1 if game.swapped else 1]
    who, where = "|".join(map(folded, seats)), "" if game.plies else folded(tags["event"])
    digest = xxhash.xxh3_128_digest(f"{kind}|{who}|{where}|".encode() + trace.tobytes())
    players, event = "|".join(map(searchable, seats)), searchable(tags["event"])
    heading = json.dumps({"players": seats, **tags, "result": RESULTS.get(share), "plies": game.plies})  # type: ignore[arg-type]
    suffix, text, noted = _text_of(game, game.final.game)
    packed = zlib.compress(text.encode(errors="replace"), 1)
    row = kind, digest, _date(tags["date"]), folded(tags["round"]), players, event, share, noted
    return Entry(*row, name, heading, suffix, packed, trace)


def searchable(text: str) -> str:
    """A name as searches compare it. One without a letter or a digit, such as a row of stars, stays as it is."""
    return folded(text) or text.encode(errors="replace").decode()


def _text_of(game: Replayed, rules: Game) -> tuple[str, str, bool]:
    if not isinstance(played := game.written, Played):
        form = profile_of(rules).file_formats[0]
        return str(form.suffix), *form.as_read(game)
    start = None if played.start == rules.start() else str(played.start)
    scores = list(played.scores) if played.scores else None
    record = records.Record(None, [*map(str, played.moves)], list(played.seats), start, scores, played.forfeit)
    return ".jsonl", records.line_of(record), False


def _date(text: str) -> str:
    """As 1947.05.03., as far as it is known."""
    numbers = re.findall(r"\d{1,4}", text)[:3]
    numbers = numbers if numbers and len(numbers[0]) == 4 else numbers[::-1]
    return "".join(f"{int(one):02}." for one in numbers if int(one)) if numbers and len(numbers[0]) == 4 else ""


def reopened(game: Game, suffix: str, text: bytes) -> Replayed:
    return next(replay(TextFile(Path(f"game{suffix}"), "utf-8", data=zlib.decompress(text)), game))
