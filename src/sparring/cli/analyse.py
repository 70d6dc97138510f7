"""`sparring analyse` and `sparring solve`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from sparring.cli import options, output
from sparring.core.errors import AgentError, SettingError, SparringError
from sparring.formats.atomic import replacing, user_path

if TYPE_CHECKING:
    from sparring.core.agent import MoveValue
    from sparring.core.position import Position

_TREE_DEPTH = 2


class _Entry(NamedTuple):
    move: str
    value: float
    line: list[str]


def analyse(
    game: options.GameName,
    text: options.PositionText = None,
    agent: Annotated[str, typer.Option("--agent", metavar="AGENT", help="Whose judgement to show.")] = "best",
    tree: Annotated[
        Path | None,
        typer.Option(metavar="FILE", parser=user_path, help="Draw the game tree as SVG, with what alpha-beta cuts."),
    ] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Moves in the drawn tree. By default 2.")] = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Show what an agent thinks of each move: the final score and the play that it expects."""
    from sparring.catalog.agents import find_agent
    from sparring.core.agent import begin, optionally, roll
    from sparring.core.randomness import seed_or_new
    from sparring.core.rules import CHANCE

    if depth is not None and tree is None:
        raise SettingError(f"--depth is for --tree FILE.svg. To limit the search, give --agent minimax:depth={depth}.")
    position, seed = options.position(game, text), seed_or_new(seed)
    judge = find_agent(agent, position.game, seed)
    if not hasattr(judge, "analyse"):
        raise SettingError(f"{agent} puts no values on moves. Use one that does, such as best or mcts.")
    chance = begin([judge], seed)
    while text is None and position.turn == CHANCE:
        position = position.play(roll(position, chance))
    if tree:
        _draw_tree(position, _TREE_DEPTH if depth is None else depth, tree)
    moves = [] if position.over else _entries(agent, judge, position, optionally(judge, "analyse", position))
    result = {"position": str(position), "turn": position.turn, **_as_json(moves)}
    if not output.answer(result | {"tree": tree and str(tree)}):
        _show(position, moves)
        if tree:
            output.say(f"\nThe tree is in {tree}")


def solve(
    game: options.GameName,
    text: options.PositionText = None,
    time: Annotated[str, typer.Option(metavar="TIME", help="Give up after this long.")] = "60s",
    memory: Annotated[str, typer.Option(metavar="SIZE", help="The most memory for the table of positions.")] = "1G",
    as_json: options.Json = False,
) -> None:
    """Work out a position's exact value and best moves."""
    from sparring.search.solver import Perfect, SolverSettings

    settings = SolverSettings(options.seconds(time), options.size(memory))
    position = options.position(game, text)
    solver = Perfect(position.game, settings)
    values, ranked = solver.solve(position)
    positions, moves = solver.positions, _entries("perfect", solver, position, ranked or [])
    result = {
        "position": str(position),
        "value": values[0],
        "values": values,
        "positions": positions,
        **_as_json(moves),
    }
    if not output.answer(result | ({"moves": None} if ranked is None else {})):
        _show(position, moves)
        scores = ", ".join(
            f"{position.game._rules.seat_name(seat)} {round(value, 9):,}" for seat, value in enumerate(values)
        )
        output.say(f"\nExpected final score under best play: {scores}")
        output.say(f"Exact, from {output.counted(positions, 'position')}.")
        if ranked is None:
            output.say("The budget ran out before every move had its value. Allow more for those.")


def _draw_tree(position: Position, depth: int, path: Path) -> None:
    from sparring.search import lesson, lesson_drawing

    if path.suffix.lower() != ".svg":
        raise SettingError(f"The tree is drawn as SVG, so {path} will not do. Give a name that ends in .svg.")
    options.check_output("--tree", path)
    picture = lesson_drawing.svg(lesson.game_tree(position, depth))
    with replacing(path) as file:
        file.write(picture.encode(errors="replace"))


def _entries(name: str, judge: object, position: Position, ranked: Sequence[MoveValue]) -> list[_Entry]:
    from sparring.core.agent import optionally

    try:
        values = [(position.move(move), float(value)) for move, value in ranked]
    except (SparringError, TypeError, ValueError) as error:
        raise AgentError(f"{name} gave a bad analysis. Return a list of (move, value), the best first.") from error
    return [
        _Entry(str(move), value, [*map(str, optionally(judge, "line", position, move) or [move])])
        for move, value in values
    ]


def _as_json(moves: Sequence[_Entry]) -> dict[str, object]:
    return {
        "moves": [{"move": move, "value": value} for move, value, _ in moves],
        "line": moves[0].line if moves else [],
        "lines": {move: line for move, _, line in moves},
    }


def _show(position: Position, moves: Sequence[_Entry]) -> None:
    from sparring.cli.terminal.board import describe, draw

    console = output.console()
    console.print(draw(position, console, spare=len(moves) + 4), soft_wrap=True)
    output.say(f"{position._without_history()}\n{describe(position)}")
    if moves:
        output.say("")
        lines = any(len(move.line) > 1 for move in moves)
        gap = ", " if any(" " in move.move for move in moves) else " "
        rows = ([move, output.number(value), *[gap.join(line[1:])] * lines] for move, value, line in moves)
        output.table(["Move", "Value", *["Expected reply"] * lines], rows, numbers_to=2)
