"""Openings and games of Othello, as their players and other programs write them."""

import json
from pathlib import Path

import pytest
from support import DATA, outside

import sparring
from sparring.formats.openings import read_openings
from sparring.games.registry import profile_of
from sparring.util.text_file import TextFile

FAULTS = DATA / "faults"
OTHELLO = sparring.game("othello")
START = "-" * 27 + "OX" + "-" * 6 + "XO" + "-" * 27


def openings(path, game):
    return read_openings(TextFile(Path(path)), played := sparring.game(game), profile_of(played).file_formats)


@pytest.mark.parametrize(
    "given",
    [
        [["b2", "a1"], ["a1", "b2", "c3"]],
        ["b2 a1", "a1 b2 c3"],
        {"centre": ["b2", "a1"], "corner": ["a1", "b2", "c3"]},
        {"all": {"centre": "b2 a1", "corner": "a1 b2 c3"}, "standard": ["centre", "corner"]},
        {"lines": ["b2 a1", "a1 b2 c3"]},
        [{"name": "centre", "moves": ["b2", "a1"]}, {"name": "corner", "position": "a1 b2 c3"}],
    ],
)
def test_json_gives_each_opening_whole(given):
    Path("openings.json").write_text(json.dumps(given))
    game = sparring.game("tic-tac-toe")
    assert openings("openings.json", game) == [game.parse("b2 a1"), game.parse("a1 b2 c3")]


def test_a_mistake_in_a_list_of_moves_is_named():
    Path("openings.json").write_text('[["b2", "b2"]]')
    with pytest.raises(sparring.PositionError, match=r"opening 1.*move 2"):
        openings("openings.json", "tic-tac-toe")


def test_ballots_and_set_ups_are_openings(ask):
    assert len(openings(FAULTS / "openings" / "named.json", "draughts")) == 1
    words = "draughts:variant=english", "random", "first", "--games", 4, "--record", "games.jsonl"
    ask("match", *words, "--openings", FAULTS / "pdn" / "english-setups.pdn")
    assert len({json.loads(line)["start"] for line in Path("games.jsonl").read_text().splitlines()}) == 2


def test_real_ballots_are_read():
    ballots = json.loads(outside("russian_ballots.json").read_text())
    assert len(openings(outside("russian_ballots.json"), "draughts")) == len(set(ballots["all"].values()))
    assert len(openings(outside("othello_xot.txt"), "othello")) == 540


@pytest.mark.parametrize(
    ("name", "plies"), [("othello-packed.txt", 5), ("othello-silent-pass.txt", 10), ("othello.pgn", 4)]
)
def test_othello_replays_as_its_players_write_it(name, plies, ask):
    (game,) = ask("replay", FAULTS / "notation" / name, "--game", "othello")["games"]
    assert (game["plies"], game["error"]) == (plies, None)


@pytest.mark.parametrize("text", ["c4c3f5b4a4a5c2a3d2", "C4 C3 F5 B4 A4 A5 C2 A3 D2", "1. c4c3 2. f5b4 a4a5c2a3 pa d2"])
def test_a_pass_may_be_left_out_of_a_position(text):
    assert OTHELLO.parse(text) == OTHELLO.parse("c4 c3 f5 b4 a4 a5 c2 a3 pass d2")


@pytest.mark.parametrize("text", [f"{START} X", f"{START}X", START, f"{START.lower()} x; D3:+0;"])
def test_a_board_may_be_64_characters(text):
    assert OTHELLO.parse(text) == OTHELLO.start()
    assert OTHELLO.parse(f"{START} O").turn == 1


def test_a_year_of_real_games_replays_to_its_results(ask):
    games = ask("replay", outside("othello_1980.pgn"))["games"]
    assert len(games) == outside("othello_1980.pgn").read_text("utf-8").count("[Event")
    for game in filter(lambda game: game["over"], games):
        black, white = map(int, game["result"].split("-"))
        assert game["scores"][0] == (1 + (black > white) - (black < white)) / 2


def test_broken_json_is_named_with_its_line():
    Path("openings.json").write_text('{\n"centre": ["b2"]\n"corner": ["a1"]}')
    with pytest.raises(sparring.FileError, match=r"not valid JSON.*line 3"):
        openings("openings.json", "tic-tac-toe")


def test_python_takes_lists_of_moves_as_openings():
    sparring.match("tic-tac-toe", ["first"] * 2, games=2, openings=[["b2", "a1"]], record="games.jsonl")
    assert json.loads(Path("games.jsonl").read_text().splitlines()[0])["start"] == ".../.x./o.."


def test_headings_and_scores_beside_othello_games_are_no_moves(ask):
    Path("two.pgn").write_text('[Event "x"]\n1. F5 D6\n\nRound 2 - 14:30\n\n[Event "y"]\n1. F5 F6 33-31\n')
    games = ask("replay", "two.pgn")["games"]
    assert [(game["plies"], game["result"]) for game in games] == [(2, None), (2, "33-31")]
    assert OTHELLO.parse("F5D6C3 33-31") == OTHELLO.parse("f5-d6-c3") == OTHELLO.parse("f5 d6 c3")
