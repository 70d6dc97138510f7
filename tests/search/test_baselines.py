from collections import Counter

import pytest

import sparring


def picks(name, game, text, times=200):
    position = sparring.game(game).parse(text)
    agent = sparring.agent(name, game, seed=1)
    return Counter(str(agent.choose(position)) for _ in range(times))


def test_first_takes_the_first_empty_cell_from_the_top_left():
    assert picks("first", "2584:rows=2,cols=2,evil=blind", "1,0/0,0 drops=1") == {"b2": 200}
    assert picks("first", "2584:rows=2,cols=2,evil=sighted", "1,1/0,0 drops=1 tile=3") == {"3@a1": 200}


def test_random_is_uniform():
    assert picks("random", "tic-tac-toe", "xox/oxo/...", 3000) == pytest.approx(
        {"a1": 1e3, "b1": 1e3, "c1": 1e3}, abs=90
    )


def test_greedy_takes_a_win_or_the_most_points_and_otherwise_anything():
    assert picks("greedy", "tic-tac-toe", "xx./oo./...") == {"c3": 200}
    assert len(picks("greedy", "tic-tac-toe", "xx./o../...")) == 6
    assert set(picks("greedy", "2584:rows=2,cols=2", "5,8/3,0")) == {"left", "right"}


@pytest.mark.parametrize("name", ["first", "random", "greedy", "mcts", "expectimax", "perfect"])
@pytest.mark.parametrize(("text", "cause"), [("2,4/4,2", "over"), ("2,0/0,0 drops=1", "chance's turn")])
def test_no_agent_chooses_where_there_is_no_choice(name, text, cause):
    with pytest.raises(sparring.PositionError, match=cause):
        picks(name, "2048:rows=2,cols=2", text)


@pytest.mark.parametrize("name", ["mcts", "expectimax", "perfect"])
def test_a_compiled_agent_refuses_another_games_position(name):
    with pytest.raises(sparring.PositionError, match="was made for"):
        sparring.agent(name, "2048:rows=2,cols=2").choose(sparring.game("tic-tac-toe").start())
