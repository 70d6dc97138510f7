"""What differs on 10x10."""

import json
import random

import draughts as referee
import pytest
from support import DATA

import sparring
from sparring.games.draughts.state import board_in
from sparring.games.registry import profile_of
from sparring.search.perft import perft

NAME = "draughts:variant=international"
GAME = sparring.game(NAME)
PERFT = json.loads((DATA / "international_perft.json").read_text())["positions"]


@pytest.mark.parametrize("case", PERFT, ids=["start", "kings", "woldouby"])
def test_perft(case):
    counts = [count for count in case["perft"] if count < 10**8]
    assert [perft(GAME.parse(case["fen"]), depth + 1) for depth in range(len(counts))] == counts


def test_random_games_run_in_step_with_py_draughts():
    def ours(board):
        return board_in(GAME.parse(board.fen)._state)

    chance, draws = random.Random(1), 0
    for _ in range(100):
        position, board = GAME.start(), referee.StandardBoard()
        while not position.over:
            theirs = {}
            for move in list(board.legal_moves):
                board.push(move)
                theirs[ours(board)] = move
                board.pop()
            reached = {board_in(position.play(move)._state): move for move in position.moves()}
            assert (set(reached), board.game_over) == (set(theirs), False), position
            chosen = chance.choice(sorted(reached))
            position = position.play(reached[chosen])
            board.push(theirs[chosen])
        assert board.game_over, position
        draws += position.scores == (0.5, 0.5)
    assert draws > 2


def test_a_capture_has_its_landings_only_where_another_shares_its_ends():
    assert list(map(str, GAME.parse("32-28 19-23").moves())) == ["28x19"]
    assert list(map(str, GAME.parse("W:W48:B43,33,23").moves())) == ["48x19"]
    position = GAME.parse("W:WK4:B13,20,32,37")
    assert sorted(map(str, position.moves())) == ["4x27x38x15", "4x31x42x15"]
    with pytest.raises(sparring.AmbiguousMoveError, match="4x31x42x15"):
        position.play("4x15")


@pytest.mark.parametrize("typed", ["1-7", "01-07", "1 7", "0107", "1 - 7", "01\u201307!"])
def test_a_step_is_read_as_people_type_it(typed):
    assert GAME.parse("B:W50:B1").move(typed) == "1-7"


def test_a_man_is_crowned_only_where_its_move_ends():
    assert str(GAME.parse("W:W12:B8,9,45").play("12x14")) == "B:W14:B45"
    assert str(GAME.parse("W:W12:B8,45").play("12x3")) == "B:WK3:B45"


def test_the_side_with_no_move_wins_antidraughts():
    assert [sparring.game(name).parse("W:W46:B37,41").scores for name in (NAME, "draughts:variant=antidraughts")] == [
        (0, 1),
        (1, 0),
    ]


def test_a_piece_on_the_edge_can_be_huffed():
    assert str(sparring.game(f"{NAME},huffing=true").parse("W:W46,50:B1,41").play("50-45")) == "B:W45:B1,41"


def test_a_capture_does_not_put_off_the_end_of_a_count():
    assert GAME.parse("B:WK28,K47,K49:BK5 short=31").play("5x46").scores == (0.5, 0.5)
    assert not GAME.parse("B:WK28,K47,K49:BK5 short=20").play("5x46").over
    assert GAME.parse("B:WK28,45:BK5 short=9").play("5x46").scores == (0.5, 0.5)


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        ("W:W36,45:B31,22,40", "45x34", "the capture of the most pieces is compulsory, and 36x18 takes 2"),
        ("W:W36:B31,22", "36x27", "must go on from 27: 36x27x18"),
        ("W:W28:B1,32", "28-23", "28x37, which takes 32, is compulsory, since men capture backwards too"),
        ("W:W28:B1", "28-33", "a man cannot step back"),
        ("W:W28:B1", "28-18", "no diagonal leads from 28 to 18"),
        ("W:W28:B1", "28-51", "51 is off the 10x10 board"),
        ("W:WK46:B37,32", "46x28", "32 and 37 cannot be taken in one jump"),
    ],
)
def test_a_refusal_gives_its_reason(fen, move, reason):
    with pytest.raises(sparring.IllegalMoveError, match=reason):
        GAME.parse(fen).play(move)


@pytest.mark.parametrize("fen", ["W:W31,32,K46:B1,2", "W:W31-32,K46:B01,02.", '[FEN "W:WK46,32,31:B1,2:H0:F1"]'])
def test_a_fen_is_read_in_every_form(fen):
    assert str(GAME.parse(fen)) == "W:W31,32,K46:B1,2"


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("W:Wa1,Kc3:Bb8", "on 8x8, not 10x10. Name its variant: draughts for Russian"),
        ("W:W21-32:B1-12", "on 8x8, not 10x10"),
        ("W:W3:B20", "White's man on 3 stands on its crowning rank"),
        ("W:W30-50:B1", "more than 20"),
    ],
)
def test_a_bad_fen_is_refused(fen, words):
    with pytest.raises(sparring.PositionError, match=words):
        GAME.parse(fen)


@pytest.mark.parametrize(
    ("made_for", "given_to", "words"), [(NAME, "draughts", NAME), ("draughts", NAME, "trained for draughts")]
)
def test_an_agent_of_the_other_board_names_its_variant(made_for, given_to, words):
    with pytest.raises(sparring.FileError, match=words):
        sparring.agent(profile_of(sparring.game(made_for)).shipped_file, given_to)
