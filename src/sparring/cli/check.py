"""`sparring check` and `sparring perft`: the commands for whoever writes rules."""

import time
from typing import Annotated

import typer

from sparring.cli import options, output

_SECONDS_A_PART = 2.0


def check(
    game: Annotated[str, typer.Argument(metavar="FILE.py", help="A game's file with any settings, or a game's name.")],
    as_json: options.Json = False,
) -> None:
    """Test a game's rules, and explain each fault by file and line."""
    from sparring.catalog.games import load_game
    from sparring.catalog.own_games import remember
    from sparring.contract import check as contract

    chosen, outcomes = load_game(game), []
    for outcome in contract.check(chosen, _SECONDS_A_PART):
        outcomes.append(outcome)
        verdict = "FAILED" if outcome.violations else f"ok: {outcome.detail}"
        output.say("\n  ".join([f"{outcome.part:<19}{verdict}", *map(str, (*outcome.violations, *outcome.notes))]))
    violations = [one for outcome in outcomes for one in outcome.violations]
    notes = [one for outcome in outcomes for one in outcome.notes]
    remember(chosen, safe=not any(outcome.vital and outcome.violations for outcome in outcomes))
    result = {
        "game": str(chosen),
        "ok": not violations,
        "parts": [{"name": one.part, "ok": not one.violations, "detail": one.detail} for one in outcomes],
        "failures": [{"file": one.file, "line": one.line, "message": one.problem} for one in violations],
        "notes": [{"file": one.place.file, "line": one.place.line, "message": one.advice} for one in notes],
    }
    if not output.answer(result | ({"error": str(violations[0])} if violations else {})):
        output.say(f"\n{chosen} " + (f"has {output.counted(len(violations), 'fault')}." if violations else "passes."))
    if violations:
        raise typer.Exit(output.FAILED)


def perft(
    game: options.GameName,
    depth: Annotated[int, typer.Argument(metavar="DEPTH", help="Moves in each line, chance's included.")],
    text: options.PositionText = None,
    as_json: options.Json = False,
) -> None:
    """Count the lines of play of one length."""
    from sparring.search.perft import perft as count

    position = options.position(game, text)
    count(position, min(depth, 1))  # It compiles, which should not be timed.
    began = time.perf_counter()
    nodes = count(position, depth)
    seconds = time.perf_counter() - began
    if not output.answer({"nodes": nodes, "depth": depth, "seconds": seconds}):
        output.say(f"{output.counted(nodes, 'line')} of {output.counted(depth, 'move')}, counted in {seconds:.2f} s")
