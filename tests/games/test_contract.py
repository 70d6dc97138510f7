"""What every game must do."""

import pickle
from xml.etree import ElementTree

import pytest
from support import RACE, example, random_game

import sparring
from sparring.catalog.games import load_game
from sparring.contract.check import check
from sparring.games.registry import GAMES

VARIANTS = [
    "sticks:pile=30,take=4,players=3,misere=true",
    "four-in-a-row:rows=4,cols=6,k=3,players=4,gravity=true",
    "othello:players=3",
    "go:size=4,players=4",
    "draughts:variant=english,huffing=true",
    "draughts:variant=international",
    "2048:rows=2,cols=3,evil=blind",
    "2584:rows=3,cols=3,evil=sighted,spawn=classic",
]
BUILT_IN = [name for name in GAMES if name != "2048"] + VARIANTS


@pytest.mark.parametrize(
    "name",
    [*BUILT_IN, RACE, *map(example, ("kalah", "pig", "hexcrown"))],
    ids=lambda name: str(name).rpartition("/")[2],
)
def test_the_contract(name):
    outcomes = list(check(load_game(name), 0.2))
    assert [str(one) for outcome in outcomes for one in outcome.violations] == []
    assert outcomes[-1].part == "Symmetries"
    assert "cannot be tested" not in outcomes[-1].detail


@pytest.mark.parametrize("name", [*BUILT_IN, RACE], ids=str)
def test_positions_read_back_pickle_and_draw_themselves(name):
    positions = random_game(name, 1)
    assert str(name) == str(positions[0].game) or sparring.game(str(positions[0].game)) == positions[0].game
    for position in positions[:: 1 + len(positions) // 30]:
        for copy in (position.game.parse(str(position)), pickle.loads(pickle.dumps(position))):
            assert (copy, hash(copy), str(copy), copy.turn) == (position, hash(position), str(position), position.turn)
        assert [position.move(f" {move} ".upper()) for move in position.moves()] == position.moves()
    assert ElementTree.fromstring(positions[-1]._repr_svg_())[0].text == positions[-1]._shown(history=True)
