"""The tuned learner, move for move against a textbook one that uses the plain rules and dictionaries."""

from collections import defaultdict

import numpy as np
import pytest
from slow_network import patterns_of, places_of

import sparring
from sparring.core.agent import roll
from sparring.core.random import stream
from sparring.games.tiles.search.network import Network
from sparring.games.tiles.search.placers import PLACERS
from sparring.games.tiles.training import kernel
from sparring.jit.kernels import compiled

GAMES = 6
# Without symmetries, slides are exactly equal or clearly different, so rounding cannot change the game.
NETWORK = Network(((0, 1, 2, 3), (4, 5, 6, 7, 8), (0, 3, 6)), (tuple(range(9)),), 12)


class Textbook:
    def __init__(self, method, placer):
        self.method, self.placer = method, placer
        self.game = sparring.game(
            f"2048:rows=3,cols=3,evil={ {'chance': 'off', 'first': 'blind'}.get(placer, placer) }"
        )
        self.weights, self.signed, self.size = defaultdict(float), defaultdict(float), defaultdict(float)
        self.boards, self.chance = set(), stream(1)

    def value(self, position):
        return sum(self.weights[pattern] for pattern in patterns_of(NETWORK, position._state))

    def worth(self, position, move):
        after = position.play(move)
        return after.scores[0] - position.scores[0] + self.value(after)

    def to_come(self, position):
        if position.turn == sparring.CHANCE:
            return np.dot(position.chances(), [self.to_come(position.play(move)) for move in position.moves()])
        moves = position.moves() if position.turn == 0 else []
        return max([0, *(self.worth(position, move) for move in moves)])

    def place(self, position):
        if position.turn == sparring.CHANCE:
            return roll(position, self.chance)
        if self.placer == "first":
            return position.moves()[0]
        return min(position.moves(), key=lambda move: round(self.reply(position.play(move)), 4))

    def reply(self, position):
        """While learning, an evil judges the first opening tile as if the slider were next."""
        if self.placer == "blind":
            return self.to_come(self.game.parse(str(position).replace("drops=2", "drops=1")))
        return self.to_come(self.game.parse(str(position).removesuffix(" drops=1")))

    def correct(self, after, estimate, errors):
        error = estimate + sum(self.method.decay**age * later for age, later in enumerate(errors)) - self.value(after)
        if self.method.steps == 1 and self.method.rate <= kernel.SLOW_RATE:
            error = errors[0]
        self.boards.add(tuple(after._state[:9]))
        for pattern in patterns_of(NETWORK, after._state):
            coherence = abs(self.signed[pattern]) / self.size[pattern] if self.size[pattern] else 1
            self.weights[pattern] += self.method.rate / 3 * error * (coherence if self.method.coherence else 1)
            self.signed[pattern] += error
            self.size[pattern] += abs(error)

    def play(self):
        position, waiting, errors = self.game.start(), [], []
        while True:
            searched = self.method.steps == 1 and self.placer == "blind" and waiting
            expected = min(self.to_come(position.play(cell)) for cell in position.moves()) if searched else None
            while position.turn not in (0, sparring.OVER):
                position = position.play(self.place(position))
            move = max(position.moves(), key=lambda move: round(self.worth(position, move), 4), default=None)
            estimate = move and self.value(position.play(move))
            if waiting:
                errors.append((expected if searched else self.worth(position, move) if move else 0) - waiting[-1][1])
            while waiting and (not move or len(errors) == self.method.steps):
                self.correct(*waiting.pop(0), errors)
                errors.pop(0)
            if not move:
                return position.scores[0]
            position = position.play(move)
            waiting.append((position, estimate))


def run_kernel(method, lanes, games, signed_errors=0.0):
    rules, size = sparring.game("2048:rows=3,cols=3").rules, NETWORK.offsets[-1]
    tables = kernel.Parameters(np.zeros(size, np.float32), np.zeros(2 * size, np.float32))
    tables.errors[::2] = signed_errors
    state = kernel.new_lanes(NETWORK, method, lanes, 20_000, seed=1)
    state.counters["to_start"] = games
    compiled(kernel.learn, rules, NETWORK, purpose="a test", allocates=False)(method, tables, state, 20_000)
    return tables, state.scores[: state.counters["finished"][0]].tolist(), state.counters["slides"][0]


@pytest.mark.parametrize(
    ("rate", "coherence", "steps", "decay", "placer"),
    [
        pytest.param(0.1, False, 1, 1.0, "chance", id="TD(0)"),
        pytest.param(0.2, False, 3, 1.0, "chance", id="3-step"),
        pytest.param(0.2, False, 4, 0.5, "first", id="TD(0.5)"),
        pytest.param(1.0, True, 1, 1.0, "chance", id="TC"),
        pytest.param(0.7, True, 4, 0.5, "blind", id="blind"),
        pytest.param(0.5, False, 1, 1.0, "blind", id="TD(0) on the evil's figure"),
        pytest.param(0.7, True, 2, 0.5, "sighted", id="sighted"),
    ],
)
def test_it_learns_exactly_as_the_textbook_does(rate, coherence, steps, decay, placer):
    method = kernel.Config(rate, coherence, steps, decay, 0, PLACERS[placer])
    (tables, scores, _), textbook = run_kernel(method, 1, GAMES), Textbook(method, placer)
    assert scores == [textbook.play() for _ in range(GAMES)]
    for board in textbook.boards:
        expected = [textbook.weights[pattern] for pattern in patterns_of(NETWORK, board)]
        assert tables.weights[places_of(NETWORK, board, 0)] == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_a_sum_that_another_thread_has_half_written_moves_no_weight_too_far():
    tables, _, _ = run_kernel(kernel.Config(0.5, True, 1, 1.0, 0, 0), 1, 5, signed_errors=3.0)
    assert 0 < np.abs(tables.weights).max() < 1000


def test_lanes_play_exactly_the_games_asked_and_restarts_are_not_counted():
    plain, restarted = (run_kernel(kernel.Config(0.1, False, 1, 1.0, restarts, 0), 8, 61) for restarts in (0, 3))
    assert len(plain[1]) == len(restarted[1]) == 61
    assert restarted[2] > 1.5 * plain[2]


@pytest.mark.parametrize("promotion", [True, False])
def test_a_stage_that_is_never_reached_has_the_last_ones_weights_only_by_promotion(promotion):
    given = {"stages": "16/65536", "promotion": promotion, "hashed": False, "compact": False}
    weights = sparring.train("2048:rows=2,cols=3", games=300, seed=1, settings=given)._learner.params.weights
    first, second, third = weights.reshape(3, -1)
    assert first.any()
    assert not np.array_equal(first, second)
    assert np.array_equal(third, second * promotion)


def test_the_carousel_takes_each_block_in_turn():
    config = kernel.Config(0.1, False, 1, 1.0, 1, 0, carousel=160)
    lanes = kernel.new_lanes(NETWORK, config, 1, 1, seed=1)
    assert kernel.restart_point(config, lanes, 0) == 0
    lanes.state["furthest"] = 500
    assert [kernel.restart_point(config, lanes, 0) * kernel.RESTART_STEP for _ in range(4)] == [160, 320, 480, 160]
