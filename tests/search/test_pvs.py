"""The principal-variation search outside draughts, against exact solutions."""

import random

import pytest
from support import example, outside, random_game, tic_tac_toe_values

import sparring

DOTS = example("dots", ":size=2")


@pytest.fixture(scope="module")
def dots():
    return sparring.train(DOTS, games=300, seed=1, exam_games=0)


def test_it_plays_tic_tac_toe_perfectly():
    sparring.train("tic-tac-toe", "patterns", games=200, seed=1, out="mine", exam_games=0)
    game, agent, exact = (
        sparring.game("tic-tac-toe"),
        sparring.agent("mine:depth=30", "tic-tac-toe"),
        tic_tac_toe_values(),
    )
    for position in (game.parse(board) for board in list(exact)[::11]):
        if not position.over:
            reached = position.play(agent.choose(position))
            assert exact[str(reached).replace("/", "")] == exact[str(position).replace("/", "")]


def plain_margin(position, seat):
    if position.over:
        return position.game.rules.final_margin(position._state, seat)
    return (max if position.turn == seat else min)(plain_margin(position.play(move), seat) for move in position.moves())


@pytest.mark.parametrize("seed", range(8))
def test_extra_turns_and_margins_agree_with_plain_minimax(dots, seed):
    dots.save("dots")
    position, agent = random_game(DOTS, seed)[6], sparring.agent("dots:depth=40", DOTS)
    found = {move: agent.expected_margin(position, move) for move, _ in agent.analyse(position)}
    assert found == {move: plain_margin(position.play(move), position.turn) for move in position.moves()}


def test_othello_gives_every_disc_difference_of_the_ffo_endings(ask):
    for line in outside("othello_ffo_1-19.obf").read_text().splitlines():
        board, *scores = line.strip("; ").split("; ")
        moves = ask("analyse", "othello", "--position", board, "--agent", "best:time=20s")["moves"]
        assert {one["move"].upper(): one["margin"] for one in moves} == {one[:2]: int(one[3:]) for one in scores}
        assert all(one["proven"] for one in moves)


@pytest.mark.parametrize("seed", range(6))
def test_othellos_last_moves_agree_with_the_plain_rules(seed):
    position, agent = random_game("othello", seed)[-9], sparring.agent("best", "othello")
    found = {move: agent.expected_margin(position, move) for move, _ in agent.analyse(position)}
    assert found == {move: plain_margin(position.play(move), position.turn) for move in position.moves()}


def test_connect_four_is_exact_in_the_middle_game():
    game, agent = sparring.game("connect-four"), sparring.agent("best:time=20s", "connect-four")
    lines = outside("connect-four", "Test_L2_R1.columns.tsv").read_text().splitlines()[1:]
    for moves, _, *scores in (line.split("\t") for line in random.Random(1).sample(lines, 25)):
        exact = {str(1 + col): (int(one) > 0) + (int(one) == 0) / 2 for col, one in enumerate(scores) if one != "x"}
        assert {str(move): value for move, value in agent.analyse(game.parse(moves))} == exact
        assert exact[str(agent.choose(game.parse(moves)))] == max(exact.values())


@pytest.mark.parametrize("game", ["othello", "connect-four"])
def test_every_position_of_a_game_gets_a_legal_move_on_two_threads(game):
    agent = sparring.agent("best:sims=2000,threads=2", game)
    for position in random_game(game, 3)[:-1]:
        assert agent.choose(position) in position.moves()
        assert {move for move, _ in agent.analyse(position)} == set(position.moves())
