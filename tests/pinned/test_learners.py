"""A seeded run of every learner ends in pinned arrays. They are short, so that a processor's rounding stays small."""

import sys

import numpy as np
import pytest
from safetensors.numpy import load_file

import sparring

NETWORK = {"device": "cpu", "width": 16, "batch": 32}
RUNS = {
    "matchbox": ("sticks", "matchbox", 500, {}),
    "q-table": ("tic-tac-toe", "q-table", 2000, {}),
    "ntuple": ("connect-four", "ntuple", 30, {}),
    "ntuple in tiles": ("2048:rows=2,cols=2", "ntuple", 200, {}),
    "mlp": ("tic-tac-toe", "mlp", 300, NETWORK),
    "dqn": ("tic-tac-toe", "dqn", 300, NETWORK),
    "zero": ("tic-tac-toe", "zero", 40, NETWORK),
    "patterns": ("draughts", "patterns", 60, {"book": 0}),
    "patterns of features": ("tic-tac-toe", "patterns", 200, {}),
}


@pytest.mark.parametrize(("game", "learner", "games", "settings"), RUNS.values(), ids=RUNS)
def test_a_seeded_run_is_what_it_was(game, learner, games, settings, pinned):
    if settings is NETWORK:
        pytest.importorskip("torch")
    if game == "draughts" and sys.platform == "win32":
        pytest.skip("its exp() rounds otherwise, and one changed score changes the games")
    trained = sparring.train(
        game, learner, games=games, seed=1, settings=settings, out="agent.safetensors", exam_games=0
    )
    arrays = sorted(load_file(trained.file).items())
    sums = {name: float(f"{np.abs(array.astype(float)).sum():.9g}") for name, array in arrays}
    expected = pinned({"moves": trained.moves, "sums": sums})
    assert (trained.moves, sums) == (expected["moves"], pytest.approx(expected["sums"], rel=1e-4))
