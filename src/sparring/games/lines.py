"""The lines of a k-in-a-row board, and whether a position on it could have come about."""

import functools
from typing import TYPE_CHECKING

import numpy as np

from sparring.core.geometry import Geometry
from sparring.core.position import Move, Position
from sparring.games.board import EMPTY, B, BoardGame, BoardProfile
from sparring.util.errors import PositionError
from sparring.util.language import tr

if TYPE_CHECKING:
    from sparring.formats.onnx_graph import Graph

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
NOBODY = 0
_MOST_TAKE_BACKS = 50_000


@functools.cache
def all_lines(board: Geometry, k: int) -> tuple[tuple[int, ...], ...]:
    """Every run of `k` cells."""
    runs = (
        tuple(board.step(cell, down * far, right * far) for far in range(k))
        for cell in range(board.rows * board.cols)
        for down, right in DIRECTIONS
    )
    return tuple(run for run in runs if -1 not in run)


def _complete_lines(board: Geometry, stones: list[int], k: int) -> list[set[int]]:
    """The runs of `k` cells that one colour fills."""
    return [set(line) for line in all_lines(board, k) if stones[line[0]] and len({stones[cell] for cell in line}) == 1]


def judge(game: BoardGame, stones: list[int], seat: int | None, k: int, gravity: bool) -> int:
    """The winner's stone, or `NOBODY`. Refuses a position that no game reaches."""
    played, names = sum(map(bool, stones)), [tr(name) for name in game.colours]
    counts = [stones.count(1 + one) for one in range(game.seats)]
    if counts != [len(range(one, played, game.seats)) for one in range(game.seats)]:
        held = ", ".join(
            tr("{seat} has {count}", seat=name, count=count) for name, count in zip(names, counts, strict=True)
        )
        raise PositionError(
            tr("{seat} moves first and turns go round, but {held}. Add or remove a mark.", seat=names[0], held=held)
        )
    if seat not in (None, played % game.seats):
        raise PositionError(
            tr("By the count of marks it is {seat}'s turn. Leave the turn out.", seat=names[played % game.seats])
        )
    lines = _complete_lines(game.geometry, stones, k)
    last_stone = 1 + (played - 1) % game.seats
    last_cells = {cell for cell, stone in enumerate(stones) if stone == last_stone}.intersection(*lines)
    if gravity:
        last_cells = _check_stacks(game, stones, last_cells, bool(lines))
    if lines and not last_cells:
        winner = max((stones[min(line)] for line in lines), key=lambda stone: stone != last_stone)
        raise PositionError(
            tr("The game went on after {seat} had won. Remove the later moves.", seat=names[winner - 1])
        )
    return last_stone if lines else NOBODY


def _check_stacks(game: BoardGame, stones: list[int], last_cells: set[int], won: bool) -> set[int]:
    """Those of `last_cells` that are on top, once it is clear that the stones can have been dropped in turn."""
    board, cols = game.geometry, game.geometry.cols
    for cell, stone in enumerate(stones[:-cols]):
        if stone and stones[cell + cols] == EMPTY:
            raise PositionError(
                tr("The stone in column {column} floats. Let it drop.", column=board.col_name(cell % cols))
            )
    stacks = [[stone for stone in stones[col::cols][::-1] if stone] for col in range(cols)]
    on_top = {cell for cell in last_cells if cell < cols or stones[cell - cols] == EMPTY}
    heights = tuple(map(len, stacks))
    waiting = [_without_top(heights, cell % cols) for cell in on_top] if won else [heights]
    seen = set(waiting)
    # Take stones back in turn until none is left. On a huge board, a search that runs too long passes.
    while waiting and len(seen) < _MOST_TAKE_BACKS and sum(heights := waiting.pop()):
        due = 1 + (sum(heights) - 1) % game.seats
        earlier = {_without_top(heights, col) for col, top in enumerate(heights) if top and stacks[col][top - 1] == due}
        waiting += sorted(earlier - seen, key=max, reverse=True)
        seen |= earlier
        if not waiting:
            raise PositionError(tr("No order of turns drops the stones like this. Check the colours in each column."))
    return on_top


def _without_top(heights: tuple[int, ...], col: int) -> tuple[int, ...]:
    return (*heights[:col], heights[col] - 1, *heights[col + 1 :])


class LinesProfile(BoardProfile[B]):
    @property
    def length(self) -> int:
        """That of a winning line."""
        raise NotImplementedError

    def tactics_in_onnx(self, graph: "Graph", cells: str) -> str:
        """An empty cell completes a line in which a seat has all the other cells."""
        lines, seats = np.array(all_lines(self.rules.geometry, self.length)), np.arange(self.game.seats)[:, None]
        through = np.zeros((len(lines), self.rules.area))
        np.put_along_axis(through, lines, 1, axis=1)
        marks = graph.floats(graph.op("Equal", graph.op("Unsqueeze", cells, [1]), 1.0 + seats))
        threats = graph.floats(graph.op("Equal", graph.op("MatMul", marks, through.T), self.length - 1.0))
        bits = graph.op("Mul", graph.op("Min", graph.op("MatMul", threats, through), 1.0), 2.0**seats)
        return graph.op("Where", graph.op("Equal", cells, 0.0), graph.op("ReduceSum", bits, [1], keepdims=0), 0.0)

    def gesture(self, position: Position, move: Move) -> dict[str, list[list[int]]]:
        if not self.gravity:
            return super().gesture(position, move)
        stones, cols = self.rules.cells(position._state), self.rules.geometry.cols
        return {"paths": [[max(cell for cell in range(move._code % cols, len(stones), cols) if not stones[cell])]]}

    def winning_cells(self, position: Position) -> list[int]:
        lines = _complete_lines(self.rules.geometry, self.rules.cells(position._state), self.length)
        return sorted({cell for line in lines for cell in line})
