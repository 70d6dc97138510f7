import functools
import json

import numpy as np
import pytest
from support import RACE, SMALL_BOARDS, board_text, outside, random_game, small_game, tic_tac_toe_values

import sparring
from sparring.core.position import Game
from sparring.core.rules import OVER, Rules


@pytest.mark.parametrize("table", SMALL_BOARDS, ids=lambda table: str(small_game(table)))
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


@pytest.mark.parametrize(("number", "evil"), [(0, "blind"), (0, "sighted"), (2, "sighted"), (3, "blind")])
def test_small_boards_against_an_evil(number, evil):
    game = small_game(table := SMALL_BOARDS[number], evil)
    value = table["other_placers"]["evil_cell_first" if evil == "blind" else "evil_tile_first"]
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
        """The scores, and the longest that the game lasts."""
        if position.over:
            return np.array(position.scores), 0
        seat, results = position.turn, [slowly(position.play(move)) for move in position.moves()]
        if seat == sparring.CHANCE:
            values, lengths = zip(*results, strict=True)
            return np.array(position.chances()) @ values, 1 + max(lengths)
        wins = sorted((result for result in results if result[0][seat] == 1), key=lambda result: result[1] > 0)
        values, length = wins[0] if wins else max(results, key=lambda result: (result[0][seat], result[1]))
        return values, 1 + length

    assert sparring.agent("perfect", RACE).values(RACE.start()) == pytest.approx(slowly(RACE.start())[0])


def test_sticks_is_lost_on_multiples_of_one_more_than_the_take():
    game = sparring.game("sticks:pile=1000,take=3")
    solver = sparring.agent("perfect", game)
    for left in (1000, 999, 21, 8, 3):
        assert solver.values(game.parse(str(left)))[0] == (left % 4 > 0)
        assert left % 4 == 0 or solver.choose(game.parse(str(left))) == str(left % 4)


def test_the_second_player_wins_hexapawn(ask):
    result = ask("solve", "hexapawn")
    assert (result["values"], [move["value"] for move in result["moves"]]) == ([0, 1], [0, 0, 0])


def test_it_wins_at_once_and_loses_as_late_as_it_can():
    game = sparring.game("tic-tac-toe")
    solver = sparring.agent("perfect", game)
    assert solver.choose(game.parse("x.o/.x./o..")) == "c1"
    assert solver.analyse(game.parse("xo./.x./..."))[0] == ("c1", 0)


@pytest.mark.parametrize(("name", "count"), [("L3_R1", 300), ("L2_R1", 60), ("L2_R2", 12)])
def test_connect_fourvalues_agree_with_pascal_pons(name, count):
    game = sparring.game("connect-four")
    solver = sparring.agent("perfect:memory=64M", game)
    for row in outside("connect-four", f"Test_{name}.columns.tsv").read_text().splitlines()[1 : 1 + count]:
        moves, _, *scores = row.split("\t")
        expected = {str(col): (1 + np.sign(int(score))) / 2 for col, score in enumerate(scores, 1) if score != "x"}
        assert dict(solver.analyse(game.parse(moves))) == expected


def test_connect_fourendings_agree_with_a_plain_search():
    @functools.cache
    def slowly(position):
        return (
            position.scores[0]
            if position.over
            else (min if position.turn else max)(slowly(position.play(move)) for move in position.moves())
        )

    solver = sparring.agent("perfect:memory=1K", "connect-four")  # A table this small overwrites all the time.
    endings = [line[32] for seed in range(200) if len(line := random_game("connect-four", seed)) > 34]
    assert [solver.values(position)[0] for position in endings] == [slowly(position) for position in endings]
    assert {slowly(position) for position in endings} == {0, 0.5, 1}


def test_a_game_too_large_is_reported_and_not_guessed(cli):
    status, out, _ = cli("solve", "connect-four", "--time", "50ms", "--json")
    assert (status, list(json.loads(out))) == (1, ["error"])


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
