"""PDN as players of 10x10 write it."""

from pathlib import Path

import pytest
from support import outside

import sparring

NAME = "draughts:variant=international"


def read(text):
    Path("games.pdn").write_text(text, "utf-8")
    return list(sparring.read_pdn("games.pdn"))


@pytest.mark.parametrize(
    "text",
    [
        "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 5-10 2-0",
        "01.32-28 19-23 02.28x19 14x23 03.37-32 10-14 04.41-37 05-10 1-1",
        "1. 32-28 19-23\n2. 28 x 19 14 x 23\n3. 37-32 10-14\n4. 41-37  5-10 0-2",
        '[GameType "20,W,10,10,N2,0"] [FEN "W:W31-50:B1-20"] 1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 41-37 5-10 *',
        '[Site "https://lidraughts.org/abcd1234"]\n[Variant "Standard"]\n[GameType "20"]\n\n'
        "1. 32-28 {[%clock w0:05:00 B0:05:00]} 19-23 {[%clock W0:05:00 b0:04:58]} 2. 28x19 14x23 "
        "3. 37-32 10-14 4. 41-37 5-10 2-0",
    ],
)
def test_every_form_is_read(text):
    (game,) = read(text)
    final = sparring.game(NAME).parse("32-28 19-23 28x19 14x23 37-32 10-14 41-37 5-10")
    assert (game.error, game.doubt, game.final) == (None, None, final)


@pytest.mark.parametrize("capture", ["48x19", "48x39x28x19"])
def test_a_capture_may_be_long_or_short(capture):
    (game,) = read(f'[FEN "W:W48:B1,23,33,43"] 1. {capture} *')
    assert str(game.final) == "B:W19:B1"


def test_games_on_both_boards_may_share_a_file():
    games = read("1. c3-d4 f6-g5 *\n1. 32-28 19-23 *\n1. 11-15 22-18 *")
    assert [(str(game.final.game), game.error) for game in games] == [
        ("draughts", None),
        (NAME, None),
        ("draughts:variant=english", None),
    ]


def test_a_match_is_recorded_with_its_game_type_and_two_points_for_a_win(ask):
    ask("match", NAME, "rules", "random", "--games", 2, "--seed", 1, "--record", "games.pdn")
    found = [(game.tags["GameType"], game.tags["Result"], game.final.over) for game in sparring.read_pdn("games.pdn")]
    assert found == [("20", "2-0", True), ("20", "0-2", True)]


@pytest.mark.parametrize("name", ["wk2003", "nk2003-amsterdam", "DUTCH96H", "Cat.B1"])
def test_real_collections_are_read_whole(name):
    games = list(sparring.read_pdn(outside("pdn", "standard", "succeed", f"{name}.pdn")))
    assert {(str(game.start.game), game.error) for game in games} == {(NAME, None)}


def test_a_score_out_of_ten_is_the_result_and_no_move():
    (game,) = read('[Result "2-8"] 1. 32-28 17-21 2. 37-32 12-17 3. 41-37 8-12 4. 46-41 2-8 2-8 {Delft}')
    assert (game.error, game.plies, game.tags["Result"], game.moves[-1].notes) == (None, 8, "2-8", ["Delft"])


def test_set_ups_that_fit_either_board_follow_their_file_and_are_in_doubt():
    games = read('[FEN "W:W29,13:B22,4"] *\n[FEN "W:W31,K15:B14"] *\n[FEN "W:W31-50:B1-20"] *')
    assert {(str(game.start.game), "may be English" in game.doubt) for game in games} == {(NAME, True)}
