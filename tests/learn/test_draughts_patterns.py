import dataclasses
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.formats import agent_file
from sparring.games.draughts import evaluation, squares
from sparring.games.draughts.evaluation import Shape, mobility_rows
from sparring.games.draughts.squares import LARGE
from sparring.games.draughts.state import board_in
from sparring.games.draughts.training import fitting

SMALL = {"window": 6, "width": 16, "tables": 0}


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    path = tmp_path_factory.mktemp("patterns") / "learned.safetensors"
    sparring.train("draughts", games=5000, seed=1, settings=SMALL | {"book": 0.005}, out=path, exam_games=0)
    return path


def test_it_learns_to_beat_material(learned):
    agents = [f"{learned}:sims=1000,tables=0,evaluation={kind}" for kind in ("patterns", "material")]
    assert sparring.match("draughts", agents, games=40, seed=1, random_moves=2).agents[0].score > 0.7
    assert len(agent_file.load(learned).arrays["book"]) > 3


def test_it_learns_on_10x10_with_defaults_of_its_own():
    game = "draughts:variant=international"
    for name, games in (("large", 600), ("new", 1)):
        sparring.train(game, games=games, seed=1, settings=SMALL | {"nodes": 100, "book": 0}, out=name, exam_games=0)
    agents = [f"{name}:sims=300,tables=0" for name in ("large", "new")]
    assert sparring.match(game, agents, games=30, seed=1, random_moves=2).agents[0].score > 0.8
    assert agent_file.load(Path("large")).header.settings["lambda"] == 0.85


def test_weights_too_large_for_a_byte_keep_their_values():
    shape, board = evaluation.Shape(squares.SMALL, 6, 16), board_in(sparring.game("draughts").parse("c3-d4")._state)
    weights, tables, logits = fitting.new_weights(shape, None, 1), evaluation.new_tables(shape), []
    for factor in (2, 32):  # Neither step changes what the floats say. The second takes them far past a byte.
        weights.rows[:] *= factor
        weights.output[:] /= [[factor], [factor**2]]
        fitting.publish(shape, weights, tables)
        logits.append(evaluation.evaluate(shape, tables, board))
    assert abs(logits[0]) > 0.1
    assert logits[1] == pytest.approx(logits[0], abs=0.02)


def test_a_seed_repeats_exactly_and_a_run_resumes(learned):
    settings = SMALL | {"book": 0}
    for name in ("one", "two"):
        sparring.train("draughts", games=60, seed=2, settings=settings, out=name, exam_games=0)
    assert np.array_equal(*(agent_file.load(Path(name)).arrays["rows"] for name in ("one", "two")))
    Path("more").write_bytes(learned.read_bytes())
    sparring.train(
        "draughts", games=20, threads=2, settings={"alpha": 0.001, "book": 0}, out="more", resume=True, exam_games=0
    )
    before, after = (agent_file.load(path) for path in (learned, Path("more")))
    assert (after.header.games, after.arrays["book"].tolist()) == (5020, before.arrays["book"].tolist())
    assert np.abs(after.arrays["rows"].astype(int) - before.arrays["rows"]).max() <= 1


@pytest.mark.parametrize(
    "change",
    [
        lambda arrays: {"rows": arrays["rows"][:-1].copy()},
        lambda arrays: {"output": arrays["output"] * np.float32("nan")},
        lambda arrays: {"book": np.zeros(5, np.int64)},
    ],
)
def test_a_file_that_does_not_fit_is_refused(learned, change):
    file = agent_file.load(learned)
    agent_file.save(Path("bad.safetensors"), file.header, {**file.arrays, **change(file.arrays)})
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.agent("bad.safetensors", "draughts")


def test_a_book_move_that_is_not_legal_is_passed_over(learned):
    file = agent_file.load(learned)
    book = np.array(file.arrays["book"])
    book[:, 4] = -1
    agent_file.save(Path("odd.safetensors"), dataclasses.replace(file.header), {**file.arrays, "book": book})
    start = sparring.game("draughts").start()
    assert sparring.agent("odd.safetensors:depth=2,tables=0", "draughts").choose(start) in start.moves()


def test_weights_are_lent_only_to_like_variants(learned):
    assert sparring.agent(learned, "draughts:variant=pool")._book == {}
    with pytest.raises(sparring.FileError, match="was trained for"):
        sparring.agent(learned, "draughts:variant=poddavki")


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("draughts", {"against": "random"}, "its own games alone"),
        ("draughts", {"memory": "1M"}, "Give more memory"),
        ("draughts", {"settings": SMALL | {"alpha": 100}, "seed": 1}, "diverged"),
    ],
)
def test_what_cannot_work_is_refused(game, options, words):
    with pytest.raises(sparring.SettingError, match=words):
        sparring.train(game, "patterns", games=200, exam_games=0, **options)


@pytest.mark.parametrize("learner", ["ntuple", "q-table", "dqn"])
def test_the_general_learners_take_draughts(learner):
    if learner == "dqn":
        pytest.importorskip("torch")
    trained, start = (
        sparring.train("draughts", learner, games=8, seed=1, exam_games=2),
        sparring.game("draughts").start(),
    )
    assert (trained.games, len(trained.analyse(start))) == (8, 7)


@pytest.mark.parametrize(
    ("fen", "safe"), [("W:WK46:B1", (7, 0)), ("W:WK46:B23", (3, 0)), ("B:WK46:BK5", (0, 0)), ("B:WK46:BK1", (7, 6))]
)
def test_a_kings_mobility_leaves_out_the_squares_where_it_would_be_taken(fen, safe):
    shape, board = Shape(LARGE, 8, 8), board_in(sparring.game("draughts:variant=international").parse(fen)._state)
    assert tuple((row - shape.first_mobility) % 16 for row in mobility_rows(shape, board)) == safe
