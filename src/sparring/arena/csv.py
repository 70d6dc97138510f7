"""Results as CSV, with a row for each agent."""

from pathlib import Path

from sparring.arena.results import AgentResult, MatchResult, Rating, TournamentResult
from sparring.formats.csv import write_rows


def save_csv(result: MatchResult | TournamentResult, path: Path) -> None:
    seats = [f"seat{seat}_{part}" for seat in range(len(result.seats)) for part in ("games", "score", "low", "high")]
    others = [f"against_{number}" for number in range(1, 1 + len(result.cross or ()))]
    counts = ["games", "wins", "draws", "losses"]
    rows: list[list[object]] = [
        ["number", "name", *counts, "score", "low", "high", "elo", "elo_low", "elo_high", *seats, *others]
    ]
    agents: list[AgentResult | Rating] = [*result.agents]
    for index, agent in enumerate(agents):
        score = agent.interval if isinstance(agent, AgentResult) else agent.score_interval
        elo = agent.elo_interval if isinstance(agent, AgentResult) else agent.interval
        row: list[object] = [1 + index, agent.name, *(getattr(agent, count) for count in counts)]
        row += [agent.score, *(score or (None, None)), agent.elo, *(elo or (None, None))]
        for seat in agent.seats:
            row += [seat.games, seat.score, *seat.interval] if seat else [0, None, None, None]
        row += result.cross[index] if result.cross else []
        rows.append([round(cell, 4) if isinstance(cell, float) else cell for cell in row])
    write_rows(path, rows)
