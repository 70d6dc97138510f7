"""A tournament's table, with its tie-breaks, for a screen, a spreadsheet or paper."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from sparring.club.tournament import Board, Tournament
from sparring.formats import printout
from sparring.util.language import mark, tr

TIE_BREAKS = {
    "swiss": ("buchholz_cut", "buchholz", "sonneborn_berger", "wins"),
    "round-robin": ("direct", "sonneborn_berger", "wins"),
}
_NAMES = {
    "buchholz_cut": mark("Buchholz, cut"),
    "buchholz": mark("Buchholz"),
    "sonneborn_berger": mark("Sonneborn-Berger"),
    "direct": mark("Between them"),
    "wins": mark("Wins"),
}
_STYLE = "table { font-size: 9pt; } td { white-space: nowrap; } td:nth-child(2) { white-space: normal; }"


class Outcome(NamedTuple):
    """A player's round. Without a `result` it is to come, and without an `opponent` it is a bye or an absence."""

    opponent: int | None
    points: float
    played: bool
    result: str | None


class Row(NamedTuple):
    place: int
    player: int
    points: float
    tie_breaks: dict[str, float]
    rounds: list[Outcome]


def standings(tournament: Tournament) -> list[Row]:
    """Those who are level on all counts share a place."""
    rounds = [[_outcome(player, boards) for boards in tournament.rounds] for player in range(len(tournament.players))]
    points = [sum(one.points for one in own) for own in rounds]
    rows = [
        Row(0, player, points[player], _tie_breaks(tournament, player, own, points), own)
        for player, own in enumerate(rounds)
    ]
    merits = [(row.points, *row.tie_breaks.values()) for row in rows]
    return sorted(row._replace(place=1 + sum(other > merits[row.player] for other in merits)) for row in rows)


def _outcome(player: int, boards: Sequence[Board]) -> Outcome:
    if (board := next((board for board in boards if player in board.seats), None)) is None:
        return Outcome(None, 0.0, False, "--")
    seat = board.seats.index(player)
    return Outcome(
        board.seats[1 - seat] if len(board.seats) == 2 else None, board.points[seat], board.played, board.result
    )


def _tie_breaks(
    tournament: Tournament, player: int, rounds: Sequence[Outcome], points: Sequence[float]
) -> dict[str, float]:
    """In a Swiss, a round that was not played counts as one against an opponent with the player's own points."""
    swiss, decided = tournament.system == "swiss", [one for one in rounds if one.result]
    others = [points[player if one.opponent is None or (swiss and not one.played) else one.opponent] for one in decided]
    found = {
        "buchholz_cut": sum(others) - min(others, default=0.0),
        "buchholz": sum(others),
        "sonneborn_berger": sum(one.points * other for one, other in zip(decided, others, strict=True)),
        "direct": sum(one.points for one, other in zip(decided, others, strict=True) if other == points[player]),
        "wins": sum(one.points == 1 and one.opponent is not None for one in decided),
    }
    return {name: found[name] for name in TIE_BREAKS[tournament.system]}


def cross_table(tournament: Tournament) -> list[list[str]]:
    """Its headings, then its rows. A round has the opponent's line in the table, and the points made against them."""
    rows = standings(tournament)
    lines = {row.player: line for line, row in enumerate(rows, 1)}

    def cell(one: Outcome) -> str:
        points = _written(one.points) if one.played else "" if one.result is None else "+" if one.points else "\u2212"
        return points if one.opponent is None else f"{points} ({lines[one.opponent]})".strip()

    headings = [
        tr("No."),
        tr("Name"),
        tr("Place"),
        tr("Points"),
        *(tr("R{number}", number=at + 1) for at in range(len(tournament.rounds))),
    ]
    return [[*headings, *(tr(_NAMES[name]) for name in TIE_BREAKS[tournament.system])]] + [
        [
            *(str(line), str(tournament.players[row.player]), str(row.place), _written(row.points)),
            *map(cell, row.rounds),
            *(f"{value:g}" for value in row.tie_breaks.values()),
        ]
        for line, row in enumerate(rows, 1)
    ]


def _written(points: float) -> str:
    return f"{points:g}".removeprefix("0" * (points == 0.5)).replace(".5", "\u00bd")


def pairings(tournament: Tournament, boards: Sequence[Board]) -> list[list[str]]:
    """Each board's number, its players and its result."""
    return [
        [str(number), *(str(tournament.players[at]) for at in board.seats), written_result(board.result)]
        if len(board.seats) == 2
        else ["", str(tournament.players[board.seats[0]]), tr("bye"), _written(board.points[0])]
        for number, board in enumerate(boards, 1)
    ]


def written_result(result: str | None) -> str:
    return "/".join(result) if result and len(result) == 2 else result or ""


def as_fields(key: str, tournament: Tournament) -> dict[str, Any]:
    names = [*map(str, tournament.players)]
    return {
        "id": key,
        **{
            name: getattr(tournament, name) for name in ("name", "game", "system", "length", "minutes", "began", "over")
        },
        "players": [{"name": str(one), "withdrawn": one.withdrawn} for one in tournament.players],
        "rounds": [
            [{"players": [names[at] for at in one.seats], "result": one.result} for one in boards]
            for boards in tournament.rounds
        ],
        "standings": [
            {"place": row.place, "name": names[row.player], "points": row.points, **row.tie_breaks}
            for row in standings(tournament)
        ],
    }


def as_rows(tournament: Tournament) -> Iterator[Sequence[object]]:
    yield "place", "name", "points", *TIE_BREAKS[tournament.system]
    for row in standings(tournament):
        yield row.place, str(tournament.players[row.player]), row.points, *row.tie_breaks.values()


def for_paper(tournament: Tournament, seats: Sequence[str]) -> str:
    """The table, and the pairings of the rounds that are not finished. `seats` names the two sides."""
    headings, *rows = cross_table(tournament)
    wide = "@page { size: A4 landscape; } body { max-width: 273mm; }" * (len(tournament.rounds) > 6)
    body = f"<h1>{escape(tournament.name)}</h1>{printout.table(headings, rows)}"
    key = tr("In brackets is the number of the opponent. + and - stand for a game that was not played.")
    body += f"<p>{escape(key)}</p>"
    for number, boards in enumerate(tournament.rounds, 1):
        if any(board.result is None for board in boards):
            title = tr("Round {number}", number=number)
            body += f"<h2>{escape(title)}</h2>"
            body += printout.table([tr("Board"), *seats, tr("Result")], pairings(tournament, boards))
    return printout.page(tournament.name, _STYLE + wide, body)
