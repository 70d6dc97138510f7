import functools

import numpy as np
import pytest
from support import RACE, SMALL_BOARDS, board_text, small_game, tic_tac_toe_values

import sparring
from sparring.core.position import Game
from sparring.core.rules import OVER, Rules

TABLES = pytest.mark.parametrize("table", SMALL_BOARDS, ids=lambda table: str(small_game(table)))


@TABLES
def test_small_boards_against_chance(table):
    game = small_game(table)
    solver = sparring.agent("perfect", game)
    assert solver.values(game.start())[0] == pytest.approx(table["value_from_empty"], abs=1e-7)
    for case in table["positions"]:
        position = game.parse(board_text(case["board"], table["cols"]))
        expected = {move: value for move, value in case["move_values"].items() if value is not None}
        assert solver.values(position)[0] == pytest.approx(case["value"], abs=1e-7)
        if expected:
            assert {str(move): value for move, value in solver.analyse(position)} == pytest.approx(expected, abs=1e-7)
            assert expected[str(solver.choose(position))] == max(expected.values())


@TABLES
@pytest.mark.parametrize(("evil", "key"), [("blind", "evil_cell_first"), ("sighted", "evil_tile_first")])
def test_small_boards_against_an_evil(table, evil, key):
    game = small_game(table, evil)
    value = table["other_placers"][key]
    assert sparring.agent("perfect", game).values(game.start()) == pytest.approx([value, -value], abs=1e-7)


def test_points_already_made_count():
    game = sparring.game("2048:rows=2,cols=2")
    solver = sparring.agent("perfect", game)
    plain, ahead = (solver.values(game.parse(f"2,2/0,0 points={points}"))[0] for points in (0, 100))
    assert ahead == pytest.approx(plain + 100)


def test_every_tic_tac_toe_position():
    game = sparring.game("tic-tac-toe")
    solver, expected = sparring.agent("perfect", game), tic_tac_toe_values()
    assert {board: solver.values(game.parse(board))[0] for board in expected} == expected


def test_three_seats_with_dice_and_extra_turns():
    @functools.cache
    def slowly(position):
        if position.over:
            return np.array(position.scores)
        values = [slowly(position.play(move)) for move in position.moves()]
        if position.turn == sparring.CHANCE:
            return np.array(position.chances()) @ values
        return max(values, key=lambda value: value[position.turn])

    assert sparring.agent("perfect", RACE).values(RACE.start()) == pytest.approx(slowly(RACE.start()))


class NoReturn(Rules):
    """Hop one or two round a ring of four stones. Landing where anyone has been loses."""

    history_size = 5

    def start(self):
        return np.array([0, 0, 0, 1, 0, -7, -7, -7], np.int8)  # Stone, mover, lost; then a count and the stones.

    def history_used(self, state):
        return 1 + state[3]

    def turn(self, state):
        return OVER if state[2] else state[1]

    def moves(self, state, out):
        out[0], out[1] = 1, 2
        return 2

    def play(self, state, move):
        state[0], state[1] = (state[0] + move) % 4, 1 - state[1]
        state[2] = (state[4 : 4 + state[3]] == state[0]).any()
        if not state[2]:
            state[4 + state[3]] = state[0]
            state[3] += 1

    def score(self, state, seat):
        return 1.0 if state[2] and state[1] == seat else 0.0


def test_a_result_that_depends_on_history_is_not_reused():
    game = Game(NoReturn())
    solver = sparring.agent("perfect", game)

    def check(position):
        values = [check(position.play(move)) for move in position.moves()]
        value = max(values, key=lambda value: value[position.turn]) if values else list(position.scores)
        assert solver.values(position) == value
        return value

    check(game.start())


@pytest.mark.parametrize(("budget", "cause"), [("memory=1M", "1M of memory"), ("time=1ms", "more time")])
def test_past_its_budget_it_says_so(budget, cause):
    game = sparring.game("2584:rows=2,cols=3")
    with pytest.raises(sparring.UnsolvedError, match=cause):
        sparring.agent(f"perfect:{budget}", game).choose(game.parse("1,1,0/0,0,0"))
