import io
import random

import pytest

import sparring
from sparring.core.agent import Entrant
from sparring.study import drills

GAME = sparring.game("draughts")


@pytest.fixture(scope="module")
def judge():
    return Entrant("best", sparring.agent(drills.JUDGE, GAME))


@pytest.mark.parametrize("material", ["3K v 1K", "three kings against one", "KKK-K", "3д против 1д"])
def test_material_is_read_as_people_write_it(material, judge):
    position, standing = drills.new_drill(judge, GAME, material, None, random.Random(1))
    _, white, black = str(position).split(":")
    assert (white.count("K"), black.count("K"), standing.proof.result) == (3, 1, "win")


def test_best_play_wins_in_just_the_moves_that_it_says(judge):
    position, standing = drills.new_drill(judge, GAME, "3K v 1K", "win", random.Random(2))
    assert standing.proof.plies > 10
    for left in range((standing.proof.plies + 1) // 2, 0, -1):
        assert str(standing) == f"You win in {left}."
        _, _, position, standing, said = drills.answer(judge, position, str(standing.best))
    assert (position.scores, said) == ((1, 0), "You have won.")


@pytest.mark.parametrize(("material", "result"), [("3K v 1K", "win"), ("1K v 3K", "draw")])
def test_just_the_moves_that_the_solver_faults_throw_the_result(material, result, judge):
    position, _ = drills.new_drill(judge, GAME, material, result, random.Random(3))
    ranked = sparring.agent("perfect", GAME).analyse(position)
    assert ranked[-1].value < ranked[0].value
    for move, value in ranked[:3] + ranked[-3:]:
        assert drills.answer(judge, position, str(move)).thrown == (result if value < ranked[0].value else None)


def test_the_command_takes_a_move_back_that_throws_the_draw(ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("nonsense\n?\nc3-b4\nq\n"))
    found = ask("drill", "draughts", "--position", "W:Wc3:Ba7")
    assert (found["goal"], found["thrown"], found["moves"]) == ("draw", ["c3-b4"], [])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("draughts lots", "is no material"),
        ("draughts 4Kv1K", "--pieces 5"),
        ("draughts 5Kv1K", "at most 5"),
        ("go 1v1", "no tablebases"),
    ],
)
def test_bad_drills_are_refused(words, cause, cli):
    status, _, error = cli("drill", *words.split())
    assert (status, cause in error) == (2, True), error
