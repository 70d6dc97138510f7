"""`sparring analyse` and `sparring solve`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.core.errors import SettingError

if TYPE_CHECKING:
    from sparring.core.agent import MoveValue
    from sparring.core.position import Position


def analyse(
    game: options.GameName,
    text: options.PositionText = None,
    agent: Annotated[str, typer.Option("--agent", metavar="AGENT", help="Whose judgement to show.")] = "best",
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Show what an agent thinks of each move: the final score that it expects."""
    from sparring.catalog.agents import find_agent
    from sparring.core.agent import begin, optionally, roll
    from sparring.core.randomness import seed_or_new
    from sparring.core.rules import CHANCE

    position, seed = _position(game, text), seed_or_new(seed)
    judge = find_agent(agent, position.game, seed)
    if not hasattr(judge, "analyse"):
        raise SettingError(f"{agent} puts no values on moves. Use one that does, such as best or mcts.")
    chance = begin([judge], seed)
    while text is None and position.turn == CHANCE:
        position = position.play(roll(position, chance))
    moves = [] if position.over else optionally(judge, "analyse", position)
    if not output.answer({"position": str(position), "turn": position.turn, "moves": _as_json(moves)}):
        _show(position, moves)


def solve(
    game: options.GameName,
    text: options.PositionText = None,
    time: Annotated[str, typer.Option(metavar="TIME", help="Give up after this long.")] = "60s",
    memory: Annotated[str, typer.Option(metavar="SIZE", help="Give up past this much memory.")] = "1G",
    as_json: options.Json = False,
) -> None:
    """Work out a position's exact value and best moves."""
    from sparring.search.solver import Perfect, SolverSettings

    position = _position(game, text)
    solver = Perfect(position.game, SolverSettings(options.seconds(time), options.size(memory)))
    values = solver.values(position)
    moves = solver.analyse(position) if position.turn >= 0 else []
    result = {"position": str(position), "value": values[0], "values": values, "moves": _as_json(moves)}
    if not output.answer(result | {"positions": solver.positions}):
        _show(position, moves)
        seat = position.game._rules.seat_name(0)
        output.say(f"\nExpected final score ({seat}) under best play: {round(values[0], 9):,}")
        output.say(f"Exact, from {solver.positions:,} positions.")


def _position(game: str, text: str | None) -> Position:
    from sparring.catalog.games import find_game

    chosen = find_game(game)
    return chosen.start() if text is None else chosen.parse(text)


def _as_json(moves: Sequence[MoveValue]) -> list[dict[str, object]]:
    return [{"move": str(move), "value": value} for move, value in moves]


def _show(position: Position, moves: Sequence[MoveValue]) -> None:
    from sparring.cli.terminal.board import describe, draw

    console = output.console()
    console.print(draw(position, console, spare=len(moves) + 4))
    output.say(f"{position}\n{describe(position)}")
    if moves:
        output.say("")
        output.table(["Move", "Value"], ([str(move), output.number(value)] for move, value in moves))
