"""`sparring analyse` and `sparring solve`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.core.proof import as_fields
from sparring.formats import outputs
from sparring.util.errors import SettingError
from sparring.util.language import tr

if TYPE_CHECKING:
    from sparring.core.position import Position
    from sparring.study.analysis import Entry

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
    pdn: Annotated[Path | None, options.path("Find the mistakes in these games of draughts.")] = None,
    out: Annotated[Path | None, options.path("Write them back with marks and better lines.")] = None,
    tree: Annotated[Path | None, options.path("Draw the game tree as SVG, with what alpha-beta cuts.")] = None,
    depth: Annotated[int | None, options.number("Moves in the drawn tree. By default 2.")] = None,
    encoding: options.Encoding = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Show what an agent thinks of each move: the final score and the play that it expects."""
    from sparring.catalog.agents import find_agent
    from sparring.core.agent import Entrant, begin, roll
    from sparring.core.random import seed_or_new
    from sparring.core.rules import CHANCE
    from sparring.study.analysis import analysis, check_judge, proven

    if depth is not None and tree is None:
        raise SettingError(f"--depth is for --tree FILE.svg. To limit the search, give --agent minimax:depth={depth}.")
    if (pdn and (text or tree)) or (out and not pdn):
        raise SettingError(
            "Analyse either a position or a file. --pdn and --out go together, without --position or --tree."
        )
    position, seed = options.position(game, text), seed_or_new(seed)
    if pdn:
        from sparring.cli.annotate import annotate
        from sparring.util.text_file import TextFile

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
    memory: Annotated[str, typer.Option(metavar="SIZE", help="The most memory for the transposition table.")] = "1G",
    as_json: options.Json = False,
) -> None:
    """Work out a position's exact value and best moves."""
    from sparring.core.agent import Entrant
    from sparring.games.registry import profile_of
    from sparring.search.minimax.solver import SolverSettings
    from sparring.study.analysis import entries, proven

    settings = SolverSettings(options.seconds(time), options.size(memory))
    position = options.position(game, text)
    solver = profile_of(position.game).solver(settings)
    values, ranked = solver.solve(position)
    positions, judge = solver.positions, Entrant("perfect", solver)
    moves = proven(judge, position, entries(judge, position, ranked or []))
    result = {"position": str(position), "value": values[0], "values": values, "positions": positions}
    if not output.answer(result | _as_json(moves) | ({"moves": None} if ranked is None else {})):
        _show(position, moves)
        scores = ", ".join(
            f"{position.game.rules.seat_name(seat)} {round(value, 9):,}" for seat, value in enumerate(values)
        )
        output.say(f"\nExpected final score under best play: {scores}")
        output.say(f"Exact, from {output.counted(positions, 'position')}.")
        if ranked is None:
            output.say("The budget ran out before every move had its value. Allow more for those.")


def _draw_tree(position: Position, depth: int, path: Path) -> None:
    from sparring.study import game_tree, game_tree_drawing

    if path.suffix.lower() != ".svg":
        raise SettingError(
            tr("The tree is drawn as SVG, so {path} will not do. Give a name that ends in .svg.", path=path)
        )
    outputs.check(path, outputs.Kind.TREE)
    picture = game_tree_drawing.svg(game_tree.game_tree(position, depth))
    outputs.write(path, outputs.Kind.TREE, picture.encode(errors="replace"))


def _as_json(moves: Sequence[Entry]) -> dict[str, object]:
    return {
        "moves": [
            {"move": move, "value": value, **as_fields(proof)}
            | ({"reason": why} if why else {})
            | ({} if margin is None else {"margin": margin})
            for move, value, _, why, margin, proof in moves
        ],
        "line": moves[0].line if moves else [],
        "lines": {entry.move: entry.line for entry in moves},
    }


def _show(position: Position, moves: Sequence[Entry]) -> None:
    from sparring.cli.terminal.board import draw
    from sparring.study.review import outcome
    from sparring.table.status import describe

    console = output.console()
    console.print(draw(position, console, spare=len(moves) + 4), soft_wrap=True)
    output.say(f"{position._shown()}\n{describe(position)}")
    if moves:
        output.say("")
        lines = any(len(move.line) > 1 for move in moves)
        gap = ", " if any(" " in move.move for move in moves) else " "
        reasons, proofs = any(move.reason for move in moves), any(move.proof for move in moves)
        shown, margins = position.game._shown, any(move.margin is not None for move in moves)
        rows = (
            [
                shown(move),
                output.number(value),
                *[_lead(margin, exact=bool(proof))] * margins,
                *[outcome(position, proof) or ""] * proofs,
                *[gap.join(map(shown, line[1:]))] * lines,
                *[str(why or "")] * reasons,
            ]
            for move, value, line, why, margin, proof in moves
        )
        headings = [*["Margin"] * margins, *["Result"] * proofs, *["Expected reply"] * lines, *["Reason"] * reasons]
        output.columns(["Move", "Value", *headings], rows, numbers_to=2 + margins)


def _lead(margin: float | None, *, exact: bool) -> str:
    return "" if margin is None else (f"{margin:+g}" if margin else "0") if exact else f"{margin:+.1f}"
