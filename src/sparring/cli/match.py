"""`sparring match` and `sparring tournament`."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output, standings, streams
from sparring.cli.progress import progress_bar
from sparring.core import signals
from sparring.core.errors import SparringError
from sparring.formats import outputs
from sparring.formats.atomic import user_path

if TYPE_CHECKING:
    from sparring.catalog.contests import Request

_Threads = Annotated[
    int | None, typer.Option(metavar="N", help="Games at once, by default one. The results stay the same.")
]
_Openings = Annotated[
    Path | None,
    typer.Option(metavar="FILE", parser=user_path, help="Positions to start from: one a line, JSON or PDN."),
]
_RandomMoves = Annotated[int, typer.Option(metavar="N", help="Open each round of games with this many random moves.")]
_Csv = Annotated[Path | None, typer.Option(metavar="FILE", parser=user_path, help="Write the results, an agent a row.")]


def match(
    game: options.GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help="One for each seat, such as mcts:sims=1000.")],
    games: Annotated[int, typer.Option(metavar="N", help="Games in all.")] = 100,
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
    from sparring.catalog.contests import Request
    from sparring.catalog.games import find_game

    how = games, threads, seed, openings, random_moves, record, cluster, encoding
    _run(Request(find_game(game), agents, False, *how), csv, block)


def tournament(
    game: options.GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help="Two or more, whatever the seats.")],
    games: Annotated[int, typer.Option(metavar="N", help="Games for each pairing, or each table of more.")] = 100,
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
    from sparring.catalog.contests import Request
    from sparring.catalog.games import find_game

    how = games, threads, seed, openings, random_moves, record, cluster, encoding
    _run(Request(find_game(game), agents, True, *how), csv, None)


def _run(request: Request, csv: Path | None, block: int | None) -> None:
    """The games that finished are saved, and then reported, even if the rest did not."""
    from sparring.arena.scoring import match_result, tournament_result
    from sparring.arena.sheet import save_csv
    from sparring.catalog.contests import set_up
    from sparring.formats.blocks import Blocks

    outputs.check(csv, outputs.Kind.RESULTS, request.record, request.openings_file)
    blocks = None if block is None else Blocks(request.game, block, output.say)
    with set_up(request) as contest:
        total, problem, began = contest.schedule.total, None, time.perf_counter()
        if blocks:
            plies_a_slide = 1 + request.game.seats
            contest.on_outcome = lambda game: blocks.add(
                game.scores[:1], [game.milestone], game.plies // plies_a_slide, time.perf_counter() - began
            )
        try:
            with progress_bar() as show, streams.only_printing(not (csv or request.record)):
                contest.play(
                    request.threads or 1, lambda played: show(played / total, f"{played:,} of {total:,} games", "")
                )
        except (KeyboardInterrupt, SparringError) as error:
            problem = str(error) or "Stopped by Ctrl-C."
            raise
        finally:
            with signals.held():
                result = (tournament_result if request.tournament else match_result)(contest)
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
                        standings.report(result, problem)
