"""Kernels that run as plain Python give what the compiled ones do."""

import random

import numpy as np
import pytest

import sparring
from sparring.jit import kernels


def positions(game, seed, every):
    """Some of a random game's positions in which a seat has a choice."""
    chance, position, seen = random.Random(seed), game.start(), []
    while not position.over and len(seen) < 150:
        if position.turn >= 0 and len(position.moves()) > 1:
            seen.append(position)
        position = position.play(chance.choice(position.moves()))
    return seen[::-every]


def values(agent, position):
    agent.reset(1)
    return {str(move): value for move, value in agent.analyse(position)}


@pytest.mark.parametrize(
    ("name", "agent", "every"),
    [
        ("connect-four", "best:depth=3", 3),
        ("othello", "best:depth=2", 6),
        ("draughts", "best:depth=3,tables=0", 8),
        ("draughts:variant=international", "best:depth=2,tables=0", 15),
        ("2584", "best:depth=1", 10),
        ("2048", "best:depth=2", 50),
        ("2048:evil=blind", "best:depth=1", 49),
    ],
)
def test_a_search_of_fixed_depth_finds_the_same_values(name, agent, every):
    game = sparring.game(name)
    compiled, plain = sparring.agent(agent, game), sparring.agent(agent, game)
    chosen = positions(game, 1, every)
    assert len(chosen) > 1
    for position in chosen:
        with kernels.uncompiled(), np.errstate(over="raise"):
            found = values(plain, position)
        assert found == pytest.approx(values(compiled, position), rel=1e-4, abs=2e-3), str(position)


@pytest.mark.parametrize("name", ["go", "go:players=3"])
def test_go_plays_by_the_priors_of_the_compiled_search(name):
    game = sparring.game(name)
    compiled, plain = sparring.agent("best", game), sparring.agent("best", game)
    for position in positions(game, 2, 12):
        with kernels.uncompiled(), np.errstate(over="raise"):
            found = values(plain, position)
            assert found[str(plain.choose(position))] == max(found.values()) or found["pass"] == max(found.values())
        expected = {str(position._move_of(node.move)): node.mean for node in compiled._by_priors(position)}
        assert found == pytest.approx(expected, abs=1e-4), str(position)
