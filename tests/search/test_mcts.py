import pytest
from support import RACE, tic_tac_toe_values

import sparring

GAME = sparring.game("tic-tac-toe")


@pytest.mark.parametrize("threads", [1, 2])
def test_it_keeps_the_exact_value_at_tic_tac_toe(threads):
    agent, values = sparring.agent(f"mcts:sims=20000,threads={threads}", GAME, seed=1), tic_tac_toe_values()
    for board in sorted(values)[::40]:
        if not (position := GAME.parse(board)).over:
            assert values[str(position.play(agent.choose(position))).replace("/", "")] == values[board]


def test_it_weighs_dice_and_plays_for_its_own_seat():
    agent, solver = sparring.agent("mcts:sims=200000", RACE, seed=1), sparring.agent("perfect", RACE)
    for line in ("1 1 1 1 1 1 1", "7000 3 1 1", "1 1 7000 3 7000 0 1"):
        position = RACE.parse(line)
        (move, value), exact = agent.analyse(position)[0], dict(solver.analyse(position))
        assert value == pytest.approx(exact[move], abs=0.04)
        assert exact[move] == pytest.approx(max(exact.values()), abs=0.02)


def test_it_plays_tiles_in_either_seat():
    def score(*agents):
        return sparring.match("2584:rows=3,cols=3,evil=sighted", agents, games=12, seed=1).agents[0].score

    plain = score("random", "random")
    assert score("mcts:sims=100", "random") > 2 * plain
    assert score("random", "mcts:sims=100") < 0.8 * plain


def test_depth_cuts_simulations_short_in_slides():
    game = sparring.game("2584")
    position = game.parse("5,8,0,0/0,0,0,0/0,0,0,0/0,0,0,0")
    values = sparring.agent("mcts:sims=50,depth=1", game).analyse(position)
    assert {str(move): value for move, value in values} == {"left": 13, "right": 13, "down": 0}


def test_a_seed_repeats_and_a_full_tree_still_plays():
    first, second = (sparring.agent("mcts:sims=3000,memory=1K", GAME, seed=5).analyse(GAME.start()) for _ in range(2))
    assert first == second
    assert str(first[0].move) == "b2"


@pytest.mark.parametrize("limit", ["sims=1", "time=0.001ms"])
def test_the_least_search_still_values_every_move(limit):
    assert len(sparring.agent(f"mcts:{limit}", GAME).analyse(GAME.start())) == 9
