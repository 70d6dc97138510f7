from pathlib import Path

import pytest

import sparring

GAME = """[White "Иванов"] [Black "<img src=x>"] [Result "1-0"]
{Начало} 1. c3-d4! $1 {сильно} f6-e5 ({или} 1... f6-g5 2. g3-h4 (2. d4-c5) 2... g7-f6) 2. d4:f6 g7:e5 1-0
"""


def read(client, data, query=""):
    answer = client.http.post(f"/pdn/read{query}", content=data)
    assert answer.is_success, answer.text
    return answer.json()


def written(client, sheet):
    def bare(line):
        kept = ("move", "mark", "glyphs", "lead", "comment")
        return [{key: one[key] for key in kept} | {"variations": [*map(bare, one["variations"])]} for one in line]

    body = {key: sheet[key] for key in ("game", "position", "tags", "comment")} | {"moves": bare(sheet["moves"])}
    return client.http.post("/pdn/write", json=body).content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_game_with_variations_goes_there_and_back(me, encoding):
    sheet = read(me, GAME.encode(encoding))
    first, second = sheet["moves"][:2]
    assert (first["lead"], first["mark"], first["glyphs"], first["comment"]) == ("Начало", "!", [1], "сильно")
    assert second["variations"][0][1]["variations"][0][0]["move"] == "d4-c5"
    Path("out.pdn").write_bytes(data := written(me, sheet))
    (game,) = sparring.read_pdn("out.pdn")
    assert (game.plies, game.tags["Black"], game.tags["Result"]) == (4, "<img src=x>", "1-0")
    assert read(me, data)["moves"] == sheet["moves"]


def test_a_game_is_picked_from_a_file(me):
    sheet = read(me, (GAME + '[White "Petrov"] [GameType "21"] 1. 11-15 23-19 *').encode(), "?number=2")
    assert [game["white"] for game in sheet["games"]] == ["Иванов", "Petrov"]
    assert (sheet["game"], len(sheet["moves"])) == ("draughts:variant=english", 2)


def test_a_score_sheet_with_a_mistake_keeps_the_rest(me):
    sheet = read(me, b"1. cd4 fg5 2. d4-d5 gh4")
    assert ("ply 3" in sheet["error"], len(sheet["moves"]), sheet["moves"][-1]["comment"]) == (True, 2, "d4-d5 gh4")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "no games"), (b"%PDF-1.4", "not plain text"), (b" " * (9 << 20), "limit of 8M")],
    ids=range(3),
)
def test_what_is_no_pdn_is_refused(me, data, cause):
    assert cause in me.http.post("/pdn/read", content=data).json()["error"]


def test_the_engine_ranks_the_moves_and_the_review_marks_a_blunder(me):
    line = {"game": "draughts", "position": "W:Wc3,e3,g3,h2,a1:Bb6,d6,h6,f8,h8"}
    moves = me.post("/analysis", **line, seconds=0.1)["moves"]
    assert [entry["value"] for entry in moves] == sorted((entry["value"] for entry in moves), reverse=True)
    assert all(entry["line"][0] == entry["move"] for entry in moves)
    (verdict,) = me.post("/review", game="draughts", position="W:Wc3:Be5", moves=["c3-d4"])["moves"]
    assert (verdict["mark"], verdict["value"], verdict["better"][0]) == ("??", 0, "c3-b4")
