"""`sparring match`."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.cli.progress import progress_bar
from sparring.core.errors import SparringError
from sparring.core.units import write_seconds

if TYPE_CHECKING:
    from sparring.arena.results import AgentResult, MatchResult


def match(
    game: options.GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help="One for each seat, such as mcts:sims=1000.")],
    games: Annotated[int, typer.Option(metavar="N", help="Games in all.")] = 100,
    threads: Annotated[int, typer.Option(metavar="N", help="Games played at once. The results stay the same.")] = 1,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Measure agents over many games."""
    from sparring.arena.match import Match
    from sparring.catalog.games import find_game
    from sparring.catalog.lineup import check_seats, lineup
    from sparring.core.randomness import seed_or_new

    chosen, seed = find_game(game), seed_or_new(seed)
    check_seats(chosen, len(agents))
    with lineup(chosen, agents, seed) as entrants:
        contest = Match(chosen, entrants, games, seed)
        try:
            with progress_bar() as show:
                contest.play(threads, lambda played: show(played / games, f"{played:,} of {games:,} games", ""))
        except (KeyboardInterrupt, SparringError) as error:
            _report(contest.result(), str(error) or "Stopped by Ctrl-C.")
            raise
    _report(contest.result(), None)


def _report(result: MatchResult | None, error: str | None) -> None:
    """The games that finished, even if the match did not."""
    if result is None or output.answer(dataclasses.asdict(result) | ({"error": error} if error else {})):
        return
    games = output.counted(result.games, "game")
    output.say(f"{result.game}: {games} in {write_seconds(result.seconds)}, with seed {result.seed}\n")
    counted = result.agents[0].wins is not None
    headings = ["Agent", *(["Wins", "Draws", "Losses"] if counted else []), "Score", "95% interval"]
    output.table(headings, (_row(agent, result.games) for agent in result.agents))
    if result.reached:
        certain = sum(share == 1 for share in result.reached.values())
        output.say("")
        shares = list(result.reached.items())[max(0, certain - 1) :]
        output.table(["Tile", "Reached"], ([str(tile), f"{share:.1%}"] for tile, share in shares), numbers_from=0)


def _row(agent: AgentResult, games: int) -> list[str]:
    counts = [f"{count:,}" for count in (agent.wins, agent.draws, agent.losses) if count is not None]
    score, low, high = (
        f"{value:.3f}" if counts else output.number(value, 1) for value in (agent.score, *agent.interval)
    )
    return [agent.name, *counts, score, f"{low} to {high}" if counts or games > 1 else "-"]
