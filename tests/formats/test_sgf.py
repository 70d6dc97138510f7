import json
from pathlib import Path

import pytest
from sgfmill import sgf, sgf_grammar, sgf_moves
from support import DATA

import sparring

GOOD = "(;GM[1]SZ[9]KM[7.5];B[ee];W[cc];B[gc])\n"
STUDY = "(;FF[4]SZ[9]PB[Аня]XY[own]C[a \\] b];B[ee]C[centre](;W[cc]TR[ee];B[gc])(;W[gg]C[or here]))\n"


def replayed(cli, text, *words):
    Path("games.sgf").write_bytes(text if isinstance(text, bytes) else text.encode())
    return json.loads(cli("replay", "games.sgf", "--json", *words)[1])["games"]


def test_a_game_is_read(ask):
    (game,) = ask("replay", DATA / "faults" / "notation" / "game.sgf")["games"]
    assert (game["game"], game["final"]) == ("go", sparring.game("go").parse("e5 c7 g7")._without_history())


@pytest.mark.parametrize(
    ("text", "game", "final"),
    [
        ("(;SZ[3]KM[0,5]AB[aa:ba]AW[cc]PL[W])", "go:size=3,komi=0.5", "bb./.../..w:w"),
        ("(;SZ[3];AB[aa];W[bb];W[cc];AE[bb]AB[ca];B[tt])", "go:size=3,komi=0.0", "b.b/.../..w:w"),
        ("(;SZ[3]KM[375]AP[foxwq])", "go:size=3", ".../.../...:b"),
        ("(;SZ[3]KM[375]AP[Sparring:1])", "go:size=3,komi=375.0", ".../.../...:b"),
        ("(;SZ[3];B[];W[];B[bb])", "go:size=3,komi=0.0", ".../.b./...:w"),
        (
            "(;SZ[7]HA[2]KM[.5]AB[ec][ce];W[dd])",
            "go:size=7,handicap=2",
            "......./......./....b../...w.../..b..../......./.......:b",
        ),
    ],
)
def test_set_ups_and_moves_out_of_turn(cli, text, game, final):
    (found,) = replayed(cli, text)
    assert (found["error"], found["game"], found["final"]) == (None, game, final)


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ("(;GM[3]SZ[8];W[e2e4])", "chess"),
        ("(;SZ[25];B[aa])", "size is 25"),
        ("(;SZ[9:13];B[aa])", "size is 9:13"),
        ("(;SZ[9]KM[much])", "komi"),
        ("(;SZ[9];B[ee];W[ee])", "Move 2: e5 is illegal"),
        ("(;SZ[9];B[ee];W[kk])", "Move 2: W[kk]"),
        ("(;SZ[9]AB[zz])", "set-up stone"),
        ("(;SZ[2]AB[ab][ba]AW[aa])", "no liberty"),
        ("(;SZ[9];B[ee](;W[cc])", "cut short by line 2"),
        ("(;SZ[9];B[ee]\nC[a [5k] 1](;W[cc])(;W[dd]))", "by line 3"),
    ],
)
def test_a_bad_game_is_named_and_the_rest_load(cli, bad, words):
    first, second, third = replayed(cli, f"{GOOD}{bad}\n{GOOD}")
    assert (first["error"], words in second["error"], third["error"], third["plies"]) == (None, True, None, 3)


def test_other_rules_must_suit_the_board(cli):
    assert replayed(cli, GOOD, "--game", "go:komi=2.5")[0]["game"] == "go:komi=2.5"
    assert "go:size=9" in replayed(cli, GOOD, "--game", "go:size=13")[0]["error"]


@pytest.mark.parametrize(
    ("declared", "saved"), [("Shift_JIS",) * 2, ("gb2312",) * 2, ("gb2312", "utf-8"), ("UTF-8", "utf-16")]
)
def test_names_are_read_in_the_declared_encoding_unless_the_file_is_unicode(cli, declared, saved):
    assert replayed(cli, f"(;CA[{declared}]SZ[9]PB[本因坊能]PW[x];B[ee])".encode(saved))[0]["seats"] == [
        "本因坊能",
        "x",
    ]


def test_variations_comments_and_strange_properties_are_kept(cli):
    def whole(tree):
        return [{key: one for key, one in node.items() if key != "CA"} for node in tree.sequence], [
            *map(whole, tree.children)
        ]

    replayed(cli, STUDY.encode("cp1251"), "--out", "copy.sgf", "--encoding", "cp1251")
    assert whole(sgf_grammar.parse_sgf_game(Path("copy.sgf").read_bytes())) == whole(
        sgf_grammar.parse_sgf_game(STUDY.encode())
    )


@pytest.mark.parametrize("game", ["go:size=5", "go:size=7,handicap=3"])
def test_a_record_is_what_another_reader_and_a_replay_find(ask, game):
    for file in "games.sgf", "games.jsonl":
        ask("match", game, "random", "random", "--games", 2, "--seed", 1, "--record", file)
    ask("replay", "games.jsonl", "--out", "converted.sgf")
    ours, *others = (ask("replay", file)["games"] for file in ("games.jsonl", "games.sgf", "converted.sgf"))
    for other in others:
        assert [(one["game"], one["final"], one["scores"]) for one in other] == [
            (one["game"], one["final"], one["scores"]) for one in ours
        ]
    theirs = sgf.Sgf_game.from_bytes(Path("games.sgf").read_bytes())
    board, plays = sgf_moves.get_setup_and_moves(theirs)
    for colour, point in plays:
        point and board.play(*point, colour)
    lead = board.area_score() - theirs.get_komi()
    assert theirs.get_root().get("RE") == f"{'BW'[lead < 0]}+{abs(lead):g}"


def test_what_sgf_cannot_hold_is_refused_before_play(cli):
    for game, agents in ("go:players=3", 3), ("tic-tac-toe", 2):
        status, _, error = cli("match", game, *["random"] * agents, "--record", "games.sgf")
        assert (status, "only Go for two" in error, Path("games.sgf").exists()) == (2, True, False)
    Path("notes.sgf").write_text("My notes")
    assert cli("match", "go:size=3", "random", "random", "--record", "notes.sgf")[0] == 2


def test_openings_come_from_sgf(ask):
    Path("openings.sgf").write_text("(;SZ[5];B[cc];W[bb])")
    ask("match", "go:size=5", "first", "first", "--games", 2, "--openings", "openings.sgf", "--record", "games.sgf")
    assert Path("games.sgf").read_text().count("AB[cc]") == 2
