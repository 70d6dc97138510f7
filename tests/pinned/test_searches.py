"""Every search visits a pinned number of nodes, and finds pinned values. A change that only tidies keeps them all."""

import pytest
from support import DATA, RACE

import sparring
from sparring.games.tiles.search.searcher import Searcher
from sparring.search.limits import Budget

STORED = DATA / "format-1"
MIDDLE = "W:Wa3,b2,c1,c3,d4,e1,e3,f2,g3,h2:Ba7,b6,b8,c7,d6,e7,f6,f8,g5,h6"
TILES = "1,2,3/0,5,1/0,0,8"
SEARCHES = {
    "alpha-beta": ("minimax:depth=9", "connect-four", "4 4 3"),
    "alpha-beta with chance": ("minimax:depth=4,mode=paranoid", RACE, "start"),
    "max^n": ("minimax:depth=3", "othello:players=3", "start"),
    "solver": ("perfect", "tic-tac-toe", "start"),
    "solver for three": ("perfect", RACE, "start"),
    "UCT": ("mcts:sims=3000", "connect-four", "4 4 3"),
    "UCT with a solver": ("mcts:sims=50000", "tic-tac-toe", "b2 b1"),
    "UCT with chance": ("mcts:sims=300", RACE, "start"),
    "PUCT on n-tuples": (f"{STORED / 'ntuple'}:sims=1000", "connect-four", "4 4 4 3 5"),
    "PUCT on n-tuples to a depth": (f"{STORED / 'ntuple'}:sims=300,depth=3", "connect-four", "4 4 3"),
    "PUCT on n-tuples for three": ("best:sims=300", "four-in-a-row", "d4 e4 d5 c3"),
    "PUCT on a network": (f"{STORED / 'zero'}:sims=200", "tic-tac-toe", "b2 b1"),
    "PUCT on a network to a depth": (f"{STORED / 'zero'}:sims=100,depth=2", "tic-tac-toe", "b2"),
    "PVS": (f"{STORED / 'patterns'}:depth=11,tables=0,book=false", "draughts", MIDDLE),
    "PVS on material": ("best:depth=13,tables=0,evaluation=material", "draughts", MIDDLE),
    "PVS in English": ("best:depth=13,tables=0,evaluation=material", "draughts:variant=english", "11-15 23-19"),
    "PVS on 10x10": ("best:depth=9,tables=0,evaluation=material", "draughts:variant=international", "32-28 18-23"),
    "PVS with tablebases": ("best:depth=10,tables=3,evaluation=material", "draughts", "W:Wa1,c3,Kh2:Bb8,h6"),
    "PVS in Othello": ("best:depth=9,book=false", "othello", "f5d6c3d3c4"),
    "PVS in Connect Four": ("best:depth=13,book=false", "connect-four", "4 4 3"),
    "proof search": ("best:depth=8,tables=3,evaluation=material", "draughts", "W:WKa1,Kc1:Bh6"),
    "expectimax": (f"{STORED / 'ntuple-tiles-hashed'}:depth=4", "2584:rows=3,cols=3", TILES),
    "expectimax against the evil": (
        f"{STORED / 'ntuple-tiles-hashed'}:depth=4",
        "2584:rows=3,cols=3,evil=blind",
        TILES,
    ),
}


@pytest.fixture
def work(monkeypatch):
    """The nodes, simulations or leaves of each slice of every search."""
    counts, spend, at_depth = [], Budget.spend, Searcher._at_depth

    def leaves(*args):
        found = at_depth(*args)
        counts.append(found[1])
        return found

    monkeypatch.setattr(Budget, "spend", lambda budget, done: (counts.append(done), spend(budget, done)))
    monkeypatch.setattr(Searcher, "_at_depth", leaves)
    return counts


@pytest.mark.parametrize(("name", "game", "text"), SEARCHES.values(), ids=SEARCHES)
def test_a_search_is_what_it_was(name, game, text, work, pinned):
    game = sparring.game(game)
    position, agent = game.parse(text), sparring.agent(name, game, seed=1)
    work.clear()
    move, to_choose = str(agent.choose(position)), int(sum(work))
    values = {str(one): round(value, 6) for one, value in agent.analyse(position)}
    found = {"move": move, "to choose": to_choose, "to analyse": int(sum(work)) - to_choose, "values": values}
    expected = pinned(found)
    assert found == expected | {"values": pytest.approx(expected["values"], rel=1e-5, abs=1e-5)}
