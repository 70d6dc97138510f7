import contextlib
import itertools
import random
from collections import Counter
from pathlib import Path

import pytest

import sparring
from sparring.club import pairing
from sparring.club.standings import standings
from sparring.club.tournament import Player, all_tournaments, new_tournament
from sparring.table.history import History


def played(system, count, length=None, results=("1-0", "1-1", "0-1")):
    tournament = new_tournament("T", "draughts", system, length, [Player(str(at)) for at in range(count)], None)
    chance = random.Random(count)
    while not tournament.over:
        pairing.pair(tournament)
        for number in range(len(tournament.open_boards)):
            tournament.enter(None, number + 1, chance.choice(results))
    return tournament


def games_of(tournament):
    return [tuple(board.seats) for boards in tournament.rounds for board in boards if len(board.seats) == 2]


def test_a_tournament_is_never_stored_without_its_first_round():
    with contextlib.closing(History()) as history:
        key, _ = pairing.open_tournament(history, "Cup", sparring.game("sticks"), "swiss", None, ["Ann", "Bo"])
        assert len(all_tournaments(history)[key].rounds) == 1


@pytest.mark.parametrize("count", [2, 3, 6, 9])
def test_in_a_round_robin_all_meet_once_and_in_a_double_one_with_each_colour(count):
    single = played("round-robin", count)
    assert sorted(tuple(sorted(one)) for one in games_of(single)) == [*itertools.combinations(range(count), 2)]
    assert sorted(games_of(played("round-robin", count, 2 * single.length))) == [
        *itertools.permutations(range(count), 2)
    ]


@pytest.mark.parametrize("count", [2, 4, 5, 6, 7, 12, 31])
def test_a_swiss_has_no_rematch_no_second_bye_and_even_colours(count):
    games = games_of(tournament := played("swiss", count))
    assert all(sorted(at for board in boards for at in board.seats) == [*range(count)] for boards in tournament.rounds)
    assert len({frozenset(one) for one in games}) == len(games)
    byes = [board.seats[0] for boards in tournament.rounds for board in boards if len(board.seats) == 1]
    assert len({*byes}) == len(byes)
    white, black = (Counter(one[seat] for one in games) for seat in range(2))
    assert all(abs(white[at] - black[at]) <= 2 for at in range(count))


def test_a_swiss_that_runs_out_of_opponents_says_so_and_can_be_ended():
    tournament = new_tournament("T", "draughts", "swiss", 3, [Player(name) for name in "abcd"], None)
    pairing.pair(tournament)
    for action in (pairing.pair, pairing.end):
        with pytest.raises(sparring.SettingError, match="no result yet"):
            action(tournament)
    for number, at in enumerate(tournament.rounds[0][0].seats):
        tournament.enter(None, number + 1, "1-0")
        tournament.players[at].withdrawn = True
    with pytest.raises(sparring.SettingError, match="without a rematch"):
        pairing.pair(tournament)
    pairing.end(tournament)
    assert (tournament.over, tournament.length) == (True, 1)


def test_tie_breaks_worked_out_on_paper():
    """a beats b and d, b beats c and d, c beats a, and c draws with d."""
    tournament = new_tournament("T", "draughts", "round-robin", None, [Player(name) for name in "abcd"], None)
    winners = {"ab": 0, "ad": 0, "bc": 1, "bd": 1, "ac": 2}
    for _ in range(3):
        pairing.pair(tournament)
        for board in tournament.rounds[-1]:
            winner = winners.get("".join("abcd"[at] for at in sorted(board.seats)))
            board.result = "1/2-1/2" if winner is None else "1-0" if board.seats[0] == winner else "0-1"
    table = [(row.place, row.player, row.points, *row.tie_breaks.values()) for row in standings(tournament)]
    assert table == [(1, 0, 2, 1, 2.5, 2), (2, 1, 2, 0, 2, 2), (3, 2, 1.5, 0, 2.25, 1), (4, 3, 0.5, 0, 0.75, 0)]
    tournament.system = "swiss"
    assert [*standings(tournament)[0].tie_breaks.values()] == [3.5, 4, 2.5, 2]


def test_a_tournament_from_the_command_line(ask, cli):
    Path("class.txt").write_text("Ann\nBo\n")
    Path("guests.txt").write_text("bo\n=<i>Cy\nDi\n")
    ask("pupils", "add", "class.txt", "--class", "5B")
    first = ask("club", "new", "Autumn", "draughts", "--class", "5b", "--players", "guests.txt")
    assert [one["name"] for one in first["players"]] == ["Ann", "Bo", "=<i>Cy", "Di"]
    assert "is no result" in cli("club", "result", "autumn", "1=1-0", "2=won")[2]
    assert ask("club", "table", "autumn")["rounds"] == first["rounds"]
    ask("club", "result", "autumn", "1=2-0", "2=½-½")
    ask("club", "withdraw", "autumn", "cy")
    assert [one["result"] for one in ask("club", "pair", "autumn")["rounds"][1]] == ["+-", None]
    ask("club", "result", "autumn", "2=1-0")
    assert "nobody has played" in cli("club", "pair", "autumn", "--undo")[2]
    assert ask("club", "table", "autumn", "--sheet", "a.html", "--csv", "a.csv")["standings"][0]["name"] == "Ann"
    assert ("=&lt;i&gt;Cy" in Path("a.html").read_text("utf-8"), "'=<i>Cy" in Path("a.csv").read_text()) == (True, True)
    assert [one["games"][0]["game_rating"] > 1000 for one in ask("pupils", "list")["pupils"]] == [True, False]
    assert ask("pupils", "report", "Ann")["games"][0]["games"] == 2
    ask("club", "delete", "autumn", "--yes")
    assert ask("club", "table") == {"tournaments": []}


def test_a_slip_does_not_replace_a_result_unnoticed(ask, cli):
    Path("guests.txt").write_text("Ann\nBo\nCy\nDi\n")
    first = ask("club", "new", "Cup", "draughts", "--players", "guests.txt")
    status, _, error = cli("club", "result", "Cup", "1=1-0", "1=0-1")
    assert (status, "Board 1 is named twice" in error) == (2, True)
    assert ask("club", "table", "Cup")["rounds"] == first["rounds"]
    for _ in range(2):
        assert cli("club", "result", "Cup", "1=1-0", "2=+/-")[2] == ""
    assert "1=* clears" in cli("club", "pair", "Cup", "--undo")[2]
    ask("club", "pair", "Cup")
    _, out, note = cli("club", "result", "Cup", "2=0-1", "--round", "1")
    assert (out.splitlines()[0], out.split()[-3:]) == ("Cup, round 1 of 3", ["Bo", "Cy", "0-1"])
    assert note == "The result on board 2 was +/- until now.\n"
