"""Leaving a game of three, counting Go, and passing."""

import io

import pytest
from endings import GO, THREE, WITH_DEAD_STONES, X_IS_WINNING, person

import sparring
from sparring.core.agent import Entrant
from sparring.table.counting import counter_of
from sparring.table.results import Result
from sparring.table.sitting import Resign, Sitting


def agent(name, game):
    return Entrant(name, sparring.agent(name, game, seed=1))


def test_whoever_leaves_a_game_of_three_scores_nothing_and_the_others_play_on():
    game = sparring.game(THREE)
    sitting = Sitting(game.parse(X_IS_WINNING), [], 1)
    sitting.run([agent("greedy", game), person(Resign), agent("first", game)])
    assert (sitting.scores, sitting.position.over) == ((1, 0, 0), True)


@pytest.mark.parametrize(
    ("scores", "kept", "winners"), [((0, 1, 0), (0, 0, 0), None), ((1 / 3,) * 3, (0.5, 0, 0.5), [])]
)
def test_a_stand_in_wins_nothing_for_the_seat(scores, kept, winners):
    start = sparring.game(THREE).start()
    result = Result().without(start, "time", 1).ended(start.game.rules, scores)
    assert (result.scores, result.winners) == (pytest.approx(kept), winners)


def test_the_terminal_counts_go_by_agreement_and_agents_by_the_rules(cli, ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("pass\npass\nb5\nb5\nok\n"))
    _, out, _ = cli("play", GO, "human", "human", "--position", WITH_DEAD_STONES, "--record", "go.jsonl")
    for said in ("Black passed.", "Dead stones: b5, g3.", "Dead stones: g3.", "+ 1.5 komi = 22.5", "Black wins"):
        assert said in out
    assert ask("replay", "go.jsonl")["games"][0]["error"] is None
    assert sparring.game(GO).parse(WITH_DEAD_STONES).play("pass").play("pass").scores == (0, 1)


def test_sgf_has_the_margin_of_the_count(cli, ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("pass\npass\nok\n"))
    cli("play", GO, "human", "human", "--position", WITH_DEAD_STONES, "--record", "go.sgf")
    assert ask("replay", "go.sgf")["games"][0]["result"] == "B+5.5"


@pytest.mark.parametrize(
    ("position", "dead"),
    [
        ("........./ww......./bbwwwwwww/.bbbwbbbw/....b...b/.......b./..b.w..../........./.........:b", "e3"),
        ("e5 c3 g3 c7 g7 c5", ""),
    ],
    ids=["a lone stone in a large territory", "an open board"],
)
def test_the_dead_stones_that_are_proposed(position, dead):
    game = sparring.game("go")
    assert sorted(map(game.rules.geometry.name, counter_of(game.parse(position)).dead())) == dead.split()


@pytest.mark.parametrize("level", ["level-1", "random"])
def test_a_weak_opponent_soon_passes_back(level):
    game = sparring.game(GO)
    sitting = Sitting(game.parse(WITH_DEAD_STONES), [], 1)
    sitting.run([person(*["pass"] * 3), agent(level, game)])
    assert sitting.result.final
