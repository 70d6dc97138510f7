import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import DATA

import sparring
from sparring.formats import agent_file, compression
from sparring.learn.quantisation import rounded

FOLDER = DATA / "format-1"
SMALL = Path("small.safetensors")


def test_a_large_tile_network_is_a_fraction_of_its_size_and_as_strong(agent_path, ask):
    sizes = ask("convert", agent_path, SMALL, "--compact")
    assert sizes["bytes"] < sizes["bytes_before"] / 15
    large, small = (sparring.match("2584", [f"{one}:depth=1"], games=5000, seed=1) for one in (agent_path, SMALL))
    assert small.agents[0].score > 0.95 * large.agents[0].score


def test_a_file_that_cannot_shrink_is_copied(ask, cli):
    ask("convert", FOLDER / "zero.safetensors", SMALL, "--compact")
    assert "is a copy" in cli("convert", SMALL, "again.safetensors", "--compact")[1]
    assert Path("again.safetensors").read_bytes() == SMALL.read_bytes()


@pytest.mark.parametrize(("name", "words"), [("zero", "without any replay"), ("q-table", "Nothing was lost")])
def test_it_says_what_resuming_does(name, words, cli):
    assert words in cli("convert", FOLDER / f"{name}.safetensors", SMALL, "--compact")[1]


def test_nothing_is_replaced_unasked(cli):
    whole = Path(shutil.copy(FOLDER / "mlp.safetensors", "mine.safetensors")).read_bytes()
    shutil.copy("mine.safetensors", SMALL)
    Path("notes").write_text("Mine")
    assert "also in use" in cli("convert", "mine", "./mine.safetensors", "--compact", "--force")[2]
    assert "Add --force" in cli("convert", "mine", SMALL, "--compact")[2]
    assert "it holds something else" in cli("convert", "mine", "notes", "--compact", "--force")[2]
    assert "writes an agent file" in cli("convert", "mine", "mine.onnx", "--compact")[2]
    assert Path("mine.safetensors").read_bytes() == SMALL.read_bytes() == whole
    assert (cli("convert", "mine", SMALL, "--compact", "--force")[0], SMALL.read_bytes() != whole) == (0, True)


def test_a_users_game_and_learner_are_not_run(ask):
    Path("theirs.py").write_text("open('ran', 'w').close()\n")
    file = agent_file.load(FOLDER / "mlp.safetensors")
    agent_file.save(Path("odd"), dataclasses.replace(file.header, game="theirs.py", learner="theirs.py"), file.arrays)
    ask("convert", "odd", SMALL, "--compact")
    arrays = agent_file.load(SMALL).arrays
    assert all(np.array_equal(arrays[name], array) for name, array in file.arrays.items())
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "kind", [{"shape": [5]}, {"shape": [3]}, {"shape": [-2, -2]}, {"shape": [1 << 60]}, {"shape": 4}, {"dtype": "F16"}]
)
def test_compressed_arrays_are_checked_even_when_the_checksum_holds(kind):
    header = dataclasses.asdict(agent_file.load(FOLDER / "mlp.safetensors").header)
    described = {"format": 2, **header, "compressed": {"one": {"dtype": "F32", "shape": [4]} | kind}}
    pieces, _ = agent_file._laid_out(described, {"one": compression.compress(np.ones(4, np.float32))}, 8)
    SMALL.write_bytes(b"".join(pieces))
    with pytest.raises(sparring.FileError, match="damaged"):
        agent_file.load(SMALL)


def test_rounding_is_that_of_half_floats():
    weights = np.random.default_rng(1).uniform(0.01, 100, 1000).astype(np.float32) * np.float32([1, -1] * 500)
    assert np.mean(rounded(weights) == weights.astype(np.float16)) > 0.99  # They break ties differently.
