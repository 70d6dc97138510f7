import pytest
from support import RACE

import sparring

AFTER_SLIDE = sparring.game("2584:rows=2,cols=2").parse("1,0/0,0").play("right")
MISTAKES = (sparring.MalformedMoveError, sparring.IllegalMoveError, sparring.AmbiguousMoveError)


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("sideways", sparring.MalformedMoveError, "not a move"),
        ("", sparring.MalformedMoveError, "not a move"),
        ("left", sparring.IllegalMoveError, "placed first"),
        ("1@b2", sparring.IllegalMoveError, "b2 is taken"),
        ("1@d4", sparring.IllegalMoveError, "off the board"),
        ("2@a1", sparring.IllegalMoveError, "cannot be placed"),
        ("a1", sparring.AmbiguousMoveError, "1@a1, 3@a1"),
    ],
)
def test_each_kind_of_bad_move_has_its_own_error(text, kind, cause):
    with pytest.raises(kind, match=cause) as caught:
        AFTER_SLIDE.play(text)
    assert isinstance(caught.value, sparring.SparringError)
    assert isinstance(caught.value, ValueError)
    assert sum(isinstance(caught.value, other) for other in MISTAKES) == 1


def test_a_move_from_another_position_is_checked():
    start = sparring.game("tic-tac-toe").start()
    move = start.moves()[0]
    with pytest.raises(sparring.IllegalMoveError, match="taken"):
        start.play(move).play(move)


def test_a_move_equals_its_text():
    moves = sparring.game("tic-tac-toe").start().play("b2").moves()
    assert ("a1" in moves, "a1" in set(moves), "b2" in moves) == (True, True, False)


def test_nothing_can_be_played_after_the_end():
    with pytest.raises(sparring.IllegalMoveError, match="over"):
        sparring.game("tic-tac-toe").parse("xxx/oo./...").play("a1")


def test_positions_cannot_be_changed():
    start = sparring.game("tic-tac-toe").start()
    start.play("b2")
    start.moves().clear()
    with pytest.raises(AttributeError):
        start.turn = 1
    assert (str(start), len(start.moves())) == (".../.../...", 9)


def test_games_with_equal_settings_differ():
    assert sparring.game("2048").start() != sparring.game("2584").start()
    assert sparring.game("2584:spawn=hard") == sparring.game("2584")
    assert str(sparring.game("2584: Spawn = Classic, rows=4")) == "2584:spawn=classic"


def test_a_game_without_position_text_is_written_as_its_moves():
    assert str(RACE.start().play("7000").play("3")) == "start 7000 3"
    with pytest.raises(sparring.PositionError, match="moves that lead to it"):
        RACE.parse("start 3")


def test_chances_belong_to_chance():
    with pytest.raises(sparring.PositionError, match="not chance's turn"):
        RACE.start().chances()


@pytest.mark.parametrize(
    ("name", "numbered", "plain"),
    [
        ("draughts", "1. c3-d4 b6-a5 2. d4-c5 2... d6:b4", "c3-d4 b6-a5 d4-c5 d6:b4"),
        ("draughts:variant=international", "1.32-28 19-23 2.28x19", "32-28 19-23 28x19"),
        ("connect-four", "1. 4 4 2. 1", "4 4 1"),
    ],
)
def test_the_moves_to_a_position_may_be_numbered(name, numbered, plain):
    game = sparring.game(name)
    assert game.parse(numbered) == game.parse(plain) != game.start()


def test_a_wrong_first_move_of_a_score_sheet_is_named():
    with pytest.raises(sparring.PositionError, match=r"fails at move 1\. .*c3-c4"):
        sparring.game("draughts").parse("1. c3-c4 b6-a5")
