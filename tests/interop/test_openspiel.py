import pytest

import sparring

pyspiel = pytest.importorskip("pyspiel")

SHARED = [
    "tic-tac-toe",
    "connect-four",
    "four-in-a-row:players=2,rows=4,cols=6",
    "othello",
    "go:size=5",
    "sticks:pile=9,take=9,misere=true",
    "draughts:variant=english",
    "2048",
]


@pytest.mark.parametrize("game", SHARED)
def test_each_side_plays_whole_games_at_the_other(game):
    seats = sparring.game(game).seats
    assert sparring.match(game, ["openspiel:random", "random"][:seats], games=6, seed=1, random_moves=1).games == 6
    bots = [sparring.openspiel_bot(game, "random", seed=1), pyspiel.make_uniform_random_bot(1, 1)][:seats]
    for seed in range(6):
        state = sparring.openspiel_game(game).new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        assert state.is_terminal()


def test_strength_carries_over_both_ways():
    assert sparring.match("connect-four", ["openspiel:mcts:sims=200", "random"], games=10, seed=1).agents[0].wins == 10
    bots = [pyspiel.make_uniform_random_bot(0, 1), sparring.openspiel_bot("tic-tac-toe", "perfect")]
    game = sparring.openspiel_game("tic-tac-toe")
    results = [pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)[1] for _ in range(20)]
    assert (min(results) >= 0, sum(results) > 10) == (True, True)
    own = sparring.openspiel_agent("tic-tac-toe", pyspiel.make_uniform_random_bot)
    assert sparring.match("tic-tac-toe", [own, "perfect"], games=10, seed=1).agents[0].wins == 0


def test_a_game_that_it_lacks_is_refused():
    with pytest.raises(sparring.SettingError, match="OpenSpiel has no draughts"):
        sparring.agent("openspiel:mcts", "draughts")
