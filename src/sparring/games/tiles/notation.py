"""Position text for tile games: `1,0/0,2`, then any of `points=8`, `drops=1`, `cell=b2` and `tile=3`."""

import re

from sparring.core.rules import State
from sparring.games.tiles.board import TileBoard
from sparring.games.tiles.layout import DROPS, OPENING_DROPS, PENDING, POINTS
from sparring.util.errors import PositionError
from sparring.util.language import tr

_NUMBER = re.compile(r"[0-9]{1,15}")


def write(rules: TileBoard, state: State) -> str:
    rows = rules.values[state[: rules.area]].reshape(rules.rows, rules.cols)
    words = ["/".join(",".join(map(str, row)) for row in rows)]
    if state[POINTS]:
        words.append(f"points={state[POINTS]}")
    if state[DROPS]:
        words.append(f"drops={state[DROPS]}")
    if pending := state[PENDING]:
        words.append(f"cell={rules.geometry.name(pending - 1)}" if rules.blind else f"tile={rules.values[pending]}")
    return " ".join(words)


def read(rules: TileBoard, text: str) -> State:
    board, _, rest = re.sub(r" ?([,/=]) ?", r"\1", text.lower()).partition(" ")
    state = rules.start()
    state[: rules.area] = _ranks(rules, board)
    empty = rules.area - int((state[: rules.area] > 0).sum())
    extras = {"points": "0", "drops": str(OPENING_DROPS if empty == rules.area else 0)}
    half_drop = {"blind": ["cell"], "sighted": ["tile"], "off": []}[rules.evil]
    for word in rest.split():
        key, _, value = word.partition("=")
        if key not in (*extras, *half_drop):
            allowed = ", ".join(f"{name}=" for name in ("points", "drops", *half_drop))
            raise PositionError(
                tr(
                    "{word!r} is not part of a position in this game. After the rows, give {allowed}.",
                    word=word,
                    allowed=allowed,
                )
            )
        extras[key] = value
    for key, place in (("points", POINTS), ("drops", DROPS)):
        if not _NUMBER.fullmatch(extras[key]):
            raise PositionError(
                tr("{key}={value} is not a count. Give a whole number of up to 15 digits.", key=key, value=extras[key])
            )
        state[place] = int(extras[key])
    if state[DROPS] > min(empty, OPENING_DROPS):
        raise PositionError(
            tr(
                "drops={drops} is too many. Give at most {most} here.",
                drops=state[DROPS],
                most=min(empty, OPENING_DROPS),
            )
        )
    if half_drop and half_drop[0] in extras:
        state[PENDING] = _pending(rules, state, extras[half_drop[0]])
    return state


def _ranks(rules: TileBoard, board: str) -> list[int]:
    rows = [row.split(",") for row in board.strip("/").split("/")]
    if len(rows) != rules.rows or any(len(row) != rules.cols for row in rows):
        example = "/".join([",".join("0" * rules.cols)] * rules.rows).replace("0", str(rules.values[1]), 1)
        raise PositionError(
            tr(
                "The position must have {rows} rows of {cols} tiles, such as {example}. "
                "For another board, give the game's rows and cols.",
                rows=rules.rows,
                cols=rules.cols,
                example=example,
            )
        )
    ranks = {str(value): rank for rank, value in enumerate(rules.values)}
    tiles = [tile for row in rows for tile in row]
    for cell, tile in enumerate(tiles):
        if tile not in ranks:
            raise PositionError(
                tr(
                    "{tile!r} on {cell} is not a tile of {game}. Use 0 for an empty cell, or one of {smallest} ... "
                    "{largest}.",
                    tile=tile,
                    cell=rules.geometry.name(cell),
                    game=rules.name,
                    smallest=", ".join(map(str, rules.values[1:6])),
                    largest=rules.values[-1],
                )
            )
    return [ranks[tile] for tile in tiles]


def _pending(rules: TileBoard, state: State, value: str) -> int:
    if not state[DROPS]:
        raise PositionError(tr("A chosen cell or a shown tile needs a drop to come. Add drops=1."))
    if rules.blind:
        cell = rules.geometry.cell(value)
        if cell is None or state[cell]:
            raise PositionError(tr("cell={value} is not an empty cell. Name one that is.", value=value))
        return 1 + cell
    ranks = {str(rules.values[rank]): rank for rank in rules.drops}
    if value not in ranks:
        raise PositionError(
            tr("tile={value} is never dropped in this game. Give {tiles}.", value=value, tiles=tr(" or ").join(ranks))
        )
    return ranks[value]
