"""A short, seeded run of what tools/fuzz.py does at length, and every input with which that found a fault."""

import contextlib
import random

import pytest
from fuzz.common import WORDS
from fuzz.targets import TARGETS
from support import DATA

import sparring

FINDINGS = sorted((DATA / "findings").glob("*/*"))
TRIES = dict.fromkeys(TARGETS, 150) | {"library": 20, "compact": 40}  # These wait for the disk.
FEWER = {"pdn": 4}  # The Russian seeds. Each other variant would be compiled.


def damaged(seed, chance):
    at = chance.randrange(len(seed))
    word = chance.choice([b"", bytes([chance.randrange(256)]), chance.choice(WORDS).encode()])
    return seed[:at] + word + seed[at + chance.randrange(3) :]


def is_read(target, data):
    """Any other error than Sparring's own fails the test."""
    with contextlib.suppress(sparring.SparringError):
        TARGETS[target].run(data)
        return True
    return False


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_is_read_or_refused(target):
    seeds, chance = list(TARGETS[target].seeds())[: FEWER.get(target)], random.Random(1)
    assert all(is_read(target, seed) for seed in seeds)
    assert any([is_read(target, damaged(chance.choice(seeds), chance)) for _ in range(TRIES[target])])  # noqa: C419


@pytest.mark.parametrize("path", FINDINGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_what_the_fuzzer_found_is_mended(path):
    """The name says whether it is now read or refused."""
    assert is_read(path.parent.name, path.read_bytes()) == path.name.startswith("read-")
