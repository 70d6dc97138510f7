import json
import tracemalloc
from itertools import pairwise
from pathlib import Path

import pytest
from support import outside, random_game

import sparring
from sparring import PdnGame, PdnMove

NAME = "\u0410\u0431\u0430\u0443\u043b\u0438\u043d \u0412\u0430\u043b\u0435\u043d\u0442\u0438\u043d"
MOVES = "1. c3-d4 b6-c5 2. d4:b6 a7:c5"
FINAL = "W:Wa1,a3,b2,c1,d2,e1,e3,f2,g1,g3,h2:Bb8,c5,c7,d6,d8,e7,f6,f8,g7,h6,h8"


def read(text, encoding="utf-8", game=None):
    Path("games.pdn").write_bytes(text.encode(encoding))
    return list(sparring.read_pdn("games.pdn", game))


def written(games):
    sparring.write_pdn("out.pdn", games)
    return Path("out.pdn").read_text("utf-8")


def test_real_files_are_read_as_expected():
    folder = outside("pdn")
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    for name, file in expected["files"].items():
        games = list(sparring.read_pdn(folder / name))
        wanted = [
            (one["white"] or None, one["plies"], one["final_fen"], one["status"] == "ok") for one in file["games"]
        ]
        sparring.write_pdn("again.pdn", games)
        for found in (games, sparring.read_pdn("again.pdn")):
            assert [
                (one.tags.get("White") or None, one.plies, str(one.final).split()[0], not one.error) for one in found
            ] == wanted, name
    for name, file in expected["not_russian"]["files"].items():
        as_russian = sparring.read_pdn(folder / name, "draughts")
        assert [one.error and one.plies + 1 for one in as_russian] == file["first_illegal_ply"]
        assert all("Czech draughts are not supported" in one.error for one in sparring.read_pdn(folder / name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1251", "cp866", "koi8-r"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_encoding_is_detected(encoding, ending):
    (game,) = read(f'[White "{NAME}"]\n\n% a note\n{MOVES} 1-0\n'.replace("\n", ending), encoding)
    assert (game.tags["White"], str(game.final)) == (NAME, FINAL)


def test_one_name_in_capitals_may_need_its_encoding_named():
    read(f'[White "{NAME.upper()}"] {MOVES}', "cp1251")
    assert next(sparring.read_pdn("games.pdn", encoding="cp1251")).tags["White"] == NAME.upper()


def test_numbers_stray_words_and_a_contradicting_result_are_kept():
    (game,) = read('[Result "1-0"] [FEN "W:Wc3,e3:Bd6,h8"] 23. cd4 (or else ef4) de5 24. d4-d5 0-1')
    assert game.error.startswith("Move 24 by White")
    assert "23. c3-d4 ({or else} 23. e3-f4) 23... d6-e5 24. d4-d5 {0-1} *" in written(game)


def test_a_tag_that_could_not_be_read_back_is_refused():
    with pytest.raises(sparring.SettingError, match="name of a tag"):
        written(PdnGame({"My Tag": "x"}))


def test_western_names_are_read():
    assert read(f'[White "Ren\u00e9 M\u00fcller"] {MOVES}', "cp1252")[0].tags["White"] == "Ren\u00e9 M\u00fcller"


def test_a_code_page_is_named_and_the_user_may_name_another(cli):
    Path("games.pdn").write_bytes(f'{"%" * 300_000}\n[White "{NAME}"] {MOVES}'.encode("cp1251"))
    _, out, notice = cli("replay", "games.pdn")
    assert (NAME in out, "is read as cp1251" in notice) == (True, True)
    _, out, notice = cli("replay", "games.pdn", "--encoding", "cp866")
    assert (NAME.encode("cp1251").decode("cp866")[:5] in out, "is read as" in notice) == (True, False)
    assert "no encoding 'klingon'" in cli("replay", "games.pdn", "--encoding", "klingon")[2]


@pytest.mark.parametrize(
    "text",
    [
        "1.c3d4 b6c5 2.d4xb6 a7xc5 2-0",
        "1. cd4 bc5 2. d:b6 a:c5 1-1",
        "1. C3-D4 B6-C5 2. D4XB6 A7XC5 1/2-1/2",
        "1. \u04413-d4 b6-\u04415 2. d4\u0445b6 \u04307\u0445\u04415 *",
        "01. 22-18  9-14 02. 18: 9  5:14 0-1",
        '[Event      "x"]\n[FEN "W:W21-32:B1-12."]\n' + MOVES,
        '[FEN "W:W21-32:B1-12:H0:F1"] [GameType "25,W,8,8,A0,0"] 1. c3-d4 1... b6-c5 2. d4:b6* a7:c5',
        "Club night\n% a remark\n1. c3-d4! $1 {a { b } c} b6-c5(?) (1... f6-g5 (1... f6-e5) 2. b2-c3) 2. d4:b6 a7:c5",
        "c3-d4, b6-c5, d4:b6, a7:c5",
        "1 c3-d4 b6-c5\n2 d4 x b6 a7 x c5\n1:0",
        "1) c3-d4 b6-c5 (see 3) 2) d4:b6 a7:c5 0,5-0,5",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_every_form_is_read(text, encoding):
    (game,) = read(text, encoding)
    assert (game.error, game.plies, str(game.final)) == (None, 4, FINAL)


@pytest.mark.parametrize(
    ("bad", "plies", "words"),
    [
        (
            "1. c3-d4 b6-c5 2. a3-b4 *",
            2,
            "Move 2 by White (ply 3): Cannot play a3-b4: the capture d4:b6, which",
        ),
        ("1. - - 2. - - 1/2-1/2", 0, "only dashes"),
        ("1. c3-d4 resigns 1-0", 1, "'resigns' is not a move"),
        ("1. c3-d4 {never closed b6-c5 *", 1, "comment is never closed"),
        ("1. c3-d4 (1. a3-b4 *", 1, "variation is never closed"),
        ("1. c3-d4 " + "(" * 5000, 1, "nested"),
        ('[FEN "W:WKa1:Bc3,f2,f4,g5"] 1. a1:e1 *', 0, "fits more than one move"),
        ('[FEN "W:Wa2:Bb8"] *', 0, "a2 is a light square"),
        ('[GameType "27"] 1. 44-38 *', 0, "board is not supported"),
        ('[GameType "25"] 1. 32-28 19-23 2. 28x19 14x23 *', 0, "on 10x10, not 8x8"),
        ('[Variant "Frisian"] 1. c3-d4 *', 0, "Frisian draughts are not supported"),
        ('[GameType "40"] 1. 32-28 *', 0, "give --game draughts:variant=international"),
        ('[GameType "22"] 1. 21-17 *', 0, "Italian draughts are not supported"),
    ],
)
def test_a_bad_game_is_reported_and_the_others_load(bad, plies, words):
    good = f'[Event "good"]\n{MOVES} {{a comment}} *\n'
    games = read(f'{good}[Event "bad"]\n{bad}\n{good}')
    assert [(game.plies, bool(game.error), game.line) for game in games] == [
        (4, False, 1),
        (plies, True, 3),
        (4, False, 5),
    ]
    assert words in games[1].error
    assert written(games).count("[Event") == 3


def test_games_are_told_apart_without_results_or_tags():
    assert [game.plies for game in read(f"{MOVES}\n\n{MOVES}\n")] == [4, 4]
    assert [game.tags for game in read('[White "A"]\n\n[White "B"]\n[White "C"]')] == [
        {"White": "A"},
        {"White": "B; C"},
    ]


def test_english_is_recognised_and_written_with_numbers():
    (game,) = read('[Black "A"] 1. 11-15 22-18 2. 15x22 25x18 1-0')
    assert (str(game.final.game), game.plies) == ("draughts:variant=english", 4)
    assert written(game) == '[Black "A"]\n[Result "1-0"]\n[GameType "21"]\n\n1. 11-15 22-18 2. 15x22 25x18 *\n\n'


def test_a_game_may_go_on_after_a_draw_that_nobody_claimed():
    (game,) = read('[FEN "W:WKc1,a3,h2:BKd8,a7,h6"] ' + "c1-d2 d8-e7 d2-c1 e7-d8 " * 11 + "a3-b4")
    assert (game.error, game.plies, len(game.steps())) == (None, 45, 45)


def test_comments_and_variations_are_kept():
    text = '[White "A \\"B\\""]\n{Before} 1.cd4!? $3 {Why} ba5 (1...bc5 {Or} 2.dxb6 (2.zz9)) 2.bc3 2-0 {After}'
    (game,) = read(text)
    assert (game.notes, game.moves[0]) == (["Before"], PdnMove("cd4", "!?", [3, "Why"]))
    out = written([game])
    assert out.startswith('[White "A \\"B\\""]\n[Result "2-0"]\n[GameType "25"]\n\n')
    body = "{Before} 1. c3-d4!? $3 {Why} 1... b6-a5 (1... b6-c5 {Or} 2. d4:b6 (zz9)) 2. b2-c3 {After} *"
    assert " ".join(out.split("\n\n")[1].split()) == body
    assert written(read(out)) == out


def test_only_an_ambiguous_capture_is_written_with_its_route():
    start = sparring.game("draughts").parse("W:WKa1:Bc3,f2,f4,g5")
    games = [PdnGame.of(start, [move]) for move in ("a1:f6:h4:e1", "a1:d4:g1")]
    assert [line for line in written(games).splitlines() if line[:1] == "1"] == ["1. a1:f6:h4:e1 *", "1. a1:g1 *"]


@pytest.mark.parametrize(
    "settings", ["huffing=true", *(f"variant={one}" for one in ("russian", "pool", "poddavki", "antidraughts"))]
)
def test_random_games_come_back_whole(settings):
    game = sparring.game(f"draughts:{settings}")
    played = [random_game(game, seed) for seed in range(20)]
    moves = [
        [next(move for move in one.moves() if one.play(move) == then) for one, then in pairwise(positions)]
        for positions in played
    ]
    games = [PdnGame.of(game.start(), line) for line in moves]
    assert [one.final for one in read(written(games))] == [positions[-1] for positions in played]


def test_memory_does_not_grow_with_the_file():
    peaks = []
    for count in (1000, 5000):
        Path("big.pdn").write_text(f'[Event "{NAME}"] {MOVES} {{{"word " * 30}}} 1-0 ' * count, "utf-8")
        next(sparring.read_pdn("big.pdn"))
        tracemalloc.start()
        assert sum(game.plies == 4 and game.tags["Event"] == NAME for game in sparring.read_pdn("big.pdn")) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(
    ("data", "words"), [(b"", "no games"), (b"Dear all", "no games"), (b"PK\3\4\0\0", "not plain")]
)
def test_a_file_without_games_is_refused(data, words):
    Path("x.pdn").write_bytes(data)
    with pytest.raises(sparring.FileError, match=words):
        list(sparring.read_pdn("x.pdn"))
