"""Prints what a match or a tournament found."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sparring.cli import output
from sparring.util.language import tr
from sparring.util.units import write_number

if TYPE_CHECKING:
    from sparring.arena.contest import Contest
    from sparring.arena.results import Interval, MatchResult, Rating, SeatResult, TournamentResult
    from sparring.arena.sprt import Sprt


def so_far(contest: Contest, played: int) -> tuple[float, str, str]:
    """The share that is done, the status and the detail, for the progress bar."""
    from sparring.arena.sprt import BOUND

    total = contest.schedule.total
    if not (sprt := contest.sprt):
        return (
            played / total,
            tr("{played} of {total} games", played=write_number(played), total=write_number(total)),
            "",
        )
    return min(max(played / total, abs(sprt.llr) / BOUND), 1), output.games(played), _sprt_state(sprt)


def _sprt_state(sprt: Sprt) -> str:
    from sparring.arena.sprt import BOUND

    pairs = "-".join(str(sprt.rounds.get(points / 4, 0)) for points in range(5))
    bounds = _span(f"{-BOUND:+.2f}", f"{BOUND:+.2f}")
    return tr("LLR {llr:+.2f} ({bounds}), pairs with 0 to 2 points {pairs}", llr=sprt.llr, bounds=bounds, pairs=pairs)


def _verdict(sprt: Sprt, name: str) -> str:
    if sprt.verdict is None:
        return tr("No verdict yet. Play more games, or give bounds that lie further apart.")
    likely, unlikely = (sprt.elo1, sprt.elo0) if sprt.verdict == "H1" else (sprt.elo0, sprt.elo1)
    return tr(
        "{verdict} accepted: {name}'s lead is nearer {likely:+g} Elo than {unlikely:+g}.",
        verdict=sprt.verdict,
        name=name,
        likely=likely,
        unlikely=unlikely,
    )


def report(result: MatchResult | TournamentResult, warnings: Sequence[str], error: str | None) -> None:
    from sparring.arena.results import MatchResult

    if not output.answer(dataclasses.asdict(result) | ({"error": error} if error else {})):
        games, took = output.games(result.games), output.duration(result.seconds)
        played = tr("{games} in {time}, with seed {seed}", games=games, time=took, seed=result.seed)
        output.say(f"{result.game}: {played}\n")
        if isinstance(result, MatchResult):
            _match(result)
        else:
            _tournament(result)
        if result.draws is not None:
            _balance(result)
        if result.move_seconds:
            times = zip((agent.name for agent in result.agents), result.move_seconds, strict=True)
            means = (
                tr("{name} {number} ms", name=name, number=write_number(1000 * mean, ".1f")) for name, mean in times
            )
            output.say(tr("Mean time a move: {times}.", times=", ".join(means)))
        if isinstance(result, MatchResult) and result.sprt:
            output.say(f"\nSPRT: {_sprt_state(result.sprt)}\n{_verdict(result.sprt, result.agents[0].name)}")
    for warning in warnings:
        output.note(tr("Warning: {warning}", warning=warning))


def _match(result: MatchResult) -> None:
    rated, counted = result.agents[0].elo is not None, result.draws is not None
    rows = [
        [agent.name, *_counts(agent), *_score(agent), *(_elo(agent.elo, agent.elo_interval) if rated else ())]
        for agent in result.agents
    ]
    score, elo = [tr("Score"), tr("95% interval")], [tr("Elo"), tr("95% interval")]
    output.columns([tr("Agent"), *_count_headings() * counted, *score, *elo * rated], rows)
    if rated:
        _by_seat(result, range(len(result.agents)))
    if rated and len(result.agents) > 2:
        _cross(result, range(len(result.agents)))
    if result.reached:
        certain = sum(share == 1 for share in result.reached.values())
        output.say("")
        shares = list(result.reached.items())[max(0, certain - 1) :]
        output.columns(
            [tr("Tile"), tr("Reached")], ([str(tile), f"{share:.1%}"] for tile, share in shares), numbers_from=0
        )


def _tournament(result: TournamentResult) -> None:
    order = sorted(range(len(result.agents)), key=lambda index: -result.agents[index].elo)
    counted, rows = result.draws is not None, []
    for place, agent in enumerate((result.agents[index] for index in order), 1):
        counts = [*_counts(agent), f"{agent.score:.3f}"] if agent.wins is not None else ["-"] * 4 * counted
        rows.append([str(place), agent.name, *_elo(agent.elo, agent.interval), write_number(agent.games), *counts])
    headings = ["", tr("Agent"), tr("Elo"), tr("95% interval"), tr("Games")]
    output.columns(headings + [*_count_headings(), tr("Score")] * counted, rows, numbers_from=2)
    _cross(result, order)
    _by_seat(result, order)


def _by_seat(result: MatchResult | TournamentResult, order: Sequence[int]) -> None:
    output.say("")
    agents = (result.agents[index] for index in order)
    rows = (
        [agent.name, *("{} ({})".format(*_score(seat)) if seat else "-" for seat in agent.seats)] for agent in agents
    )
    output.columns([tr("Score as"), *_seat_names(result)], rows)


def _cross(result: MatchResult | TournamentResult, order: Sequence[int]) -> None:
    rows, cross = [], result.cross or []
    for place, one in enumerate(order, 1):
        shares = ("-" if (share := cross[one][other]) is None else f"{share:.0%}" for other in order)
        rows.append([str(place), result.agents[one].name, *shares])
    output.say("")
    output.columns(["", tr("Finished ahead of"), *map(str, range(1, 1 + len(rows)))], rows, numbers_from=2)


def _balance(result: MatchResult | TournamentResult) -> None:
    output.say("")
    seats = zip(_seat_names(result), result.seats, strict=True)
    rows = ([name, f"{(seat.wins or 0) / result.games:.1%}", *_score(seat)] for name, seat in seats)
    output.columns([tr("Seat"), tr("Wins"), tr("Score"), tr("95% interval")], rows)
    length, draws = result.length, (result.draws or 0) / result.games
    output.say(
        tr(
            "Draws: {draws:.1%}. Length: {mean} moves on average, from {shortest} to {longest}.",
            draws=draws,
            mean=write_number(length.mean, ".1f"),
            shortest=write_number(length.shortest),
            longest=write_number(length.longest),
        )
    )


def _seat_names(result: MatchResult | TournamentResult) -> list[str]:
    names = enumerate(seat.name for seat in result.seats)
    return [tr("seat {number}", number=seat) if name == f"seat {seat}" else tr(name) for seat, name in names]


def _count_headings() -> list[str]:
    return [tr("Wins"), tr("Draws"), tr("Losses")]


def _span(low: str, high: str) -> str:
    return tr("{low} to {high}", low=low, high=high)


def _counts(agent: SeatResult | Rating) -> list[str]:
    return [write_number(count) for count in (agent.wins, agent.draws, agent.losses) if count is not None]


def _score(result: SeatResult) -> tuple[str, str]:
    counted = result.wins is not None and max(map(abs, result.interval)) <= 1
    score, low, high = (
        f"{value:.3f}" if counted else output.number(value, 1) for value in (result.score, *result.interval)
    )
    return score, _span(low, high) if counted or result.games > 1 else "-"


def _elo(elo: float | None, interval: Interval | None) -> tuple[str, str]:
    assert elo is not None
    assert interval is not None
    return f"{round(elo):+}", _span(f"{round(interval[0]):+}", f"{round(interval[1]):+}")
