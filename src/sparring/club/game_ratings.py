"""Pupils' ratings in play, worked out afresh from all their games, so that none outlives a game that is deleted."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sparring.catalog.levels import LEVELS
from sparring.club import ratings
from sparring.club.ratings import Rating
from sparring.club.roster import PUPIL
from sparring.club.tournament import Board, Tournament, all_tournaments
from sparring.table.history import History, Seat

_LEVELS = dict(zip(LEVELS, (500, 800, 1050, 1300, 1550, 1850, 2300), strict=True))  # Nominal.

Player = str | int  # A pupil, or a level's rating.
Rated = tuple[float, str, Player, Player, float]  # When, which game, who, and the first's share.


def game_ratings(history: History) -> dict[tuple[str, str], Rating]:
    """By pupil and game. Games from the opening against a level or another pupil count, also on a real board."""
    found = defaultdict[tuple[str, str], Rating](Rating)
    for _, game, *players, share in sorted([*_in_the_app(history), *_typed(history)], key=lambda one: one[0]):
        one, other = (found[who, game] if isinstance(who, str) else ratings.fixed(who) for who in players)
        for who, rating in zip(players, ratings.after_game(one, other, share), strict=True):
            if isinstance(who, str):
                found[who, game] = rating
    return dict(found)


def games_on_real_boards(history: History, pupil: str) -> Counter[str]:
    """By game, those of tournaments, against guests too."""
    return Counter(
        one.game
        for one in all_tournaments(history).values()
        for board in _on_real_boards(one)
        if pupil in (one.players[at].pupil for at in board.seats)
    )


def _in_the_app(history: History) -> Iterator[Rated]:
    for record in history.where(f"""instr(setting, '"{PUPIL}') AND scores IS NOT NULL AND plies > 1"""):
        setup, scores = record.setup, record.result.scores or ()
        if len(scores) == 2 and sum(scores) == 1 and setup.start is None:
            one, other = map(_player, setup.seats)
            if one and other and one != other:
                yield record.touched, setup.game, one, other, scores[0]


def _player(seat: Seat) -> Player | None:
    return seat.holder if (seat.holder or "").startswith(PUPIL) else _LEVELS.get(seat.agent)


def _on_real_boards(tournament: Tournament) -> list[Board]:
    return [board for boards in tournament.rounds for board in boards if board.played and not board.table]


def _typed(history: History) -> Iterator[Rated]:
    for tournament in all_tournaments(history).values():
        for board in _on_real_boards(tournament):
            one, other = (tournament.players[at].pupil for at in board.seats)
            if one and other:
                yield board.entered, tournament.game, one, other, board.points[0]
