from collections import Counter

import pytest
from support import RACE, tic_tac_toe_values

import sparring
from sparring.core.random import stream
from sparring.core.rules import new_moves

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


def test_it_proves_every_value_and_stops_early():
    agent, values = sparring.agent("mcts:time=1h", GAME, seed=1), tic_tac_toe_values()
    for board in sorted(values)[1::150]:
        if not (position := GAME.parse(board)).over:
            for move, value in agent.analyse(position):
                assert abs(position.turn - value) == values[str(position.play(move)).replace("/", "")]


def test_a_lost_seat_puts_the_loss_off():
    assert sparring.agent("mcts:time=1h", GAME, seed=1).choose(GAME.parse("xo./.x./...")) == "c1"


@pytest.mark.parametrize("seed", range(5))
def test_two_seats_block_the_third_together(seed):
    position = sparring.game("four-in-a-row").parse("d6 c4 e4 d5 d3 e3 d4 d7 e5")
    agent = sparring.agent("mcts:sims=20000", position.game, seed=seed)
    first = agent.choose(position)
    assert {first, agent.choose(position.play(first))} == {"e2", "e6"}


class TestReuse:
    GAME = sparring.game("connect-four")

    def visits(self, agent):
        return int(agent._trees[0].nodes[0]["visits"])

    def test_the_subtree_of_the_moves_played_is_kept_whole(self):
        agent, position = sparring.agent("mcts:sims=3000", self.GAME, seed=1), self.GAME.start()
        for _ in range(2):
            position = position.play(move := agent.choose(position)).play(str(move))
        assert self.visits(agent) > agent.simulations == 3000
        tree, waiting, reached = agent._trees[0], [0], 1
        while waiting:
            node = tree.nodes[waiting.pop()]
            children = range(node["first"], node["first"] + node["children"])
            assert not children or children[-1] < tree.used[0]
            if len(children) > 1:
                assert node["visits"] - sum(tree.nodes["visits"][children]) in (0, 1)
            waiting += children
            reached += len(children)
        assert reached > 0.9 * tree.used[0]

    def test_an_unrelated_position_starts_afresh(self):
        agent = sparring.agent("mcts:sims=500", self.GAME, seed=1)
        agent.choose(self.GAME.start())
        agent.choose(self.GAME.parse("1177221"))
        assert self.visits(agent) == 500

    @pytest.mark.parametrize("settings", ["reuse=false", "memory=20K", "threads=2", "playouts=guided"])
    def test_it_beats_greedy_with_any_settings(self, settings):
        assert (
            sparring.match(self.GAME, [f"mcts:sims=2000,{settings}", "greedy"], games=20, seed=1).agents[0].wins >= 19
        )


def test_guided_playouts_win_at_go():
    agents = ["mcts:sims=300,playouts=guided", "random"]
    assert sparring.match("go:size=5,komi=0.5", agents, games=6, seed=1).agents[0].wins == 6


def test_quick_random_moves_are_uniform():
    for name, line in (
        ("go:size=4", "b3 c3 a2 d2 b1 c1 c2 b2"),
        ("connect-four", "444444"),
        ("four-in-a-row:gravity=true", "d1"),
    ):
        position, source = sparring.game(name).parse(line), stream(1)
        rules, legal = position.game.rules, position.moves()
        drawn = Counter(rules._random_move(position._state, new_moves(rules)[0], source) for _ in range(2000))
        assert drawn == pytest.approx({move._code: 2000 / len(legal) for move in legal}, rel=0.25)
