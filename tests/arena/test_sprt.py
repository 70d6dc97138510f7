import math
import random

import pytest

import sparring
from sparring.arena.sprt import BOUND, Sprt


def verdict_of(elo, rng):
    """Pairs of games that are drawn four times in ten, from openings that favour one colour."""
    test, mean = Sprt(0, 60), 1 / (1 + 10 ** (-elo / 400))
    while not test.verdict:
        bias = rng.uniform(-0.15, 0.15)
        games = (rng.choices((0, 0.5, 1), (0.8 - one, 0.4, one - 0.2))[0] for one in (mean + bias, mean - bias))
        test.add(sum(games) / 2)
    return test.verdict


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (60, "H0")])
def test_it_errs_about_once_in_twenty(elo, wrong):
    rng = random.Random(1)
    assert 0.015 < sum(verdict_of(elo, rng) == wrong for _ in range(300)) / 300 < 0.075


def test_with_only_clean_sweeps_it_is_walds_test_of_a_coin():
    test, chance = Sprt(0, 100), 1 / (1 + 10**-0.25)
    for score in (1, 1, 0, 1, 1, 1, 0):
        test.add(score)
    assert test.llr == pytest.approx(5 * math.log(2 * chance) + 2 * math.log(2 - 2 * chance))


def test_a_match_stops_at_the_verdict_whatever_its_threads(ask):
    one, two = (
        ask("match", "tic-tac-toe", "greedy", "random", "--sprt", "0,50", "--seed", 1, "--threads", n) for n in (1, 2)
    )
    assert (one["sprt"]["verdict"], one["sprt"]["llr"] >= BOUND) == ("H1", True)
    assert one["games"] == 2 * sum(one["sprt"]["rounds"].values()) < 400
    assert (one["sprt"], one["agents"]) == (two["sprt"], two["agents"])


def test_a_weaker_agent_gets_h0_and_too_few_games_get_none(cli):
    assert sparring.match("tic-tac-toe", ["random", "greedy"], sprt=(-10, 10), seed=1).sprt.verdict == "H0"
    assert sparring.match("tic-tac-toe", ["random", "random"], sprt="0,5", games=11).sprt.verdict is None
    assert "H0 accepted" in cli("match", "tic-tac-toe", "first", "first", "--sprt", "0,50")[1]


def test_agents_without_chance_do_not_repeat_one_pair():
    assert sparring.match("tic-tac-toe", ["first", "first"], sprt=(0, 20), seed=1).distinct > 50


@pytest.mark.parametrize(
    ("game", "bounds", "cause"),
    [
        ("sticks", "5", "two differences"),
        ("sticks", "5,0", "smaller Elo"),
        ("sticks", "0,nan", "sprt"),
        ("sticks", "0,1e9", "sprt"),
        ("sticks:players=3", "0,5", "two seats"),
    ],
)
def test_what_cannot_be_tested_is_refused(game, bounds, cause, cli):
    status, _, error = cli("match", game, *["random"] * sparring.game(game).seats, "--sprt", bounds)
    assert (status, cause in error) == (2, True), error
