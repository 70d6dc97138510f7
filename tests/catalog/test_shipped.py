import pytest

import sparring
from sparring.catalog.agents import shipped_file
from sparring.formats import agent_file

FLOORS = {"2584": 35_000, "2584:spawn=classic": 200_000, "2048": 120_000}


def test_they_fit_in_12_mb_and_say_how_they_were_made():
    paths = [shipped_file(sparring.game(name)) for name in FLOORS]
    assert sum(path.stat().st_size for path in set(paths)) <= 12_000_000
    for name, path in zip(FLOORS, paths, strict=True):
        assert agent_file.load(path).header.commands[0].startswith(f"sparring train {name} --")


@pytest.mark.parametrize(("game", "floor"), FLOORS.items())
def test_best_is_strong(game, floor):
    assert sparring.match(game, ["best"], games=20, threads=2, seed=1).agents[0].score > floor


def test_best_takes_the_evils_seat_too():
    evil, chance = (
        sparring.match("2584:evil=blind", ["best:depth=1", p], games=20, seed=1) for p in ("best", "random")
    )
    assert evil.agents[0].score < chance.agents[0].score / 2


@pytest.mark.parametrize(
    ("game", "same_as"),
    [("2048:rows=2,cols=2", "perfect"), ("2584:rows=3,cols=4", "expectimax:depth=2"), ("tic-tac-toe", "perfect")],
)
def test_with_nothing_shipped_best_is_the_strongest_search(game, same_as):
    others = ["random"] * (sparring.game(game).seats - 1)
    best, other = (sparring.match(game, [name, *others], games=5, seed=1) for name in ("best", same_as))
    assert (best.plies, best.agents[0].score) == (other.plies, other.agents[0].score)
