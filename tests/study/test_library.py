import contextlib
import io
import json
import random
from collections import Counter
from pathlib import Path

import pytest
from support import DATA, outside

from sparring.formats.game_files import share_in
from sparring.study.library import library
from sparring.study.library.entry import entry_of
from sparring.study.replay import replay
from sparring.table.history import History
from sparring.util.text_file import TextFile

LINE = "1. c3-d4 f6-g5 2. g3-f4 g7-f6"


def pdn(white="Иванов, Пётр", black="Sijbrands", moves=LINE, result="1-0", **tags):
    tags = {"White": white, "Black": black, "Result": result, "GameType": "25", **tags}
    return "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"{moves} {result}\n\n"


@pytest.fixture
def add(cli):
    def call(*games, encoding="utf-8"):
        Path("a.pdn").write_text("".join(games), encoding)
        found = json.loads(cli("library", "add", "a.pdn", "--encoding", encoding, "--json")[1])
        return found["added"], found["duplicates"], found["errors"]

    return call


def test_no_game_is_added_twice_however_it_is_written(add, ask):
    assert add(pdn(Date="1947.05.03"), pdn(Date="1947.05.03")) == (1, 1, [])
    assert add(pdn("ИВАНОВ ПЕТР", moves="1.cd4 {Bold} fg5 2.gf4 gf6", Date="1947.??.??"), pdn(), encoding="cp1251") == (
        0,
        2,
        [],
    )
    assert "Bold" in ask("library", "show", 1)["text"]
    assert add(pdn(Date="1950.01.01"), pdn("Other"), pdn(moves=LINE + " 3. b2-c3")) == (3, 0, [])


def test_a_bad_game_is_named_and_the_others_are_added(add):
    added, _, (error,) = add(pdn(), pdn("Bad", moves="1. c3-c4"), pdn("Third"))
    assert (added, error.startswith("a.pdn, game 2, from line 7 (Bad - Sijbrands): Move 1")) == (2, True)


def test_searches_by_tags_and_position(add, ask, cli):
    turned = "1. g3-f4 f6-g5 2. c3-d4 g7-f6"
    add(pdn(Event="Кубок", Date="3.5.1947"), pdn("Ndjofang", "Élise", turned, "0-1", Date="1955"), pdn("X", result="*"))

    def found(*words):
        return [one["id"] for one in ask("library", "find", "draughts", *words)["games"]]

    assert (
        found("--player", "пЕтр иванов")
        == found("--event", "КУБОК")
        == found("--year", 1947)
        == found("--result", "2-0")
        == ["1"]
    )
    assert found("--player", "elise") == found("--year", "1950-1960") == found("--position", "g3-f4") == ["2"]
    assert found("--position", "c3-d4 f6-g5 g3-f4") == found() == ["1", "2", "3"]
    assert found("--player", "%") == found("--player", "'") == found("--origin", "played") == []
    assert found("--skip", 1, "--most", 1) == ["2"]
    moves = ask("library", "find", "draughts")["moves"]
    assert [(one["move"], one["games"], one["score"]) for one in moves] == [("c3-d4", 2, 1.0), ("g3-f4", 1, 0.0)]
    assert ask("library", "find", "draughts", "--position", "g3-f4")["moves"][0]["score"] == 1.0
    assert ask("library", "find", "draughts:variant=brazilian")["count"] == 0
    assert "is no year" in cli("library", "find", "draughts", "--year", "47")[2]


def test_the_explorer_agrees_with_a_plain_count_over_real_games(ask):
    path, counts = outside("pdn", "russian", "ussr1947.cp866.pdn"), Counter()
    games = [one.steps() for one in replay(TextFile(path), None)]
    assert ask("library", "add", path)["added"] == len(games)
    for steps in games:
        counts.update((position._without_history(), str(move)) for position, move in steps[:12])
    for text, _ in random.Random(1).sample(sorted(counts), 10) + [key for key, _ in counts.most_common(5)]:
        moves = ask("library", "find", "draughts", "--position", text)["moves"]
        assert {one["move"]: one["games"] for one in moves} == {
            move: n for (at, move), n in counts.items() if at == text
        }


@pytest.mark.parametrize("name", ["draughts:variant=english", "draughts:variant=international"])
def test_a_game_is_one_game_as_a_record_and_as_pdn(name, ask):
    for file in ("a.jsonl", "a.pdn"):
        ask("match", name, "random", "first", "--games", 2, "--seed", 1, "--threads", 1, "--record", file)
    assert ask("library", "add", "a.jsonl", "a.pdn") == {"added": 2, "duplicates": 2, "errors": []}
    plain, quick = ([entry_of(one) for one in replay(TextFile(Path(file)), None)] for file in ("a.jsonl", "a.pdn"))
    assert [(one.trace.tolist(), one.share) for one in plain] == [(one.trace.tolist(), one.share) for one in quick]


def test_other_games_files_and_games_played_here_are_in_it(ask, cli, monkeypatch):
    notation = DATA / "faults" / "notation"
    assert ask("library", "add", notation / "game.sgf", notation / "othello.pgn")["added"] == 2
    assert (ask("library", "find", "go")["count"], ask("library", "find", "othello")["moves"][0]["move"]) == (1, "f5")
    monkeypatch.setattr("sys.stdin", io.StringIO("a1\nb1\na2\nb2\na3\n"))
    cli("play", "tic-tac-toe", "human", "human")
    found = ask("library", "find", "tic-tac-toe", "--position", "a1 b1")
    assert (found["games"][0]["origin"], found["moves"][0]["score"]) == ("played", 1.0)
    with contextlib.closing(History()) as history:
        history.delete(history.latest(None, 1)[0].id)
    assert ask("library", "find", "tic-tac-toe") == {"count": 0, "games": [], "moves": []}


def test_an_import_that_is_interrupted_can_be_run_again(add, ask, monkeypatch):
    games, calls = [pdn(f"Player {number}") for number in range(10)], []

    def interrupted(game):
        calls.append(game)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return entry_of(game)

    monkeypatch.setattr(library, "_BATCH", 3)
    monkeypatch.setattr(library, "entry_of", interrupted)
    assert (add(*games), add(*games)) == ((6, 0, []), (4, 6, []))
    assert ask("library", "find", "draughts")["moves"][0]["games"] == 10


def test_a_position_that_a_game_repeats_counts_once(add, ask):
    start = "W:WKa1,a3:BKh6,h4"
    add(pdn(moves="1. a1-b2 h6-g5 2. b2-a1 g5-h6 3. a1-c3", FEN=start))
    found = ask("library", "find", "draughts", "--position", start)
    assert (found["count"], [one["move"] for one in found["moves"]]) == (1, ["a1-b2"])


def test_results_are_read_as_people_write_them():
    texts = "1-0", "0:2", "½–½", "1/2-1/2", "1-1", "33-31", "W+R", "B+2.5", "*", "0-0", "White resigned."
    assert [*map(share_in, texts)] == [1, 0, 0.5, 0.5, 0.5, 1, 0, 1, None, None, None]
