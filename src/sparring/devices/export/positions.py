"""A game on a 3x3 board as a table of positions, so that a hub needs to know none of its rules."""

from collections.abc import Iterable
from typing import NamedTuple

from sparring.core.agent import Agent
from sparring.core.position import Game, Position
from sparring.devices.export.beads import beads_in
from sparring.games.profile import SMALL_SIDE, has_small_board
from sparring.util.errors import SettingError
from sparring.util.language import tr

CELLS = SMALL_SIDE**2
DRAW, GOES_ON = 2, 3  # A result is one of these, or the winner's seat.
_MOST_POSITIONS = 20_000

Cells = tuple[int, ...]  # By rows from the top: 0 is empty, and a seat's piece is 1 more than its number.


class Step(NamedTuple):
    """The origin is emptied, and then the mover's piece is put on the target. A new piece has one cell for both."""

    origin: int
    target: int
    beads: int


class Entry(NamedTuple):
    code: int
    result: int
    steps: list[Step]


class PositionTable(NamedTuple):
    """Seats take turns, and the first begins. Of the views of a position, only the one with the least code is listed.

    A view's cell `i` holds the board's cell `view[i]`. The entries are in the order of their codes.
    """

    start: Cells
    views: list[Cells]
    entries: list[Entry]


class _Node(NamedTuple):
    result: int
    steps: frozenset[tuple[int, int]]


def code_of(cells: Iterable[int], seat: int) -> int:
    """The seat, and then the cells, as the digits of a number in base 3. It fits 16 bits without a sign."""
    code = seat
    for cell in cells:
        code = 3 * code + cell
    return code


def table_of(game: Game, agent: Agent | None, hub: str, most_steps: int) -> PositionTable:
    _check_board(game)
    positions = _all_positions(game)
    nodes = {key: _node(position, key[1]) for key, position in positions.items()}
    views = [view for view in _views_of_a_square() if _keeps_the_rules(view, nodes)]
    least = [key for key in positions if key[0] == min(_seen(key[0], view) for view in views)]
    if (steps := sum(len(nodes[key].steps) for key in least)) > most_steps:
        raise SettingError(
            tr(
                "The table of {game} has {size} moves, and {hub} has room for {limit}. Choose a smaller game.",
                game=game,
                size=steps,
                hub=hub,
                limit=most_steps,
            )
        )
    entries = []
    for key, beads in zip(least, beads_in(agent, [positions[key] for key in least]), strict=True):
        moves = [Step(*step, count) for step, count in zip(_steps(positions[key], key[1]), beads, strict=True)]
        entries.append(Entry(code_of(*key), nodes[key].result, moves))
    return PositionTable(_cells(game.start()), views, sorted(entries))


def _check_board(game: Game) -> None:
    board = game.rules.geometry
    if board and board.rows * board.cols > CELLS:
        raise SettingError(
            tr(
                "{game} is too large for a hub: its board has {size} cells, and a hub's table holds {limit}. "
                "Export sticks, hexapawn or tic-tac-toe.",
                game=game,
                size=board.rows * board.cols,
                limit=CELLS,
            )
        )
    if not has_small_board(game):
        raise _unsuited(game)


def _unsuited(game: Game) -> SettingError:
    return SettingError(
        tr(
            "A hub cannot play {game}. It needs two players who take turns to put or move one piece on a 3x3 board. "
            "Export sticks, hexapawn or tic-tac-toe.",
            game=game,
        )
    )


def _all_positions(game: Game) -> dict[tuple[Cells, int], Position]:
    """By their cells and the seat that is next. Those two must say all that there is to a position."""
    found: dict[tuple[Cells, int], Position] = {}
    waiting, seen = [(game.start(), 0)], set[tuple[bytes, int]]()
    while waiting:
        position, seat = waiting.pop()
        if (state := (position._state.tobytes(), seat)) in seen:
            continue
        seen.add(state)
        if len(seen) > _MOST_POSITIONS or not (position.over or position.turn == seat) or max(_cells(position)) > 2:
            raise _unsuited(game)
        twin = found.setdefault((_cells(position), seat), position)
        if twin is not position and _node(twin, seat) != _node(position, seat):
            raise _unsuited(game)
        waiting.extend((position.play(move), 1 - seat) for move in position.moves())
    return found


def _cells(position: Position) -> Cells:
    return tuple(position.game.rules.cells(position._state))


def _node(position: Position, seat: int) -> _Node:
    if not position.over:
        return _Node(GOES_ON, frozenset(_steps(position, seat)))
    first, second = position.scores
    return _Node(DRAW if first == second else int(second > first), frozenset())


def _steps(position: Position, seat: int) -> list[tuple[int, int]]:
    before, steps = _cells(position), []
    for move in position.moves():
        changed = {cell: now for cell, now in enumerate(_cells(position.play(move))) if now != before[cell]}
        if sorted(changed.values()) not in ([1 + seat], [0, 1 + seat]):
            raise _unsuited(position.game)
        steps.append((min(changed, key=changed.__getitem__), max(changed, key=changed.__getitem__)))
    return steps


def _views_of_a_square() -> list[Cells]:
    quarter_turn, mirror = (6, 3, 0, 7, 4, 1, 8, 5, 2), (2, 1, 0, 5, 4, 3, 8, 7, 6)
    views = [tuple(range(CELLS))]
    for _ in range(3):
        views.append(_seen(views[-1], quarter_turn))
    return views + [_seen(view, mirror) for view in views]


def _seen(cells: Cells, view: Cells) -> Cells:
    return tuple(cells[cell] for cell in view)


def _keeps_the_rules(view: Cells, nodes: dict[tuple[Cells, int], _Node]) -> bool:
    return all(
        nodes.get((_seen(cells, view), seat))
        == _Node(result, frozenset((view.index(origin), view.index(target)) for origin, target in steps))
        for (cells, seat), (result, steps) in nodes.items()
    )
