import contextlib
import itertools
import json
import zlib
from urllib.parse import urlencode

import pytest
from served import Server, eventually

import sparring
from sparring.study.puzzles.files import shipped
from sparring.table.history import History

LOST = "a1 b2 b1 c1 c3 a3"  # X blocks nothing.
numbers = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with contextlib.closing(Server(tmp_path_factory.mktemp("served") / "home", "--classroom")) as running:
        yield running


@pytest.fixture
def teacher(server):
    return server.visitor(server.key("link"))


@pytest.fixture
def pupil(server, teacher):
    """Adds one, who signs in on a device that has no secret."""

    def add(name):
        (added,) = teacher.post("/pupils", names=name, **{"class": str(next(numbers))})["added"]
        (client := server.visitor()).post("/sign-in", code=added["code"])
        client.path, client.id, client.code = f"/pupils/{added['id']}", added["id"], added["code"]
        return client

    return add


def lose(client, **more):
    client.play(table := client.open("tic-tac-toe", "human", "human", **more), *LOST.split())
    return table


def test_a_pupil_has_their_games_on_any_device_and_sees_nobody_elses(server, teacher, pupil):
    ann, bo = pupil("Ann"), pupil("Bo")
    table, lesson = lose(ann, names=["Batman"]), ann.post("/lessons")["id"]
    attempt = ann.post("/puzzles/next", game="draughts")["id"]
    saved = ann.post("/library/analyses", game="draughts", moves=[{"move": "a3-b4"}])["id"]
    (phone := server.visitor()).post("/sign-in", code=ann.code)
    assert (phone.get(table)["seats"][0]["name"], phone.get(f"/lessons/{lesson}")["name"]) == ("Ann", "Ann")
    (played,) = phone.get("/library?game=tic-tac-toe")["games"]
    for path in (table, ann.path, f"/lessons/{lesson}", f"/library/{saved}", f"/library/{played['id']}"):
        assert bo.refusal("GET", path)[0] == 404
    assert (
        bo.refusal("POST", f"/puzzles/attempts/{attempt}/hint")[0]
        == bo.refusal("DELETE", f"/library/{saved}")[0]
        == 404
    )
    for game in ("tic-tac-toe", "draughts&position=a3-b4&origin=saved"):
        assert bo.get(f"/library?game={game}") == {"count": 0, "games": [], "moves": []}
    for path in ("/pupils", "/pupils/cards", "/pupils/csv", "/browsers", f"{ann.path}/export", f"{ann.path}/card"):
        assert ann.refusal("GET", path)[0] == 403
    assert ann.get(ann.path)["code"] is None
    phone.post("/sign-out")
    assert phone.refusal("GET", table)[0] == 401
    teacher.post(f"{ann.path}/code")
    assert ann.refusal("GET", table)[0] == 401


def test_wrong_codes_are_slowed_down_whatever_the_cookie(home):
    with contextlib.closing(Server(home, "--classroom")) as server:
        (ann,) = server.visitor(server.key("link")).post("/pupils", names="Ann")["added"]
        answers = [server.visitor().refusal("POST", "/sign-in", code=str(guess))[0] for guess in range(8)]
        assert (answers[:5], 429 in answers) == ([400] * 5, True)
        page = server.visitor().http.post(f"{server.address}/sign-in", data={"code": '"><b>'})
        assert '"><b>' not in page.text
        eventually(lambda: server.visitor().http.post("/sign-in", json={"code": ann["code"]}).is_success, pause=1)


def test_games_are_reviewed_and_blunders_become_homework(teacher, pupil):
    ann = pupil("Ann")
    lose(ann)
    report = eventually(lambda: (found := teacher.get(ann.path))["mistakes"] and found, pause=0.5)
    (mistake,), (week,) = report["mistakes"], report["weeks"]
    assert (mistake["move"], mistake["good"], week["games"], week["themes"]) == ("c3", ["a3"], 1, {"missed threat": 1})
    assert [teacher.post(f"{ann.path}/homework")["added"] for _ in range(2)] == [1, 0]
    assert "Ann" in teacher.http.get(f"{ann.path}/homework").text
    assert ann.get("/puzzles?game=draughts")["homework"] == [{"game": "tic-tac-toe", "count": 1}]
    attempt = ann.post("/puzzles/next", game="tic-tac-toe")
    assert (attempt["purpose"], attempt["position"]) == ("homework", mistake["position"])
    assert ann.post(f"/puzzles/attempts/{attempt['id']}/moves", move="a3")["done"]
    assert teacher.get(ann.path)["mistakes"][0]["homework"] == "solved"


def test_a_puzzle_keeps_its_secret_and_explains_a_wrong_move(pupil):
    ann = pupil("Ann")
    first = ann.post("/puzzles/next", game="draughts")
    path, solution = (
        f"/puzzles/attempts/{first['id']}",
        {one.position: one.solution for one in shipped(sparring.game("draughts"))}[first["position"]],
    )
    wrong = next(one["move"] for one in first["frames"][0]["moves"] if one["move"] != solution[0])
    assert (first["solution"], ann.refusal("POST", f"{path}/why", move=wrong)[0]) == (None, 409)
    assert ann.refusal("POST", f"{path}/moves", move="a1-a2")[0] == 400
    missed = ann.post(f"{path}/moves", move=wrong)
    assert (missed["right"], missed["your_rating"] < first["your_rating"]) == (False, True)
    assert ann.post(f"{path}/why", move=wrong)["text"].startswith(wrong)
    answers = [ann.post(f"{path}/moves", move=move) for move in solution[::2]]
    assert [frame["move"] for one in answers for frame in one["frames"]] == solution
    assert (answers[-1]["done"], answers[-1]["your_rating"]) == (True, missed["your_rating"])


def test_only_a_puzzles_last_move_may_arrive_twice_and_it_gets_the_same_answer(pupil):
    attempt = (ann := pupil("Ann")).post("/puzzles/next", game="draughts")
    path = f"/puzzles/attempts/{attempt['id']}/moves"
    (solution,) = (one.solution for one in shipped(sparring.game("draughts")) if one.position == attempt["position"])
    wrong = next(one["move"] for one in attempt["frames"][0]["moves"] if one["move"] != solution[0])
    assert ann.refusal("POST", path, move=solution[0], ply=2)[0] == 409
    for move in solution[::2]:
        ply, attempt = attempt["ply"], ann.post(path, move=move, ply=attempt["ply"])
        assert ann.post(path, move=move, ply=ply) == attempt
        assert ann.refusal("POST", path, move=wrong, ply=0)[0] == 409
    assert (attempt["done"], attempt["missed"]) == (True, False)
    assert ann.refusal("POST", path, move=wrong, ply=attempt["ply"])[0] == 409


def test_the_teacher_mines_puzzles_for_a_game_that_ships_none(teacher, pupil):
    assert "teacher can make some" in (ann := pupil("Ann")).refusal("POST", "/puzzles/next", game="sticks")[1]
    assert ann.refusal("POST", "/puzzles/mining", game="sticks")[0] == 403
    teacher.post("/puzzles/mining", game="sticks", count=2)
    assert (
        eventually(lambda: not (state := teacher.get("/puzzles/mining"))["running"] and state, pause=0.3)["found"] == 2
    )
    assert ann.post("/puzzles/next", game="sticks")["purpose"] == "new"
    assert teacher.http.get("/puzzles/sheet?game=sticks").text.count("<figure>") == 2


def test_an_analysis_is_saved_with_its_notes_and_counts_once(teacher):
    text = '[White "Aa"]\n[Black "Bb"]\n[GameType "26"]\n1. e3-d4 f6-g5 1-0\n'
    assert teacher.http.post("/library/files?name=a.pdn", content=text).json()["added"] == 1
    game, search = "draughts:variant=brazilian", "/library?" + urlencode({"game": "draughts:variant=brazilian"})
    (filed,) = teacher.get(search)["games"]
    for comment in ("First", "Заметка"):
        moves = [{"move": "e3-d4", "comment": comment, "variations": [[{"move": "a3-b4"}]]}, {"move": "f6-g5"}]
        saved = teacher.post("/library/analyses", game=game, tags={"White": "Aa", "Black": "Bb"}, moves=moves)["id"]
    assert (teacher.get(search)["moves"][0]["games"], teacher.get(f"{search}&origin=saved")["count"]) == (1, 1)
    assert teacher.get(f"/library/{filed['id']}")["saved"] == saved
    assert "{Заметка} (1. a3-b4)" in teacher.http.get(f"/library/{filed['id']}/pdn").text
    teacher.ask("DELETE", f"/library/{saved}")
    assert "Заметка" not in teacher.http.get(f"/library/{filed['id']}/pdn").text


def test_an_upload_cannot_name_a_file_to_run(teacher, tmp_path):
    (tmp_path / "own.py").write_text("open('ran', 'w')")
    record = json.dumps({"game": str(tmp_path / "own.py"), "moves": []})
    assert "Start Sparring with that file" in teacher.http.post("/library/files", content=record).json()["errors"][0]


def test_a_browsers_games_and_boxes_are_given_to_a_pupil(server, teacher, pupil):
    stranger, ann = server.visitor(server.key("class_link")), pupil("Ann Lee")
    table, lesson = lose(stranger, names=["Annie"]), "/lessons/" + stranger.post("/lessons", name="Annie")["id"]
    (browser,) = (one for one in teacher.get("/browsers")["browsers"] if one["names"] == ["Annie"])
    assert teacher.post(f"{ann.path}/records", browser=browser["id"]) == {"games": 1}
    assert (ann.get(table)["seats"][0]["name"], ann.get(lesson)["own"]) == ("Ann Lee", True)
    assert stranger.refusal("GET", table)[0] == stranger.refusal("GET", lesson)[0] == 404
    assert teacher.refusal("POST", f"{ann.path}/records", browser="teacher")[0] == 400


def test_a_tournament_takes_results_from_the_app_and_outlives_an_erased_pupil(server, teacher, pupil):
    zed, bo, outsider = pupil("Zebediah"), pupil("Bo"), pupil("Cy")
    made = teacher.post("/tournaments", name="Cup", game="tic-tac-toe", pupils=[zed.id, bo.id], rounds=2)
    path = f"/tournaments/{made['id']}"
    assert (outsider.refusal("GET", path)[0], outsider.get("/tournaments")) == (404, {"tournaments": []})
    assert zed.refusal("POST", f"{path}/results", board=1, result="1-0")[0] == 403
    (table,) = {"/tables/" + one.post(f"{path}/tables", board=1)["table"] for one in (zed, bo)}
    assert zed.refusal("GET", f"{table}/hint")[0] == 409
    for player, move in zip(itertools.cycle((zed, bo)), LOST.split(), strict=False):
        player.post(f"{table}/moves", move=move)
    assert [(one["name"], one["points"]) for one in bo.get(path)["standings"]] == [("Bo", 1), ("Zebediah", 0)]

    own = lose(zed)
    zed.post("/lessons")
    zed.post("/puzzles/next", game="draughts")
    zed.post("/library/analyses", game="draughts", comment="Mine", moves=[{"move": "g3-h4"}])
    teacher.post("/library/analyses", game="draughts", tags={"White": "Zebediah"}, moves=[{"move": "e3-f4"}])
    teacher.get("/library?game=tic-tac-toe")
    whole = teacher.get(f"{zed.path}/export")
    assert [len(whole[key]) for key in ("games", "boxes", "puzzles", "analyses", "tournaments")] == [2, 1, 1, 1, 1]
    assert '"Bo"' not in json.dumps(whole)
    teacher.ask("DELETE", zed.path)
    assert (zed.refusal("GET", "/status")[0], teacher.refusal("GET", own)[0]) == (401, 404)
    assert [seat["name"] for seat in bo.get(table)["seats"]] == ["", "Bo"]
    assert [one["name"] for one in bo.get(path)["standings"]] == ["Bo", "(erased)"]
    with contextlib.closing(History(server.home / "history.sqlite")) as history:
        texts = b"".join(zlib.decompress(text) for (text,) in history.db.rows("SELECT text FROM texts"))
    stored = texts + b"".join(file.read_bytes() for file in server.home.glob("*.sqlite*"))
    assert [word for word in ("zebediah", zed.id, zed.code, "{mine}") if word.encode() in stored.lower()] == []
