"""Each kind of text file, saved in each way, gives what the clean one gives."""

import re
from pathlib import Path

import pytest

import sparring
from sparring.formats.openings import read_openings
from sparring.games.draughts.pdn.format import Pdn
from sparring.study.replay import replay
from sparring.util.text_file import TextFile

GAME = sparring.game("draughts")
LINES = "c3-d4 f6-e5 d4:f6\ng3-h4 b6-a5\n"
RECORD = '{"format": 1, "game": "draughts:variant=russian", "moves": ["%s", "b6-a5"], "seats": ["a", "b"]}\n'
PDN = '[White "a"]\n[Result "1-0"]\n1. %s b6-a5 1-0\n'


def games(path, game=None):
    return [(one.error, str(one.final), one.plies) for one in replay(TextFile(path), game)]


KINDS = {
    "games.pdn": (PDN % "c3-d4" + PDN % "g3-h4", games),
    "games.jsonl": (RECORD % "c3-d4" + RECORD % "g3-h4", games),
    "games.sgf": ("(;GM[1] SZ[9]KM[-2.5]\nAB[aa][cc:cd];W[ee] ;B[gc])\n(;SZ[5];B[cc])\n", games),
    "moves.txt": (LINES, lambda path: games(path, GAME)),
    "openings.txt": (f"{LINES}W:Wc3,e3:Bb6,f6\n", lambda path: read_openings(TextFile(path), GAME, [Pdn()])),
}
WAYS = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "a title": lambda text: f"Club evening, December 2026\n\n{text}".encode(),
    "a Russian title": lambda text: f"Партии кружка:\n{text}".encode("cp1251"),
    "capitals": lambda text: text.upper().encode(),
    "small letters": lambda text: text.lower().encode(),
    "dashes": lambda text: text.replace("-", "\u2013").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "curly quotes": lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).encode(),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", KINDS)
def test_it_reads_as_the_clean_file_does(name, way):
    (text, read), path = KINDS[name], Path(name)
    path.write_bytes(text.encode())
    clean = read(path)
    path.write_bytes(WAYS[way](text))
    assert (read(path), len(clean) > 1) == (clean, True)


@pytest.mark.parametrize("line", ["c3-d44 f6-e5", "c3-d4 and then"])
def test_a_mistake_in_the_first_line_is_no_title(line):
    Path("moves.txt").write_text(f"{line}\n{LINES}")
    assert [bool(error) for error, _, _ in games(Path("moves.txt"), GAME)] == [True, False, False]
    with pytest.raises(sparring.PositionError, match="line 1"):
        read_openings(TextFile(Path("moves.txt")), GAME, [Pdn()])


@pytest.mark.parametrize("game", [PDN % "c3-d4", "1. c3-d4 b6-a5 1-0\n"])
@pytest.mark.parametrize(
    "title", ["*** Club games ***", "Турнир 12-14 марта", "Starts at 10:30", "Anna \u2013 Boris 1\u20130", "*****\nCup"]
)
def test_nothing_in_a_title_is_taken_for_a_move_or_a_result(title, game):
    Path("clean.pdn").write_text(game)
    Path("titled.pdn").write_text(f"{title}\n\n{game}", "utf-8")
    (clean,), (titled,) = sparring.read_pdn("clean.pdn"), sparring.read_pdn("titled.pdn")
    assert (titled.tags, titled.moves, titled.error) == (clean.tags, clean.moves, None)
    assert titled.notes == title.split("\n")


@pytest.mark.parametrize("line", ["Round one: 1. c3-d4 b6-a5", "Opening c3-d4 b6-a5", "{a long\ncomment} cd4 ba5"])
def test_moves_beside_words_are_no_title(line):
    Path("games.pdn").write_text(f"{line}\n")
    assert [game.plies for game in sparring.read_pdn("games.pdn")] == [2]


@pytest.mark.parametrize(("typed", "plain"), [("1\u20130", "1-0"), ("\u00bd\u2013\u00bd", "1/2-1/2"), ("0 : 2", "0-2")])
def test_a_typographic_result_is_made_plain(typed, plain):
    Path("games.pdn").write_text(f'[result "{typed}"]\n1. c3-d4 {typed}\n', "utf-8")
    (game,) = sparring.read_pdn("games.pdn")
    assert (game.tags, game.moves[0].notes) == ({"Result": plain}, [])


def test_a_game_may_be_named_with_typographic_dashes():
    assert sparring.game("tic\u2013tac\u2013toe") == sparring.game("tic-tac-toe")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["games.pdn", "games.jsonl"])
def test_a_game_is_added_below_a_title_or_refused_and_never_lost(name, encoding):
    path = Path(name)
    path.write_bytes(before := f"Партии клуба\n\n{KINDS[name][0]}".encode(encoding))
    if encoding.startswith(("utf-16", "utf-32")):
        with pytest.raises(sparring.FileError, match="not in UTF-8"):
            sparring.match(GAME, ["random", "random"], games=1, seed=1, record=path)
        assert path.read_bytes() == before
    else:
        sparring.match(GAME, ["random", "random"], games=1, seed=1, record=path)
        assert [error for error, _, _ in games(path)] == [None] * 3


def test_nothing_is_added_to_a_record_that_was_made_a_json_list():
    path = Path("games.jsonl")
    path.write_text(before := f"[\n  {RECORD % 'c3-d4'}]\n")
    with pytest.raises(sparring.FileError, match="holds something else"):
        sparring.match(GAME, ["random", "random"], games=1, seed=1, record=path)
    assert path.read_text() == before


@pytest.mark.parametrize(
    ("command", "suffix"),
    [
        ("puzzles draughts --count 1 --sheet home.pdf", ".html"),
        ("boxes sticks --labels labels.DOCX", ".html"),
        ("match sticks random random --csv results.xlsx", ".csv"),
    ],
)
def test_a_page_or_a_table_is_not_given_the_name_of_another_format(cli, command, suffix):
    status, _, error = cli(*command.split())
    assert (status, f"End its name with {suffix}." in error, Path(command.split()[-1]).exists()) == (2, True, False)
