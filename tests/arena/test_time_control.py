import time

import pytest

import sparring
from sparring.search.limits import Limits, allowing


class Slow:
    def __init__(self):
        self.clocks = []

    def set_clock(self, seconds, increment):
        self.clocks.append((seconds, increment))

    def choose(self, position):
        time.sleep(0.2)
        return "1"


def test_a_seat_whose_time_runs_out_loses():
    result = sparring.match("sticks", [slow := Slow(), "first"], games=1, clock="0.25s+10ms")
    assert (result.agents[0].losses, result.forfeits) == (1, {1: "Slow loses, since it ran out of time."})
    assert slow.clocks[:2] == [(0.25, 0.01)] * 2  # The first move is free.
    assert result.move_seconds[0] >= 0.2 > result.move_seconds[1]


def test_a_clock_replaces_the_usual_second_and_shortens_any_limit():
    limits = Limits(), Limits(time=2), Limits(time=9), Limits(depth=3)
    assert [one.seconds() for one in limits] == [1, 2, 9, float("inf")]
    with allowing(5):
        assert [one.seconds() for one in limits] == [5, 2, 5, 5]


def test_searches_keep_to_a_clock(ask):
    result = ask("match", "connect-four", "mcts", "minimax", "--games", 2, "--clock", "1+0.01")
    assert (result["forfeits"], min(result["move_seconds"]) > 0) == ({}, True)


@pytest.mark.parametrize(
    ("game", "clock", "cause"),
    [("sticks", "soon", "10s+0.1s"), ("sticks", "1+2+3", "10s+0.1s"), ("sticks", "0", "time"), ("2048", "1", "winner")],
)
def test_a_clock_that_cannot_work_is_refused(game, clock, cause, cli):
    status, _, error = cli("match", game, *["random"] * sparring.game(game).seats, "--clock", clock)
    assert (status, cause in error) == (2, True), error
