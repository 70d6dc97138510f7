"""Games of draughts with their variations, between PDN and the JSON of the analysis board."""

import contextlib
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sparring.core.position import Game, Position
from sparring.formats.game_files import LINE_PLIES, LISTED_GAMES, VARIATION_DEPTH, value_of
from sparring.games.draughts.pdn import reading
from sparring.games.draughts.pdn import tags as tagging
from sparring.games.draughts.pdn.games import Note, PdnGame, PdnMove
from sparring.games.draughts.pdn.syntax import split_games
from sparring.util.errors import FileError, SettingError, SparringError
from sparring.util.language import tr
from sparring.util.text_file import TextFile

_LISTED_TAGS = ("White", "Black", "Result", "Event", "Date")


def lines_of(items: Sequence[PdnMove | Note], position: Position, depth: int = 0) -> tuple[list[dict[str, Any]], str]:
    """The moves, each with the position that it leads to, and any text that none of them holds.

    What cannot be played is kept as a comment.
    """
    line: list[dict[str, Any]] = []
    loose: list[str] = []
    before, following = position, list[list[dict[str, Any]]]()
    for at, item in enumerate(flat := _flattened(items)):
        if isinstance(item, PdnMove):
            if len(line) >= LINE_PLIES or not (step := _step(position, item.text)):
                _comment(line, loose, _as_text(flat[at:]))
                break
            before, (move, position) = position, step
            entry = {"move": move, "position": str(position), "mark": item.mark, "glyphs": [], "comment": ""}
            line.append(entry | {"lead": " ".join(loose), "variations": following})
            loose, following = [], []
        elif isinstance(item, int) and line:
            line[-1]["glyphs"].append(item)
        # A variation replaces the move before it. Some programs write one that follows on from it instead.
        elif moves := _variation(item, before, depth):
            (line[-1]["variations"] if line else following).append(moves)
        elif moves := _variation(item, position, depth):
            following.append(moves)
        else:
            _comment(line, loose, _as_text([item]))
    if following:  # They follow on from the last move, so the first of them goes on with the line.
        following[0][0]["variations"] += following[1:]
        line += following[0]
    return line, " ".join(loose)


def typed_line(text: str, position: Position) -> dict[str, Any]:
    """What someone has typed: one move in any form, or several with their notes."""
    written = PdnGame(moves=[PdnMove(text)])
    if not _step(position, text):  # After a tag, a mistyped first move is no title.
        written, *others = split_games(iter([f'[Event "?"] {" ".join(text.split())}']))
        written.moves += [move for other in others for move in other.moves]
    reached, error, count = position, written.error, 0
    for move in written.moves[:LINE_PLIES]:
        try:
            reached, count = tagging.played_on(reached).play(move.text), count + 1
        except SparringError as refusal:
            error = str(refusal)
            break
    rest, result = _as_text(written.moves[count:]), written.tags.get("Result")
    return {
        "moves": lines_of([*written.notes, *written.moves[:count]], position)[0],
        "result": None if rest else result,
        "rest": f"{rest} {result}" if rest and result else rest,
        "error": error,
    }


def _variation(note: Note, start: Position, depth: int) -> list[dict[str, Any]]:
    """Its moves, if the note is a variation that can be played from this start."""
    return lines_of(note, start, depth + 1)[0] if isinstance(note, list) and depth < VARIATION_DEPTH else []


def _flattened(items: Sequence[PdnMove | Note]) -> list[PdnMove | Note]:
    return [
        one
        for item in items
        for one in ([PdnMove(item.text, item.mark), *item.notes] if isinstance(item, PdnMove) else [item])
    ]


def _step(position: Position, text: str) -> tuple[str, Position] | None:
    with contextlib.suppress(SparringError):
        move = (position := tagging.played_on(position)).move(text)
        return str(move), position.play(move)
    return None


def _comment(line: list[dict[str, Any]], loose: list[str], text: str) -> None:
    if line:
        line[-1]["comment"] = f"{line[-1]['comment']} {text}".strip()
    else:
        loose.append(text)


def _as_text(items: Sequence[PdnMove | Note]) -> str:
    def word(item: PdnMove | Note) -> str:
        if isinstance(item, PdnMove):
            return item.text + item.mark
        return f"({_as_text(item)})" if isinstance(item, list) else f"${item}" if isinstance(item, int) else item

    return " ".join(map(word, _flattened(items)))


def as_pdn(start: Position, tree: Mapping[str, Any]) -> PdnGame:
    """A result in the tags comes before the one that the moves lead to."""
    tags, moves = tree["tags"], tree["moves"]
    game = PdnGame.of(start, [one["move"] for one in moves], {"GameType": value_of(tags, "GameType")})
    game.tags = tags | {"Result": game.tags["Result"] if tags.get("Result", "*") == "*" else tags["Result"]}
    game.first_number, game.doubt = tree["first_number"], tree["doubt"]
    game.notes = [*filter(None, (tree["comment"], moves[0]["lead"] if moves else ""))]
    game.moves = _written(moves, 0)
    return game


def _written(moves: Sequence[Mapping[str, Any]], depth: int) -> list[PdnMove]:
    if depth > VARIATION_DEPTH or len(moves) > LINE_PLIES:
        raise SettingError(tr("The variations are too long or too deep. Remove some."))
    written = []
    for one, following in zip(moves, [*moves[1:], None], strict=False):
        lines: list[Note] = [
            [*filter(None, [line[0]["lead"]]), *_written(line, depth + 1)] for line in one["variations"] if line
        ]
        comments = filter(None, (one["comment"], following["lead"] if following else ""))
        written.append(PdnMove(one["move"], one["mark"], [*one["glyphs"], *comments, *lines]))
    return written


def read_tree(file: TextFile, number: int, game: Game | None, *, overrule: bool) -> dict[str, Any]:
    listed, chosen = list[dict[str, object]](), None
    for written in itertools.islice(reading.written_games(file), LISTED_GAMES + 1):
        listed.append({key.lower(): value_of(written.tags, key)[:200] for key in _LISTED_TAGS})
        listed[-1]["plies"] = len(written.moves)
        chosen = written if len(listed) == number else chosen
    if len(listed) > LISTED_GAMES:
        raise FileError(tr("The file has more than {count} games. Split it.", count=LISTED_GAMES))
    if chosen is None:
        raise SettingError(tr("The file has only {count} games. Choose an earlier one.", count=len(listed)))
    named = any(value_of(chosen.tags, key) for key in ("GameType", "Variant"))
    if fallback := game if overrule or not named else None:
        tagging.check_game(fallback)
    return {"games": listed, **_whole(reading.check(chosen, fallback, reading.guesser_for(file)))}


def _whole(game: PdnGame) -> dict[str, Any]:
    if game.start is None:
        return {"game": None, "error": game.error}
    moves, comment = lines_of([*game.notes, *game.moves], game.start)
    tags = {key: value for key, value in game.tags.items() if re.fullmatch(r"[^\W\d]\w*", key)}
    found: dict[str, Any] = {"game": game.start.game, "position": str(game.start), "tags": tags}
    found |= {"comment": comment, "moves": moves, "first_number": game.first_number}
    return found | {"plies": game.plies, "error": game.error, "doubt": game.doubt}
