"""Games of draughts with their variations, between PDN and the JSON of the analysis board."""

import contextlib
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field

from sparring.core.errors import SettingError, SparringError
from sparring.core.language import tr
from sparring.core.position import Position
from sparring.formats.pdn import tags as tagging
from sparring.formats.pdn.games import Note, PdnGame, PdnMove
from sparring.formats.pdn.syntax import split_games
from sparring.web import limits


class NotedMove(BaseModel):
    """Each of the `variations` replaces this move. `lead` is a comment before it, and `comment` one after it."""

    move: Annotated[str, Field(max_length=80)]
    mark: Annotated[str, Field(pattern=r"^(?:[!?]{0,4}|\([!?]{1,4}\))$")] = ""
    glyphs: list[Annotated[int, Field(ge=0, le=999)]] = []
    lead: str = ""
    comment: str = ""
    variations: list[list["NotedMove"]] = []


def lines_of(items: Sequence[PdnMove | Note], position: Position, depth: int = 0) -> tuple[list[dict[str, Any]], str]:
    """The moves, each with the position that it leads to, and any text that none of them holds.

    What cannot be played is kept as a comment.
    """
    line: list[dict[str, Any]] = []
    loose: list[str] = []
    before, following = position, list[list[dict[str, Any]]]()
    for at, item in enumerate(flat := _flattened(items)):
        if isinstance(item, PdnMove):
            if len(line) >= limits.LINE_PLIES or not (step := _step(position, item.text)):
                _comment(line, loose, _as_text(flat[at:]))
                break
            before, (move, position) = position, step
            entry = {"move": move, "position": str(position), "mark": item.mark, "glyphs": [], "comment": ""}
            line.append(entry | {"lead": " ".join(loose), "variations": following})
            loose, following = [], []
        elif isinstance(item, int) and line:
            line[-1]["glyphs"].append(item)
        elif isinstance(item, list):
            _place(item, line, loose, following, (before, position), depth)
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
    for move in written.moves[: limits.LINE_PLIES]:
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


def _place(
    variation: list[PdnMove | Note],
    line: list[dict[str, Any]],
    loose: list[str],
    following: list[list[dict[str, Any]]],
    starts: tuple[Position, Position],
    depth: int,
) -> None:
    """A variation replaces the move before it. Some programs write one that follows on from it instead."""
    homes = [line[-1]["variations"] if line else following, following]
    for home, start in zip(homes, starts, strict=True) if depth < limits.VARIATION_DEPTH else ():
        if moves := lines_of(variation, start, depth + 1)[0]:
            home.append(moves)
            return
    _comment(line, loose, _as_text([variation]))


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


def as_pdn(start: Position, tags: dict[str, str], comment: str, moves: Sequence[NotedMove]) -> PdnGame:
    game = PdnGame.of(start, [one.move for one in moves], {"GameType": tagging.value_of(tags, "GameType")})
    del game.tags["GameType"]
    if game.tags["Result"] == "*" or tags.get("Result", "*") != "*":
        game.tags.pop("Result")
    game.tags = tags | {"Result": tags.get("Result", "*")} | game.tags
    game.notes = [*filter(None, (comment, moves[0].lead if moves else ""))]
    game.moves = _written(moves, 0)
    return game


def _written(moves: Sequence[NotedMove], depth: int) -> list[PdnMove]:
    if depth > limits.VARIATION_DEPTH or len(moves) > limits.LINE_PLIES:
        raise SettingError(tr("The variations are too long or too deep. Remove some."))
    written = []
    for one, following in zip(moves, [*moves[1:], None], strict=False):
        lines: list[Note] = [
            [*filter(None, [line[0].lead]), *_written(line, depth + 1)] for line in one.variations if line
        ]
        comments = filter(None, (one.comment, following.lead if following else ""))
        written.append(PdnMove(one.move, one.mark, [*one.glyphs, *comments, *lines]))
    return written
