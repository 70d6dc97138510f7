import dataclasses
import random

import pytest
from support import RACE, SMALL_BOARDS, small_game

import sparring
from sparring.arena.intervals import interval


class Diarist:
    """Plays its last move, and notes what it is told."""

    def __init__(self):
        self.seats, self.seeds, self.seen = [], [], 0

    def reset(self, seed):
        self.seeds.append(seed)

    def observe(self, position, move):
        self.seen += 1

    def choose(self, position):
        if len(self.seats) < len(self.seeds):
            self.seats.append(position.turn)
        return str(position.moves()[0])


def test_agents_rotate_are_reset_and_observe_every_move():
    diarist = Diarist()
    result = sparring.match(RACE, [diarist, "first", "first"], games=6, threads=2, seed=1)
    assert (diarist.seats, len(set(diarist.seeds)), diarist.seen) == ([0, 1, 2, 0, 1, 2], 6, result.plies)
    assert [(agent.name, agent.wins, agent.draws, agent.losses) for agent in result.agents] == [
        (name, 2, 0, 4) for name in ("Diarist", "first", "first")
    ]


def test_scores_follow_the_agent_and_a_shared_top_is_a_draw():
    weak, strong = sparring.match("tic-tac-toe", ["random", "perfect"], games=100, seed=1).agents
    assert (strong.losses, strong.wins, strong.draws) == (0, weak.losses, weak.draws)
    assert strong.wins > 75
    assert strong.score == pytest.approx((strong.wins + strong.draws / 2) / 100) == 1 - weak.score


@pytest.mark.parametrize(("game", "agents"), [("tic-tac-toe", ["mcts:sims=20", "random"]), ("2584", ["greedy"])])
def test_threads_do_not_change_the_results(game, agents):
    one, three = (sparring.match(game, agents, games=20, threads=threads, seed=4) for threads in (1, 3))
    assert dataclasses.replace(three, seconds=one.seconds) == one
    assert sparring.match(game, agents, games=20, seed=5).plies != one.plies


def test_perfect_play_averages_the_exact_value():
    table = SMALL_BOARDS[0]
    result = sparring.match(small_game(table), ["perfect"], games=400, seed=1)
    (agent,) = result.agents
    assert agent.interval[0] < table["value_from_empty"] < agent.interval[1]
    assert (agent.wins, agent.draws, agent.losses) == (None, None, None)
    assert list(result.reached) == [2, 4, 8, 16, 32]
    assert result.reached[2] == 1 >= result.reached[16] > result.reached[32] > 0


@pytest.mark.parametrize(("choose", "cause"), [(lambda position: 1 / 0, "ZeroDivisionError"), (str, "no legal move")])
def test_a_broken_agent_is_named(choose, cause):
    broken = type("Broken", (), {"choose": staticmethod(choose)})()
    with pytest.raises(sparring.AgentError, match=f"Broken .*{cause}"):
        sparring.match("tic-tac-toe", [broken, "random"])


def test_an_interval_keeps_to_what_each_seat_can_score():
    slider, evil = sparring.match("2584:evil=blind", ["greedy", "random"], games=2, seed=1).agents
    assert slider.interval[0] == evil.interval[1] == 0


def test_a_broken_optional_method_is_named():
    forgetful = type("Forgetful", (), {"choose": None.__eq__, "reset": lambda self: None})()
    with pytest.raises(sparring.AgentError, match=r"Forgetful .*reset"):
        sparring.match("tic-tac-toe", [forgetful, "random"])


def test_intervals_match_the_textbook():
    assert interval([1] * 81 + [0] * 182, (0, 1)) == pytest.approx((0.2552, 0.3663), abs=2e-4)  # Agresti and Coull
    assert interval([1, 2, 3, 4, 5, 6], (0, float("inf"))) == pytest.approx((1.5367, 5.4633), abs=5e-3)  # Student
    assert interval([1] * 20, (0, 1))[0] < 0.9


@pytest.mark.parametrize("score_range", [(0, 1), (0, float("inf"))])
def test_intervals_cover_the_truth_95_times_in_100(score_range):
    rng = random.Random(1)
    found = [interval(rng.choices([0, 0.5, 1], [2, 5, 3], k=60), score_range) for _ in range(1500)]
    assert 0.93 < sum(low < 0.55 < high for low, high in found) / 1500 < 0.98
