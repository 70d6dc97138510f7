import functools
from xml.etree import ElementTree

import numpy as np
import pytest
from support import RACE, random_game, tic_tac_toe_values

import sparring
from sparring.core.steps import guess
from sparring.study.game_tree import game_tree


def leaf(position):
    rules = position.game.rules
    return np.array(
        position.scores if position.over else [guess(rules, position._state, seat) for seat in range(rules.seats)]
    )


@functools.cache
def textbook(position, depth, hero):
    """Every seat's value. With a hero all others play against it, and with None each plays for itself."""
    if position.over or depth == 0:
        return leaf(position)
    seat = position.turn
    values = [textbook(position.play(move), depth - (seat != sparring.CHANCE), hero) for move in position.moves()]
    if seat == sparring.CHANCE:
        return np.array(position.chances()) @ values
    return max(values, key=lambda value: value[seat] if hero in (None, seat) else -value[hero])


@pytest.mark.parametrize(
    ("name", "settings", "depth"),
    [
        ("connect-four", "threads=1", 4),
        ("connect-four", "threads=2,memory=1K", 4),
        ("othello", "threads=1", 3),
        ("othello:players=3", "mode=paranoid", 3),
        (RACE, "mode=paranoid", 4),
    ],
    ids=str,
)
def test_alpha_beta_gives_the_textbooks_values(name, settings, depth):
    agent = sparring.agent(f"minimax:depth={depth},{settings}", name)
    for position in [one for seed in (1, 2) for one in random_game(name, seed)[2:26:5] if one.turn >= 0]:
        seat = position.turn
        expected = {move: textbook(position.play(move), depth - 1, seat)[seat] for move in position.moves()}
        assert dict(agent.analyse(position)) == pytest.approx(expected)
        assert expected[agent.choose(position)] == pytest.approx(max(expected.values()))


@pytest.mark.parametrize("memory", ["64M", "1K"])
def test_max_n_gives_the_textbooks_values(memory):
    agent = sparring.agent(f"minimax:depth=2,memory={memory}", "othello:players=3")
    for position in random_game("othello:players=3", 1)[21:50:4]:
        for move, value in agent.analyse(position):
            after = position.play(move)
            replies = [leaf(after.play(reply)) for reply in after.moves()]
            best = max(reply[after.turn] for reply in replies)
            assert pytest.approx(value) in [
                reply[position.turn] for reply in replies if np.isclose(reply[after.turn], best)
            ]


def test_it_stops_deepening_once_the_game_is_solved():
    game, values = sparring.game("tic-tac-toe"), tic_tac_toe_values()
    agent = sparring.agent("minimax:time=1h", game)
    for board in sorted(values)[::25]:
        if not (position := game.parse(board)).over:
            assert values[str(position.play(agent.choose(position))).replace("/", "")] == values[board]
            assert agent.depth <= 9


def test_it_wins_at_once_and_puts_a_loss_off():
    game = sparring.game("tic-tac-toe")
    agent = sparring.agent("minimax", game)
    assert (agent.choose(game.parse("x.o/.x./o..")), agent.choose(game.parse("xo./.x./..."))) == ("c1", "c1")


@pytest.mark.parametrize("limit", ["sims=1", "time=0.001ms", "sims=500,threads=2"])
def test_the_least_search_still_takes_a_win(limit):
    position = sparring.game("connect-four").parse("717171")
    assert sparring.agent(f"minimax:{limit}", position.game).choose(position) == "7"


@pytest.mark.parametrize(
    ("name", "line", "agent"),
    [
        ("connect-four", "4433", "minimax:depth=7"),
        ("connect-four", "4433", "mcts:sims=5000"),
        ("tic-tac-toe", "b2 b3", "perfect"),
    ],
)
def test_analysis_gives_the_line_that_leads_to_its_value(name, line, agent, ask):
    game, result = sparring.game(name), ask("analyse", name, "--agent", agent, "--position", line)
    assert result["moves"][0]["value"] == 1
    assert functools.reduce(sparring.Position.play, result["line"], game.parse(result["position"])).scores == (1, 0)


class TestTheDrawnTree:
    def test_alpha_beta_visits_as_many_positions_as_in_the_textbook(self):
        def visits(position, alpha, beta):
            if position.over:
                return position.scores[0], 1
            total = 1
            for move in position.moves():
                value, count = visits(position.play(move), alpha, beta)
                total += count
                alpha, beta = (alpha, min(beta, value)) if position.turn else (max(alpha, value), beta)
                if alpha >= beta:
                    break
            return beta if position.turn else alpha, total

        position = sparring.game("tic-tac-toe").parse("b2 a3 a2 c2")
        root = game_tree(position, 5)
        assert (root.value, sum(node.searched for node in root.walk())) == visits(position, -9, 9)
        assert all(node.value == tic_tac_toe_values()[str(node.position).replace("/", "")] for node in root.children)

    def test_the_picture_has_every_position_and_marks_the_cut_ones(self, ask):
        ask("analyse", "sticks:pile=5", "--agent", "greedy", "--tree", "tree.svg", "--depth", 5)
        kinds = [part.get("class") for part in ElementTree.parse("tree.svg").iter()]
        assert (kinds.count("searched"), kinds.count("cut")) == (19, 1)

    @pytest.mark.parametrize(
        ("words", "remedy"),
        [(["--tree", "t.svg", "--depth", 3], "depth of 2"), (["--tree", "t.png"], ".svg"), (["--depth", 3], "--tree")],
    )
    def test_a_tree_that_cannot_be_drawn_is_refused(self, words, remedy, cli):
        status, _, error = cli("analyse", "four-in-a-row", *words)
        assert (status, remedy in error) == (2, True)
