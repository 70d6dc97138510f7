"""Opens a tournament and pairs its rounds: by the Berger tables, or by FIDE's Dutch system."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from typing import Any

from caissify_pairings import generate_pairings
from caissify_pairings.engines.round_robin import berger_schedule

from sparring.club.class_list import checked_name
from sparring.club.game_ratings import game_ratings
from sparring.club.ratings import Rating
from sparring.club.roster import Pupil
from sparring.club.tournament import KIND, Board, Player, System, Tournament, new_tournament
from sparring.core.position import Game
from sparring.study.library.entry import names_of
from sparring.table.history import History, new_id
from sparring.util.errors import SettingError
from sparring.util.language import advice, tr


def open_tournament(
    history: History,
    name: str,
    game: Game,
    system: System,
    length: int | None,
    entrants: Sequence[Pupil | str],
    minutes: float | None = None,
) -> tuple[str, Tournament]:
    """It is stored at one stroke with its first round.

    An entrant is a pupil, or a guest's name. They are seeded by rating, and otherwise as they are listed.
    """
    rated, rules, seen = game_ratings(history), names_of(game)[1], Counter[str]()
    players = [Player(one) if isinstance(one, str) else Player(one.name, one.id) for one in entrants]
    for player in players:
        seen[player.name] += 1
        player.name += f" ({seen[player.name]})" * (seen[player.name] > 1)
    players.sort(key=lambda player: -rated.get((player.pupil or "", rules), Rating()).value)
    tournament = new_tournament(checked_name(name), rules, system, length, players, minutes)
    pair(tournament)
    history.keep(KIND, key := new_id(), dataclasses.asdict(tournament))
    return key, tournament


def pair(tournament: Tournament) -> None:
    """Add the next round. A round robin need not wait for the last one's results."""
    if len(tournament.rounds) == tournament.length:
        raise SettingError(tr("All {count} rounds have been paired. Start a new tournament.", count=tournament.length))
    if tournament.system == "swiss" and tournament.open_boards:
        raise SettingError(tr("Some games have no result yet. Enter those first."))
    tournament.rounds.append(_dutch(tournament) if tournament.system == "swiss" else _berger(tournament))


def unpair(tournament: Tournament) -> None:
    """Take the latest round back."""
    if not tournament.rounds or any(board.played or board.table for board in tournament.rounds[-1]):
        cause = tr("Only a round in which nobody has played can be taken back. Clear its results first.")
        raise SettingError(advice(f"{cause} {tr('In `club result`, 1=* clears board 1.')}", page=cause))
    tournament.rounds.pop()


def end(tournament: Tournament) -> None:
    """Make the latest round the last."""
    if not tournament.rounds or tournament.open_boards:
        raise SettingError(tr("Some games have no result yet. Enter those first."))
    tournament.length = len(tournament.rounds)


def _berger(tournament: Tournament) -> list[Board]:
    """Whoever has withdrawn forfeits. A bye scores nothing, since all have one."""
    players = tournament.players
    schedule = berger_schedule(len(players) + len(players) % 2)
    cycle, at = divmod(len(tournament.rounds), len(schedule))
    boards = []
    for pairing in schedule[at]:
        seats = [number - 1 for number in pairing[:: -1 if cycle else 1] if number <= len(players)]
        signs = "".join("-" if players[seat].withdrawn else "+" for seat in seats)
        boards.append(Board(seats, "--" if len(seats) == 1 else None if signs == "++" else signs))
    return sorted(boards, key=lambda board: -len(board.seats))


def _dutch(tournament: Tournament) -> list[Board]:
    """A bye scores a point."""
    present = [one for one in _histories(tournament) if not tournament.players[one["id"] - 1].withdrawn]
    met = {
        (min(board.seats) + 1, max(board.seats) + 1) for boards in tournament.rounds for board in boards if board.played
    }
    pairs = (
        generate_pairings("dutch", present, met, len(tournament.rounds) + 1, tournament.length)
        if len(present) > 1
        else []
    )
    numbers = [[*filter(None, (one["white_id"], one["black_id"]))] for one in pairs]
    everyone = sorted(number for one in numbers for number in one) == [one["id"] for one in present]
    if not (pairs and everyone and len(pairs) == (len(present) + 1) // 2) or any(
        (min(one), max(one)) in met for one in numbers
    ):
        raise SettingError(tr("No further round can be paired without a rematch. End the tournament here."))
    return [Board([number - 1 for number in one], None if len(one) == 2 else "+-") for one in numbers]


def _histories(tournament: Tournament) -> list[dict[str, Any]]:
    """Each player's points, colours and floats, as the Dutch system asks for them."""
    count = len(tournament.players)
    found: list[dict[str, Any]] = [
        {"id": number, "starting_number": number, "name": "", "rating": count - number, "score": 0.0}
        | {"color_hist": [], "float_history": [], "bye_count": 0, "forfeit_win_count": 0}
        for number in range(1, count + 1)
    ]
    for boards in tournament.rounds:
        before = [one["score"] for one in found]
        for one in found:
            one["color_hist"].append("none")
            one["float_history"].append("none")
        for board in boards:
            for seat, (at, points) in enumerate(zip(board.seats, board.points, strict=False)):
                lead = before[at] - before[board.seats[1 - seat]] if board.played else points
                found[at]["score"] += points
                found[at]["float_history"][-1] = "down" if lead > 0 else "up" if lead < 0 else "none"
                if board.played:
                    found[at]["color_hist"][-1] = ("white", "black")[seat]
                elif points:
                    found[at]["bye_count" if len(board.seats) == 1 else "forfeit_win_count"] += 1
    return found
