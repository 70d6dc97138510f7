"""Turns finished games into results."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sparring.arena.contest import Contest
from sparring.arena.elo import RatedGame, cross_table, ratings
from sparring.arena.game_records import GameRecords
from sparring.arena.intervals import interval
from sparring.arena.results import (
    AgentResult,
    Length,
    MatchResult,
    Rating,
    SeatResult,
    TournamentResult,
    shares_reaching,
)
from sparring.arena.runner import Outcome
from sparring.core.rules import Rules, has_winners
from sparring.util.language import ENGLISH, speaking, tr, trn
from sparring.util.units import write_number

# A game, and a seat in it.
Turn = tuple[Outcome, int]

_FEW_VARIANTS = 3
_MANY_REPEATS = 10
_FORFEITS_TOLD = 5


def match_result(contest: Contest) -> MatchResult | None:
    """None if no game has finished."""
    outcomes, rules, count = contest.outcomes, contest.schedule.game.rules, len(contest.names)
    if not outcomes:
        return None
    reached = shares_reaching(rules, [game.milestone for game in outcomes]) if rules.milestones else None
    rated = rated_games(contest, outcomes) if has_winners(rules) and contest.schedule.rotates else None
    elos = ratings(count, rated) if rated else [(None, None)] * count
    agents = []
    for index, (name, (elo, bounds)) in enumerate(zip(contest.names, elos, strict=True)):
        overall, seats = _of_agent(rules, name, index, outcomes)
        agents.append(AgentResult(**vars(overall), seats=seats, elo=elo, elo_interval=bounds, reached=reached))
    result = MatchResult(**_summary(contest, outcomes, rated), agents=agents, reached=reached, sprt=contest.sprt)
    return result._with(GameRecords(contest.schedule, contest.names, outcomes))


def tournament_result(contest: Contest) -> TournamentResult | None:
    """None if no game has finished."""
    outcomes, rules = contest.outcomes, contest.schedule.game.rules
    if not outcomes:
        return None
    rated, agents = rated_games(contest, outcomes), []
    for index, (name, elo) in enumerate(zip(contest.names, ratings(len(contest.names), rated), strict=True)):
        own, seats = _of_agent(rules, name, index, outcomes)
        if own is None:  # The tournament broke off before its turn.
            agents.append(Rating(name, *elo, 0, None, None, None, None, None, seats))
        else:
            agents.append(
                Rating(name, *elo, own.games, own.wins, own.draws, own.losses, own.score, own.interval, seats)
            )
    result = TournamentResult(**_summary(contest, outcomes, rated), agents=agents)
    return result._with(GameRecords(contest.schedule, contest.names, outcomes))


def _summary(contest: Contest, outcomes: Sequence[Outcome], rated: list[RatedGame] | None) -> dict[str, Any]:
    game, rules, plies = contest.schedule.game, contest.schedule.game.rules, [game.plies for game in outcomes]
    with speaking(ENGLISH):  # Programs read the result.
        warned = warnings(contest.names, outcomes)
    return {
        "game": str(game),
        "games": len(outcomes),
        "seats": [
            _seat_result(rules, rules.seat_name(seat), [(one, seat) for one in outcomes]) for seat in range(game.seats)
        ],
        "draws": sum(one.scores.count(max(one.scores)) > 1 for one in outcomes) if has_winners(rules) else None,
        "length": Length(statistics.fmean(plies), min(plies), max(plies)),
        "cross": None if rated is None else cross_table(len(contest.names), rated),
        "distinct": len({one.game_hash for one in outcomes}),
        "warnings": warned,
        "forfeits": {number: one.forfeit for number, one in enumerate(outcomes, 1) if one.breakdown},
        "plies": sum(plies),
        "seconds": contest.seconds,
        "seed": contest.schedule.seed,
        "move_seconds": _move_seconds(len(contest.names), outcomes) if contest.schedule.clock else None,
    }


def _move_seconds(agents: int, outcomes: Sequence[Outcome]) -> list[float]:
    moves, seconds = [0] * agents, [0.0] * agents
    for game in outcomes:
        for agent, used in zip(game.seating, game.thinking, strict=True):
            moves[agent], seconds[agent] = moves[agent] + used.moves, seconds[agent] + used.seconds
    return [total / max(count, 1) for count, total in zip(moves, seconds, strict=True)]


def _of_agent(
    rules: Rules, name: str, agent: int, outcomes: Sequence[Outcome]
) -> tuple[SeatResult | None, list[SeatResult | None]]:
    """Its results overall, and from each seat."""
    turns = [[(game, seat) for game in outcomes if game.seating[seat] == agent] for seat in range(rules.seats)]
    by_seat = [_seat_result(rules, rules.seat_name(seat), own) for seat, own in enumerate(turns)]
    return _seat_result(rules, name, [turn for own in turns for turn in own]), by_seat


def _seat_result(rules: Rules, name: str, turns: Sequence[Turn]) -> SeatResult | None:
    if not turns:
        return None
    scores, ranges = [game.scores[seat] for game, seat in turns], rules._ranges[list({seat for _, seat in turns})]
    tops = [game.scores.count(game.scores[seat]) for game, seat in turns if game.scores[seat] == max(game.scores)]
    counts: tuple[int | None, int | None, int | None] = None, None, None
    if has_winners(rules):
        counts = tops.count(1), len(tops) - tops.count(1), len(turns) - len(tops)
    bounds = interval(scores, (float(ranges.min()), float(ranges.max())))
    return SeatResult(name, len(turns), *counts, statistics.fmean(scores), bounds)


def rated_games(contest: Contest, outcomes: Sequence[Outcome]) -> list[RatedGame]:
    """Each game or, where a game has no winner, the points over each whole round."""
    rules = contest.schedule.game.rules
    if has_winners(rules):
        return [RatedGame(game.seating, game.scores) for game in outcomes]
    rounds: dict[object, list[Outcome]] = defaultdict(list)
    for game in outcomes:
        rounds[game.round, rules.seats > 1 and tuple(sorted(game.seating))].append(game)
    rated = []
    for games in rounds.values():
        points, turns = defaultdict[int, float](float), Counter[int]()
        for game in games:
            for agent, score in zip(game.seating, game.scores, strict=True):
                points[agent] += score
                turns[agent] += 1
        means = {agent: points[agent] / turns[agent] for agent in points}
        if rules.seats == 1:
            rated += [
                RatedGame((one, other), (means[one], means[other])) for one in means for other in means if one < other
            ]
        elif len(games) == rules.seats:
            rated.append(RatedGame(tuple(means), list(means.values())))
    return rated


def warnings(names: Sequence[str], outcomes: Sequence[Outcome]) -> list[str]:
    """In the current language."""
    return _forfeits(outcomes) + _repeats(names, [one for one in outcomes if not one.breakdown])


def _forfeits(outcomes: Sequence[Outcome]) -> list[str]:
    reasons = Counter(game.breakdown for game in outcomes if game.breakdown).most_common(_FORFEITS_TOLD)
    return [
        trn(
            "In {number} game, {reason}",
            "In {number} games, {reason}",
            count,
            number=write_number(count),
            reason=_retold(reason),
        )
        for reason, count in reasons
    ]


def _retold(forfeit: str) -> str:
    """Records keep the reason in English, and what an outside program did stays so."""
    if not (found := re.fullmatch(r"(.*?) loses, since it (.*)\.", forfeit, re.DOTALL)):
        return forfeit
    if found[2] == "ran out of time":
        return tr("{name} loses, since it ran out of time.", name=found[1])
    return tr("{name} loses, since it {cause}.", name=found[1], cause=found[2])


def _repeats(names: Sequence[str], outcomes: Sequence[Outcome]) -> list[str]:
    """One warning, if at any tables nearly all games are repeats."""
    tables: dict[tuple[int, ...], list[Outcome]] = defaultdict(list)
    for game in outcomes:
        tables[tuple(sorted(game.seating))].append(game)
    repeating = []
    for table, games in tables.items():
        starts, distinct = len({game.start_hash for game in games}), len({game.game_hash for game in games})
        if distinct < len(games) and distinct <= max(starts, min(_FEW_VARIANTS * starts, len(games) // _MANY_REPEATS)):
            seated = tr(" against ").join(names[agent] for agent in table)
            repeating.append(
                tr(
                    "{agents}: only {distinct} of the {count} games differ.",
                    agents=seated,
                    distinct=write_number(distinct),
                    count=write_number(len(games)),
                )
            )
    if not repeating:
        return []
    others = [tr("It is the same at {count} more of the tables.", count=write_number(len(repeating) - 1))] * (
        len(repeating) > 1
    )
    advice = tr(
        "Deterministic agents repeat a game, so the intervals are too narrow. Give more --random-moves or --openings."
    )
    return [" ".join([repeating[0], *others, advice])]
