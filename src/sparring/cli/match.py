"""`sparring match` and `sparring tournament`."""

import dataclasses
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from sparring.cli import options, standings, streams
from sparring.cli.progress import progress_bar
from sparring.formats import outputs
from sparring.util import signals
from sparring.util.errors import SparringError

_Threads = Annotated[int | None, options.number("Games at once, by default one. Untimed agents play the same.")]
_Openings = Annotated[Path | None, options.path("Positions to start from: one a line, JSON or PDN.")]
_RandomMoves = Annotated[int, options.number("Open each round of games with this many random moves.")]
_Clock = Annotated[str | None, typer.Option(metavar="10s+0.1s", help="Each side's time, and its increment a move.")]
_Csv = Annotated[Path | None, options.path("Write the results, an agent a row.")]


def match(
    game: options.GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help="One for each seat, such as mcts:sims=1000.")],
    games: Annotated[int | None, options.number("Games in all. By default 100, or as many as --sprt needs.")] = None,
    sprt: Annotated[
        str | None,
        typer.Option(metavar="ELO0,ELO1", help="Stop once it is clear which the first agent's lead is nearer."),
    ] = None,
    clock: _Clock = None,
    threads: _Threads = None,
    cluster: options.ClusterAddress = None,
    openings: _Openings = None,
    encoding: options.Encoding = None,
    random_moves: _RandomMoves = 0,
    record: options.RecordFile = None,
    csv: _Csv = None,
    block: options.Block = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Measure agents, and a game's balance, over many games."""
    how = games, threads, seed, openings, random_moves, record, cluster, encoding, clock, sprt
    _run(game, agents, how, csv, block)


def tournament(
    game: options.GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help="Two or more, whatever the seats.")],
    games: Annotated[int, options.number("Games for each pairing, or each table of more.")] = 100,
    clock: _Clock = None,
    threads: _Threads = None,
    cluster: options.ClusterAddress = None,
    openings: _Openings = None,
    encoding: options.Encoding = None,
    random_moves: _RandomMoves = 0,
    record: options.RecordFile = None,
    csv: _Csv = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Play all against all, and rate them."""
    how = games, threads, seed, openings, random_moves, record, cluster, encoding, clock
    _run(game, agents, how, csv, tournament=True)


def _run(
    game: str,
    agents: list[str],
    how: tuple[Any, ...],
    csv: Path | None,
    block: int | None = None,
    *,
    tournament: bool = False,
) -> None:
    """`how` is the rest of the `Request`. The games that finished are saved and reported, even if the rest did not."""
    from sparring.arena.csv import save_csv
    from sparring.arena.scoring import match_result, tournament_result, warnings
    from sparring.catalog.games import find_game
    from sparring.runs.contests import Request, set_up

    request = dataclasses.replace(Request(find_game(game), agents, *how), keeps_moves=False)
    outputs.check(csv, outputs.Kind.RESULTS, request.record_file, request.openings_file)
    blocks = options.block_statistics(request.game, block)
    with set_up(request, tournament=tournament) as contest:
        problem, began = None, time.perf_counter()
        if blocks:
            plies_a_slide = 1 + request.game.seats
            contest.on_outcome = lambda game: blocks.add(
                game.scores[:1], [game.milestone], game.plies // plies_a_slide, time.perf_counter() - began
            )
        try:
            with progress_bar() as show, streams.only_printing(not (csv or request.record)):
                contest.play(request.threads or 1, lambda played: show(*standings.so_far(contest, played)))
        except (KeyboardInterrupt, SparringError) as error:
            problem = str(error) or "Stopped by Ctrl-C."
            raise
        finally:
            with signals.held():
                result = (tournament_result if tournament else match_result)(contest)
                try:
                    if result and csv:
                        save_csv(result, csv)
                except SparringError as error:
                    problem = str(error)
                    raise
                finally:
                    if blocks:
                        blocks.flush()
                    if result:
                        standings.report(result, warnings(contest.names, contest.outcomes), problem)
