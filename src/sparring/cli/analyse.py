"""`sparring analyse` and `sparring solve`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.core.errors import SettingError
from sparring.core.proof import as_fields
from sparring.formats import outputs
from sparring.formats.atomic import user_path

if TYPE_CHECKING:
    from sparring.catalog.analysis import Entry
    from sparring.core.position import Position

_TREE_DEPTH = 2
_PDN_AGENT = "best:time=200ms"


def analyse(
    game: options.GameName,
    text: options.PositionText = None,
    agent: Annotated[
        str | None,
        typer.Option(
            "--agent", metavar="AGENT", help=f"Whose judgement to show. By default best, or {_PDN_AGENT} for --pdn."
        ),
    ] = None,
    pdn: Annotated[
        Path | None,
        typer.Option(metavar="FILE", parser=user_path, help="Find the mistakes in these games of draughts."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=user_path, help="Write them back with marks and better lines.")
    ] = None,
    tree: Annotated[
        Path | None,
        typer.Option(metavar="FILE", parser=user_path, help="Draw the game tree as SVG, with what alpha-beta cuts."),
    ] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Moves in the drawn tree. By default 2.")] = None,
    encoding: options.Encoding = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Show what an agent thinks of each move: the final score and the play that it expects."""
    from sparring.catalog.agents import find_agent
    from sparring.catalog.analysis import analysis, check_judge, proven
    from sparring.core.agent import Entrant, begin, roll
    from sparring.core.randomness import seed_or_new
    from sparring.core.rules import CHANCE

    if depth is not None and tree is None:
        raise SettingError(f"--depth is for --tree FILE.svg. To limit the search, give --agent minimax:depth={depth}.")
    if (pdn and (text or tree)) or (out and not pdn):
        raise SettingError(
            "Analyse either a position or a file. --pdn and --out go together, without --position or --tree."
        )
    position, seed = options.position(game, text), seed_or_new(seed)
    if pdn:
        from sparring.cli.annotate import annotate
        from sparring.core.text_file import TextFile

        annotate(position.game, ":" in game, TextFile(pdn, encoding), out, agent or _PDN_AGENT, seed)
        return
    judge = Entrant(agent or "best", find_agent(agent or "best", position.game, seed))
    check_judge(judge)
    chance = begin([judge.agent], seed)
    while text is None and position.turn == CHANCE:
        position = position.play(roll(position, chance))
    if tree:
        _draw_tree(position, _TREE_DEPTH if depth is None else depth, tree)
    moves = [] if position.over else proven(judge, position, analysis(judge, position))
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
    from sparring.catalog.analysis import entries, proven
    from sparring.catalog.solvers import solver_for
    from sparring.core.agent import Entrant
    from sparring.search.solver import SolverSettings

    settings = SolverSettings(options.seconds(time), options.size(memory))
    position = options.position(game, text)
    solver = solver_for(position.game, settings)
    values, ranked = solver.solve(position)
    positions, judge = solver.positions, Entrant("perfect", solver)
    moves = proven(judge, position, entries(judge, position, ranked or []))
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
    outputs.check(path, outputs.Kind.TREE)
    picture = lesson_drawing.svg(lesson.game_tree(position, depth))
    outputs.write(path, outputs.Kind.TREE, picture.encode(errors="replace"))


def _as_json(moves: Sequence[Entry]) -> dict[str, object]:
    return {
        "moves": [
            {"move": move, "value": value, **as_fields(proof)} | ({"reason": why} if why else {})
            for move, value, _, why, proof in moves
        ],
        "line": moves[0].line if moves else [],
        "lines": {entry.move: entry.line for entry in moves},
    }


def _show(position: Position, moves: Sequence[Entry]) -> None:
    from sparring.cli.terminal.board import draw
    from sparring.table.coach import outcome
    from sparring.table.status import describe

    console = output.console()
    console.print(draw(position, console, spare=len(moves) + 4), soft_wrap=True)
    output.say(f"{position._shown()}\n{describe(position)}")
    if moves:
        output.say("")
        lines = any(len(move.line) > 1 for move in moves)
        gap = ", " if any(" " in move.move for move in moves) else " "
        reasons, proofs = any(move.reason for move in moves), any(move.proof for move in moves)
        shown = position.game._shown
        rows = (
            [
                shown(move),
                output.number(value),
                *[outcome(position, proof) or ""] * proofs,
                *[gap.join(map(shown, line[1:]))] * lines,
                *[str(why or "")] * reasons,
            ]
            for move, value, line, why, proof in moves
        )
        output.table(
            ["Move", "Value", *["Result"] * proofs, *["Expected reply"] * lines, *["Reason"] * reasons],
            rows,
            numbers_to=2,
        )
