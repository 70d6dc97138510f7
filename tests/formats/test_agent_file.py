import dataclasses
import json
import random
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

import sparring
from sparring.formats import agent_file

GAME = "2048:rows=2,cols=2"
PATH = Path("мой агент.safetensors")


@pytest.fixture(autouse=True)
def saved(home):
    sparring.train(GAME, games=50, seed=1, out=PATH)
    return agent_file.load(PATH)


def test_it_is_an_ordinary_safetensors_file(saved):
    with safe_open(PATH, framework="numpy") as file:
        assert np.array_equal(file.get_tensor("weights"), saved.arrays["weights"])
        described = json.loads(file.metadata()["sparring"])
    assert (described["format"], described["games"], described["seed"]) == (1, 50, 1)
    assert described["commands"] == [f"sparring train {GAME} --games 50 --threads 1 --seed 1"]


def test_any_flipped_bit_or_cut_is_noticed():
    whole, rng = PATH.read_bytes(), random.Random(1)
    described = len(whole[: whole.index(b"}   ")])
    for place in [*range(8), *rng.sample(range(described), 300), *rng.sample(range(-40_000, 0), 50)]:
        flipped = bytearray(whole)
        flipped[place] ^= 1 << rng.randrange(8)
        for content in (flipped, whole[:place]):
            Path("bad").write_bytes(content)
            with pytest.raises(sparring.FileError, match=r"damaged|newer"):
                sparring.agent("bad", GAME)


def test_it_is_read_alike_where_files_are_not_mapped(saved, monkeypatch):
    monkeypatch.setattr(agent_file, "_MAPS", False)
    read = agent_file.load(PATH)
    assert read.header == saved.header
    assert {name: array.tolist() for name, array in read.arrays.items()} == {
        name: array.tolist() for name, array in saved.arrays.items()
    }


def test_other_tensors_are_not_an_agent():
    save_file({"weights": np.zeros(4, np.float32)}, "model.safetensors")
    with pytest.raises(sparring.FileError, match="no Sparring agent"):
        sparring.agent("model.safetensors", GAME)


def test_a_newer_format_says_so(saved, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(agent_file, "_PLAIN", agent_file.FORMAT + 1)
        agent_file.save(Path("new"), saved.header, saved.arrays)
    with pytest.raises(sparring.FileError, match="newer version"):
        sparring.agent("new", GAME)


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({}, np.zeros(8, np.float32)),
        ({}, np.zeros(4096, np.float64)),
        ({}, np.full(4096, np.nan, np.float32)),
        ({"weights": 8}, np.zeros(8, np.float32)),
        ({"weights": 8, "hashed": True}, np.zeros(8, np.float32)),
        ({"weights": 0, "hashed": True}, np.zeros(0, np.float32)),
        ({"tuples": "0123/0123"}, np.zeros(4096, np.float32)),
        ({"tuples": "012f"}, np.zeros(4096, np.float32)),
        ({"lanes": "many"}, np.zeros(4096, np.float32)),
    ],
)
def test_arrays_are_checked_even_when_the_checksum_holds(saved, settings, weights):
    header = dataclasses.replace(saved.header, settings=saved.header.settings | {"rule": "td"} | settings)
    agent_file.save(Path("bad"), header, {"weights": weights})
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.agent("bad", GAME)
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.train(GAME, games=1, out="bad", resume=True)


@pytest.mark.parametrize("other", ["2048", "2584:rows=2,cols=2", "tic-tac-toe"])
def test_a_file_for_another_game_is_refused(other):
    with pytest.raises(sparring.FileError, match="was trained for 2048:rows=2,cols=2"):
        sparring.agent(PATH, other)
