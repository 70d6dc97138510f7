import csv
import itertools
import json
import math
import random
from collections import Counter
from pathlib import Path

import pytest
from support import RACE

import sparring
from sparring.arena.elo import RatedGame, ratings
from sparring.arena.schedule import Schedule


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_agents_sit_in_every_order_and_take_each_seat_in_every_round(seats):
    schedule = Schedule(sparring.game(f"sticks:players={seats}"), [tuple(range(seats))], 48, True, 1)
    orders = [schedule.fixture(number).seating for number in range(48)]
    assert Counter(orders) == dict.fromkeys(itertools.permutations(range(seats)), 48 // math.factorial(seats))
    for first in range(0, 48, seats):
        assert all(len(set(sitters)) == seats for sitters in zip(*orders[first : first + seats], strict=True))


def test_elo_is_the_usual_one_for_two_seats():
    strong, weak = ratings(2, [RatedGame((0, 1), (1, 0))] * 7500 + [RatedGame((1, 0), (1, 0))] * 2500)
    assert strong.rating - weak.rating == pytest.approx(400 * math.log10(3), abs=0.1)
    assert strong.rating == pytest.approx(-weak.rating)


def test_a_clean_sweep_has_a_finite_rating():
    rated = ratings(3, [RatedGame(pair, (1, 0)) for pair in ((0, 1), (1, 2), (0, 2))] * 100_000)
    assert 3000 > rated[0].rating > rated[1].rating + 1000 > rated[2].rating + 2000


def test_elo_intervals_cover_the_truth_95_times_in_100():
    chance, truth, hits = random.Random(1), [150, 50, -50, -150], []
    for _ in range(300):
        bouts = []
        for table in list(itertools.combinations(range(4), 3)) * 40:
            (winner,) = chance.choices(table, [10 ** (truth[agent] / 400) for agent in table])
            bouts.append(RatedGame(table, [agent == winner for agent in table]))
        hits += [low < true < high for true, (_, (low, high)) in zip(truth, ratings(4, bouts), strict=True)]
    assert 0.93 < sum(hits) / len(hits) < 0.975


def test_a_tournament_ranks_its_agents(ask):
    names = ["greedy", "mcts:sims=300", "random"]
    result = ask("tournament", "connect-four", *names, "--games", 59, "--seed", 1, "--threads", 2, "--csv", "t.csv")
    greedy, mcts, chance = result["agents"]
    assert (result["games"], [agent["name"] for agent in result["agents"]]) == (180, names)
    assert mcts["interval"][0] > greedy["elo"] > chance["interval"][1]
    assert result["cross"][0][2] == pytest.approx(1 - result["cross"][2][0])
    assert [seat["games"] for seat in mcts["seats"]] == [60, 60]
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert [float(row["elo"]) for row in rows] == pytest.approx([agent["elo"] for agent in result["agents"]], abs=1e-3)
    assert float(rows[1]["against_3"]) == pytest.approx(result["cross"][1][2], abs=1e-3)


@pytest.mark.parametrize("agents", [["greedy", "random"], ["greedy", "random", "random", "first"]])
def test_any_number_of_agents_fill_three_seats(agents):
    result = sparring.tournament("four-in-a-row", agents, games=300, seed=1)
    assert result.agents[0].interval[0] > result.agents[1].interval[1]
    assert len({agent.games for agent in result.agents}) == 1


@pytest.mark.parametrize("name", ["2584", "2584:rows=3,cols=3,evil=sighted"])
def test_games_for_points_are_rated_by_rounds(name, cli):
    result = sparring.tournament(name, ["random", "mcts:sims=30,depth=3"], games=24, seed=1)
    assert result.agents[1].interval[0] > 0
    assert (result.draws, result.agents[0].wins) == (None, None)
    assert "Finished ahead of" in cli("tournament", name, "random", "greedy", "--games", 2)[1]


def test_the_balance_of_a_game(cli):
    result = sparring.match("sticks", ["perfect", "perfect"], games=2)
    assert ([seat.wins for seat in result.seats], result.draws) == ([2, 0], 0)
    assert [[seat.score for seat in agent.seats] for agent in result.agents] == [[1, 0], [1, 0]]
    assert "Length: 11.0 moves on average, from 11 to 11" in cli("match", "sticks", "first", "first")[1]


def test_repeating_one_game_earns_a_warning_and_random_moves_cure_it(cli, ask):
    assert "only 2 of the 20 games differ" in cli("match", "connect-four", "first", "minimax:depth=2", "--games", 20)[2]
    (warning,) = ask("tournament", "connect-four", "first", "minimax:depth=1", "minimax:depth=2")["warnings"]
    assert "the same at 2 more of the tables" in warning
    varied = ask("match", "connect-four", "first", "minimax:depth=2", "--games", 20, "--random-moves", 4, "--seed", 1)
    assert (varied["warnings"], varied["distinct"]) == ([], 20)
    assert ask("match", "sticks", "random", "random", "--games", 500, "--seed", 1)["warnings"] == []


@pytest.mark.parametrize("text", ["# Comment\r\n3:0\r\n\r\n4:1\r\n", json.dumps({"all": {"a": "3:0", "b": "4:1"}})])
def test_each_opening_is_played_from_both_sides(text, ask):
    Path("openings.txt").write_bytes(text.encode("utf-16"))
    result = ask("match", "sticks", "perfect", "perfect", "--games", 4, "--openings", "openings.txt")
    assert ([seat["wins"] for seat in result["seats"]], [one["wins"] for one in result["agents"]]) == ([0, 4], [2, 2])


@pytest.mark.parametrize(("game", "agents"), [(RACE, ["greedy", "first", "random"]), ("2584", ["greedy"])], ids=str)
def test_compiled_games_between_baselines_are_the_plain_ones(game, agents):
    quick = sparring.match(game, agents, games=12, seed=1, random_moves=1)
    plain = sparring.match(game, agents, games=12, seed=1, random_moves=1, record="plain.jsonl")
    assert (quick.agents, quick.length, quick.distinct) == (plain.agents, plain.length, plain.distinct)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["match", "four-in-a-row", "random", "random"], "takes 3 agents"),
        (["match", "sticks", "first", "first", "--random-moves", 11], "a whole game"),
        (["tournament", "sticks", "random"], "at least 2"),
        (["tournament", "sticks", "random", "first", "--games", 0], "out of range"),
        (["match", "sticks", "random", "random", "--openings", "bad.txt"], "bad.txt, line 2"),
        (["match", "sticks", "random", "random", "--csv", "a.txt", "--record", "a.txt"], "also in use"),
        (["match", "sticks", "random", "random", "--record", "bad.txt"], "holds something else"),
    ],
)
def test_mistakes_are_refused_before_any_game(words, cause, cli):
    Path("bad.txt").write_text("3\n99\n")
    status, out, error = cli(*words)
    assert (status, out, Path("bad.txt").read_text()) == (2, "", "3\n99\n")
    assert cause in error
