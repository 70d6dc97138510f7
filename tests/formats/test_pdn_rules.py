"""Which rules a PDN file is read under, who is credited, and what its headings change."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from support import DATA, outside, random_game

import sparring

FAULTS = DATA / "faults" / "pdn"
ENGLISH = "draughts:variant=english"


def read(text):
    Path("games.pdn").write_text(text, "utf-8")
    return list(sparring.read_pdn("games.pdn"))


def untagged(name, seed, plies=40):
    line = random_game(name, seed)[: plies + 1]
    moves = [next(move for move in one.moves() if one.play(move) == then) for one, then in pairwise(line)]
    shown = (line[0].game._shown(move).replace(":", "x") for move in moves)
    return f'[Event "{seed}"]\n1. {" ".join(shown)} *\n\n'


def test_an_x_in_the_first_move_leaves_a_game_english():
    (game,) = sparring.read_pdn(FAULTS / "english-first-x.pdn")
    assert (str(game.start.game), game.plies, game.error, game.doubt) == (ENGLISH, 4, None, None)


def test_set_ups_in_numbers_are_english_and_no_guess_is_written(cli):
    status, out, notice = cli("replay", FAULTS / "english-setups.pdn", "--out", "new.pdn", "--json")
    assert (status, [game["game"] for game in json.loads(out)["games"]]) == (0, [ENGLISH] * 2)
    assert notice.count("may be Russian") == 1
    assert "GameType" not in Path("new.pdn").read_text()
    assert [str(game.start.game) for game in sparring.read_pdn("new.pdn")] == [ENGLISH] * 2


@pytest.mark.parametrize(("moves", "name"), [("1. c3-d4 f6-g5", "draughts"), ("1. 11-15 22-18", ENGLISH)])
def test_set_ups_follow_the_other_games_of_their_file(moves, name):
    games = read(f'[FEN "W:W21,22:B1,2"] *\n[Event "none"] *\n[Event "x"] {moves} *')
    assert [(str(game.start.game), game.doubt) for game in games] == [(name, None)] * 3


def test_a_problems_moves_tell_its_rules():
    (game,) = read('[FEN "W:WK29:B1,2"] 1. 29-4 *')
    assert (str(game.start.game), game.error) == ("draughts", None)


def test_english_and_russian_games_may_share_a_file():
    games = read("1. 11-15 22-18 *\n1. c3-d4 f6-g5 *\n1. 22-18 9-14 *")
    assert [(str(game.start.game), game.error) for game in games] == [(ENGLISH, None), *[("draughts", None)] * 2]


@pytest.mark.parametrize("name", ["draughts:variant=brazilian", "draughts:variant=pool", "draughts"])
def test_rules_are_told_by_what_is_legal(name):
    games = read("".join(untagged(name, seed, 80) for seed in range(30)))
    assert {(str(game.start.game), game.error) for game in games} == {(name, None)}


def test_one_slip_is_an_illegal_move_and_no_other_variant():
    games = read("".join(untagged("draughts", seed) for seed in range(3)) + "1. c3-d4 b6-c5 2. a3-b4 *")
    assert [bool(game.error) for game in games] == [False, False, False, True]
    assert "Cannot play a3-b4" in games[-1].error


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("1. 21-17 12-15 2. 23-19 11-14 3. 19x12 8x15 4. 28-23 14-18 5. 22x13 9x18 6. 23-20 10-14 *", "Italian"),
        ('[GameType "29,W,8,8,A0,0"] 1. c3-d4 *', "Czech"),
        ('[GameType "23,B,8,8,A1,1"] 1. c1-d2 *', "Jamaican"),
        ("1. c1-d2 f8-e7 2. b2-c1 g7-f8 3. a1-b2 h8-g7 4. c3-d4 f2-e1 5. b2-c3 g3-f2 6. c7-d8 h2-g3 *", "Jamaican"),
    ],
)
def test_other_rules_are_named_and_not_called_illegal(text, rules):
    (game,) = read(text)
    assert f"{rules} draughts are not supported" in game.error


def test_real_collections_get_their_own_rules():
    folder = outside("pdn", "standard", "succeed")
    for name in ("gem", "borderclassics", "Tricks traps and shots"):
        assert {str(game.start.game) for game in sparring.read_pdn(folder / f"{name}.pdn")} == {ENGLISH}
    assert all("Italian" in game.error for game in sparring.read_pdn(folder / "Campionato Assoluto 2005.pdn"))


def test_where_white_starts_in_pool_the_result_names_white_first(ask):
    for file, more in ((FAULTS / "pool-white-starts.pdn", ["--out", "new.pdn"]), ("new.pdn", [])):
        (game,) = ask("replay", file, *more)["games"]
        assert (game["seats"], game["result"], game["tags"]["GameType"]) == (["A", "B"], "1-0", "23,W,8,8,A0,0")
    assert "1. c3-d4 f6-g5 *" in Path("new.pdn").read_text()


@pytest.mark.parametrize(
    ("name", "results"),
    [
        ("gives-result-to-previous", [None, None]),
        ("no-result", [None, None]),
        ("score", ["2-0", "1-1"]),
        ("time", ["2-0", "1-1"]),
        ("time-untagged", ["2-0", "1-1"]),
    ],
)
def test_a_heading_changes_no_game(name, results, ask):
    games = ask("replay", FAULTS / f"heading-{name}.pdn")["games"]
    assert [(game["result"], game["error"]) for game in games] == [(result, None) for result in results]
    assert [game["plies"] for game in games] in ([4, 4], [4, 2])


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("tags", ["", '[White "A"]\n'])
@pytest.mark.parametrize("ending", ["", " *"])
@pytest.mark.parametrize(
    "heading",
    ["Ann - Bob 2-0", "05.03.2024", "2024-03-05 10:30", "Round 2. 10:30", "-----", "Тур 2\nAnn (5) - Bob 1:1"],
)
def test_a_heading_is_a_note_of_the_game_below(heading, ending, tags, gap):
    game = f"{tags}1. c3-d4 f6-g5{ending}"
    first, second = read(f"{game}{gap}{heading}{gap}{game}\n")
    assert (first.tags, first.moves, first.error) == (second.tags, second.moves, None)
    assert ("Result" in first.tags, first.notes, second.notes) == (False, [], heading.split("\n"))


def test_control_characters_never_reach_the_terminal(cli):
    shutil.copy(FAULTS / "escape-codes.pdn", "codes.pdn")
    for words in (["replay", "codes.pdn"], ["analyse", "draughts", "--agent", "mcts:sims=9", "--pdn", "codes.pdn"]):
        status, out, notices = cli(*words)
        assert (status, "Red" in out, {"\x1b", "\x07"} & set(out + notices)) == (0, True, set())


def test_an_interrupted_analysis_does_not_call_its_game_faultless(cli):
    Path("tired.py").write_text(
        "asked = []\ndef choose(position): ...\ndef analyse(position):\n    asked.append(1)\n"
        "    if len(asked) % 3 == 0: raise KeyboardInterrupt\n    return [(move, 0.5) for move in position.moves()]"
    )
    read("1. c3-d4 f6-g5 2. b2-c3 g7-f6 *\n1. e3-d4 *")
    words = "analyse", "draughts", "--agent", "tired.py", "--pdn", "games.pdn", "--out", "marked.pdn"
    status, out, _ = cli(*words)
    assert (status, "stopped after 2 of 4 plies" in out, "0 mistakes" in out) == (130, True, False)
    assert "2. b2-c3 {The analysis was stopped" in Path("marked.pdn").read_text()
    (game,) = json.loads(cli(*words, "--json")[1])["games"]
    assert (game["analysed"], bool(game["error"])) == (2, True)


def test_a_game_that_white_opens_among_english_ones_is_in_doubt():
    assert [bool(game.doubt) for game in read("1. 11-15 23-19 *\n1. 22-18 11-15 *")] == [False, True]
