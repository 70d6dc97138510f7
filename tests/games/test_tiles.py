import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, board_text

import sparring
from sparring.games.tiles.layout import DIRECTIONS
from sparring.games.tiles.slides import slide_every_way
from sparring.jit.kernels import compiled


def notation(position):
    return [str(move) for move in position.moves()]


@pytest.mark.parametrize("name", ["2584", "2048"])
def test_slides_agree_with_outside_programs(name):
    game = sparring.game(name)
    cases = [json.loads(line) for line in (DATA / f"slides_{name}.jsonl").read_text().splitlines()]
    assert len(cases) == 400
    for case in cases:
        position = game.parse(board_text(case["board"]))
        assert (case["move"] in notation(position)) == (case["reward"] is not None)
        if case["reward"] is not None:
            after = position.play(case["move"])
            assert (str(after).split()[0], after.scores) == (board_text(case["after"]), (case["reward"],))


def slide_all(rules, board, after, rewards):
    return slide_every_way(rules, board, after, rewards)


@pytest.mark.parametrize("name", ["2584", "2048"])
@pytest.mark.parametrize(("rows", "cols"), [(4, 4), (2, 2), (2, 3), (3, 3), (4, 2), (3, 4)])
def test_the_tuned_slides_agree_with_the_plain_rules(name, rows, cols):
    rules = sparring.game(f"{name}:rows={rows},cols={cols}").rules
    kernel, rng = compiled(slide_all, rules, purpose="a test"), np.random.default_rng(1)
    after, rewards = np.zeros((4, 16), np.uint8), np.zeros(4, np.float32)
    for lowest in [0] * 300 + list(range(28)) * 20:
        state = rules.start()
        state[: rules.area] = (lowest + rng.integers(1, 5, rules.area)) * (rng.random(rules.area) < 0.8)
        legal = kernel(np.pad(state[: rules.area], (0, 16 - rules.area)).astype(np.uint8), after, rewards)
        for direction in range(4):
            rules.play(slid := state.copy(), direction)
            assert bool(legal >> direction & 1) == rules.can_slide(state, direction)
            assert after[direction].tolist() == slid[: rules.area].tolist() + [0] * (16 - rules.area)
            points = rules.score(slid, 0)
            assert rewards[direction] == (points if points < 2**24 else pytest.approx(points))


@pytest.mark.parametrize(
    ("name", "pair", "top"), [("2048", f"{2**30},{2**30}", 2**31), ("2584", "832040,1346269", 2178309)]
)
def test_tiles_reach_rank_31_and_stop_there(name, pair, top):
    game = sparring.game(f"{name}:rows=2,cols=2")
    assert str(game.parse(f"{pair}/0,0").play("left")) == f"{top},0/0,0 points={top} drops=1"
    assert notation(game.parse(f"{top},{pair.split(',')[1] if name == '2584' else top}/0,0")) == ["down"]


@pytest.mark.parametrize(
    ("name", "drops"),
    [("2584", {"1": 0.75, "3": 0.25}), ("2584:spawn=classic", {"1": 0.9, "2": 0.1}), ("2048", {"2": 0.9, "4": 0.1})],
)
def test_chance_drops_each_tile_anywhere(name, drops):
    start = sparring.game(name).start()
    chances = dict(zip(notation(start), start.chances(), strict=True))
    cells = [col + row for col in "abcd" for row in "1234"]
    assert chances == pytest.approx({f"{tile}@{cell}": share / 16 for tile, share in drops.items() for cell in cells})


def test_a_blind_evil_picks_the_cell_before_chance_picks_the_tile():
    start = sparring.game("2584:evil=blind").start()
    assert (start.turn, notation(start)[:2]) == (1, ["a4", "b4"])
    chosen = start.play("b2")
    assert (chosen.turn, notation(chosen), chosen.chances()) == (sparring.CHANCE, ["1@b2", "3@b2"], [0.75, 0.25])
    ready = chosen.play("3@b2").play("a2").play("1@a2")
    assert (str(ready), ready.turn, notation(ready)) == ("0,0,0,0/0,0,0,0/1,3,0,0/0,0,0,0", 0, list(DIRECTIONS[:3]))


def test_a_sighted_evil_sees_the_tile_first_and_loses_what_the_slider_makes():
    start = sparring.game("2584:evil=sighted").start()
    assert (start.turn, notation(start)) == (sparring.CHANCE, ["1", "3"])
    assert (start.play("3").turn, notation(start.play("3"))[0]) == (1, "3@a4")
    assert start.play("1").play("1@a1").play("1").play("b1").play("left").scores == (2, -2)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("2584", "1,0/0,0", "4 rows of 4"),
        ("2584:rows=2,cols=2", "1,4/0,0", "'4' on b2 is not a tile"),
        ("2048:rows=2,cols=2", f"2,{2**32}/0,0", "is not a tile"),
        ("2048:rows=2,cols=2", "2,-2/0,0", "is not a tile"),
        ("2048:rows=2,cols=2", "2,4/4,2 drops=1", "too many"),
        ("2048:rows=2,cols=2", "2,0/0,0 points=-1", "not a count"),
        ("2048:rows=2,cols=2", "2,0/0,0 drops=1 cell=a1", "not part of a position"),
        ("2048:rows=2,cols=2,evil=blind", "2,0/0,0 drops=1 cell=a2", "not an empty cell"),
        ("2048:rows=2,cols=2,evil=blind", "2,0/0,0 cell=a1", "needs a drop"),
        ("2048:rows=2,cols=2,evil=sighted", "2,0/0,0 drops=1 tile=8", "never dropped"),
    ],
)
def test_bad_positions_are_refused_with_the_cause(name, text, cause):
    with pytest.raises(sparring.PositionError, match=cause):
        sparring.game(name).parse(text)


@pytest.mark.parametrize(
    "text", ["1, 2 / 0, 3", "\ufeff1,2/0,3\r\n", "1,\u00a02/0,3", "1,2/0,3/", "1,2/0,3 POINTS = 0"]
)
def test_positions_are_read_as_people_type_them(text):
    assert str(sparring.game("2584:rows=2,cols=2").parse(text)) == "1,2/0,3"


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"0123,/ =", "1,0/0,2 ", "drops=1 ", "drops=", "points=", "cell=", "a1"])).map("".join)
)
def test_any_text_is_a_playable_position_or_a_clear_error(text):
    game = sparring.game("2584:rows=2,cols=2,evil=blind")
    try:
        position = game.parse(text)
    except sparring.PositionError:
        return
    assert game.parse(str(position)) == position
    assert position.over or position.moves()
