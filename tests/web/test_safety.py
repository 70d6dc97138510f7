import contextlib
import re
import socket
import sqlite3
import subprocess

import pytest
from served import Server
from support import COMMAND, ROOT, example
from websockets.exceptions import InvalidStatus

from sparring.web import limits, network

STICKS = {"game": "sticks", "seats": ["human", "random"]}


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    with contextlib.closing(Server(tmp_path_factory.mktemp("class") / "home", "--classroom")) as running:
        yield running


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 400),
        ({"Host": "127.0.0.1.rebound.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 201),
    ],
)
def test_another_site_cannot_drive_it(me, headers, status):
    assert me.http.post("/tables", json=STICKS, headers=headers).status_code == status


def test_another_site_cannot_listen(me):
    table = me.open("sticks", "human", "human")
    with pytest.raises(InvalidStatus), me.events(table, origin="http://other.example"):
        pass


@pytest.mark.parametrize(
    "agent",
    [
        "hub:touch ran",
        "HUB:time=1,touch ran",
        "shell:touch ran",
        "mine.safetensors",
        "agent.py",
        "saved:../history",
        "run:../history",
    ],
)
def test_no_request_names_a_file_or_a_program(me, agent):
    for path, body in [
        ("/tables", {"seats": ["human", agent]}),
        ("/trainings", {"against": [agent]}),
        ("/matches", {"agents": ["random", agent]}),
    ]:
        assert re.search(
            "cannot name|No saved agent|has been deleted", me.refusal("POST", path, game="draughts", **body)[1]
        )


def test_only_the_game_files_that_were_given_are_there(me):
    assert me.get("/games")["games"][0]["name"] == "pig"
    assert str(ROOT) not in me.http.get("/games").text + me.http.get(me.open("pig:goal=20", "human", "human")).text
    for file in ("kalah", "pig"):
        assert "cannot name a file" in me.refusal("POST", "/tables", game=example(file), seats=["human", "human"])[1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seats": ["human", "mcts:time=1h"]}, "5 s at most"),
        ({"seats": ["human", "mcts:threads=200"]}, "threads cannot be set"),
        ({"seats": ["human", "mcts:sims=0"]}, "out of range"),
        ({"seats": ["human", "level-9"]}, "Unknown agent"),
        ({"seats": ["human"]}, "takes 2 agents"),
        ({"game": "go:size=500"}, "size"),
        ({"game": "go", "seats": ["human", "perfect"]}, "too large to solve"),
        ({"game": "2048", "seats": ["adaptive"]}, "played for points"),
        ({"names": ["x" * 41]}, "names.0"),
        ({"position": "0:1"}, "game is over"),
        ({"position": "x" * (1 << 19)}, "limit of 256K"),
        ({"clock": {"seconds": -1}}, "clock.seconds"),
    ],
)
def test_refusals_name_the_cause(me, change, cause):
    assert cause in me.refusal("POST", "/tables", **STICKS | change)[1]


def test_a_body_without_a_length_is_cut_off_too(me):
    answer = me.http.post(
        "/tables", content=(b" " * (1 << 16) for _ in range(5)), headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 413


def test_a_class_needs_its_secret_which_survives_a_restart(classroom):
    stranger = classroom.visitor()
    assert stranger.refusal("GET", "/games")[0] == classroom.visitor("wrong").refusal("GET", "/games")[0] == 401
    assert stranger.http.get(classroom.address).status_code == 401
    assert stranger.http.get(classroom.links["class_link"]).headers["location"] == "/"
    table = stranger.open("sticks", "human", "human")
    classroom.restart()
    assert (stranger.get(table)["mine"], stranger.get("/status")["teacher"]) == ([0, 1], False)
    assert classroom.key("link") not in stranger.http.get("/status").text


def test_a_pupil_touches_only_their_own(classroom):
    ann, bob, teacher = (classroom.visitor(classroom.key(link)) for link in ("class_link", "class_link", "link"))
    table, lesson = ann.open("sticks", "human", "human"), "/lessons/" + ann.post("/lessons", name="Ann")["id"]
    for method, path in [
        ("GET", table),
        ("POST", f"{table}/resign"),
        ("GET", f"{table}/review"),
        ("GET", lesson),
        ("POST", f"{lesson}/reset"),
    ]:
        assert bob.refusal(method, path)[0] == 404
    assert bob.get("/tables")["tables"] == bob.get("/lessons")["lessons"] == []
    for method, path in [
        ("DELETE", table),
        ("DELETE", lesson),
        ("POST", "/trainings"),
        ("POST", "/matches"),
        ("DELETE", "/agents/any"),
        ("POST", "/jobs/any/resume"),
    ]:
        assert ann.refusal(method, path)[0] == 403
    assert [one["name"] for one in teacher.get("/lessons")["lessons"]] == ["Ann"]
    assert teacher.get(table)["mine"] == []
    assert teacher.ask("DELETE", table)


def test_open_games_have_a_limit(classroom):
    pupil = classroom.visitor(classroom.key("class_link"))
    tables = [pupil.open("sticks", "human", "human") for _ in range(limits.OPEN_GAMES_A_PUPIL)]
    assert pupil.refusal("POST", "/tables", **STICKS)[0] == 429
    pupil.post(f"{tables[0]}/resign")
    assert pupil.open("sticks", "human", "human")


def test_a_class_gets_a_link_and_a_qr_code():
    command = [*COMMAND, "serve", "--classroom", "--port", "0", "--no-browser", "--no-warm-up"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        lines = list(iter(process.stdout.readline, "Ctrl-C stops it.\n"))
        process.terminate()
    assert len({re.search(r"key=\S+", line)[0] for line in (lines[0], lines[-1])}) == 2
    assert len(lines) > 15


def test_it_says_why_it_cannot_start(cli, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in cli("serve", "--port", taken.getsockname()[1])[2]
    assert "does not exist" in cli("serve", "nothing.py", "--port", 0)[2]
    home.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(home / "history.sqlite")) as base:
        base.execute("PRAGMA user_version = 3")
    assert "newer version" in cli("serve", "--port", 0)[2]
    (home / "history.sqlite").write_text("Not a database, but long enough to be looked at." * 9)
    assert "move it away" in cli("serve", "--port", 0)[2]


def test_every_route_is_documented(me):
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    routes = [
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, methods in me.get("/openapi.json")["paths"].items()
        for method in methods
    ]
    assert [route for route in routes if f"`{route}" not in text] == []


def test_answers_are_not_held_back_by_nagles_algorithm():
    with (
        network.listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
