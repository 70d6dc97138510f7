"""Uses the commands and the routes, and lists the keys of their JSON, a key to a line."""

import io
from pathlib import Path
from unittest import mock

from filming import album, positions
from served import eventually

import sparring

KEYED_BY_DATA = {"settings", "exams", "reached", "beads", "classes", "forfeits", "tags", "lines", "shortcuts", "labels"}
PDN = '[GameType "25"]\n1. c3-d4 {A comment} f6-g5 (1... b6-a5) 2. g3-f4 g7-f6 *\n'
COMMANDS = [
    "games",
    "play sticks random random --record played.jsonl",
    "replay played.jsonl",
    "train sticks --games 200 --out boxes.safetensors",
    "boxes sticks boxes.safetensors",
    "info boxes.safetensors",
    "train 2048 --games 20 --set network=2x4 --out tiles.safetensors",
    "convert tiles.safetensors tiles.w",
    "convert tiles.safetensors small.safetensors --compact",
    "compare sticks --vary beads=1,2 --games 200 --seeds 2 --exam-games 10",
    "match sticks random first --games 4",
    "match 2584 random --games 2",
    "tournament sticks random first greedy --games 4",
    "analyse sticks",
    "analyse draughts --pdn game.pdn --agent best:depth=2,tables=0",
    "solve sticks",
    "export sticks --for pybricks --out tower.py",
    "perft sticks 2",
    "check sticks",
    "endgames --pieces 2",
    "see pictures/0.jpg",
    "table sticks random random --voice off",
    "puzzles draughts --count 1",
    "problem sticks 5:0",
    "practise draughts",
    "drill draughts",
    "drill draughts 1Kv1M",
    "library add game.pdn",
    "library find draughts",
    "library show 1",
    "pupils add class.txt --class 5B",
    "pupils change ann --new-code",
    "pupils cards cards.html",
    "pupils homework ann",
    "pupils give",
    "club new Cup sticks --class 5B --swiss",
    "club result Cup 1=1-0",
    "club table",
    "pupils list",
    "pupils report ann",
    "pupils export ann ann.json",
    "pupils erase ann --yes",
    "club delete Cup --yes",
]


def keys(answer, path=""):
    """The dotted paths of the keys in some JSON. Those that are data, such as opponents or tiles, become `*`."""
    if isinstance(answer, list):
        return {key for item in answer for key in keys(item, path)}
    if not isinstance(answer, dict):
        return set()
    by_data = path.rpartition(".")[2] in KEYED_BY_DATA
    paths = {key: f"{path}.{'*' if by_data else key}".lstrip(".") for key in answer}
    found = {deeper for key, part in answer.items() for deeper in keys(part, paths[key])}
    return found if by_data else found | set(paths.values())


def of_commands(ask):
    Path("game.pdn").write_text(PDN)
    Path("class.txt").write_text("Ann\nBo\n")
    album("pictures", positions("draughts"))
    for line in COMMANDS:
        words = line.split()
        seed = ["--seed", 1] * (words[0] in ("play", "train", "compare", "match", "tournament", "table"))
        name = " ".join(words[: 1 + (words[0] in ("library", "pupils", "club"))])
        with mock.patch("sys.stdin", io.StringIO()):
            yield from (f"json {name} {key}" for key in keys(ask(*words, *seed)))


def of_routes(server):
    client, found, ids = server.visitor(), [f"answer serve {key}" for key in server.links], {"game": "sticks", "ply": 0}

    def ask(method, route, content=None, **body):
        answer = client.http.request(method, route.format(**ids), content=content, json=body or None)
        assert answer.is_success, answer.text
        found.extend(f"answer {method} {route.partition('?')[0]} {key}" for key in keys(answer.json()))
        return answer.json()

    for route in ("/status", "/games", "/games/{game}", "/games/{game}/learners"):
        ask("GET", route)

    ids["table"] = ask("POST", "/tables", game="sticks", seats=["human", "human"], clock={"seconds": 600})["id"]
    for _ in range(2):
        ask("POST", "/tables/{table}/moves", move="2")
    for route in ("", "/hint", "/thoughts", "/positions/{ply}"):
        ask("GET", "/tables/{table}" + route)
    ask("POST", "/tables/{table}/resign")
    ask("GET", "/tables/{table}/review")
    ask("GET", "/tables")
    ask("POST", "/tables", game="tic-tac-toe", seats=["human", "guest"])
    ids["table"] = ask("POST", "/tables", game="draughts", seats=["human", "human"])["id"]
    ask(
        "POST",
        "/tables/{table}/frames?settled=true",
        Path(album("frames", positions("draughts")), "0.jpg").read_bytes(),
    )

    ask("POST", "/photos?game=draughts", Path("frames", "0.jpg").read_bytes())
    ask("POST", "/positions", game="draughts", move="c3-d4")
    ask("POST", "/analysis", game="sticks", position=str(sparring.game("sticks").start()))
    ask("POST", "/review", game="sticks", moves=["1"])
    ask("POST", "/pdn/read", PDN.encode())

    ids["lesson"] = ask("POST", "/lessons", game="sticks", partner="random")["id"]
    ask("POST", "/lessons/{lesson}/step")
    for route in ("/lessons", "/lessons/{lesson}", "/lessons/{lesson}/boxes"):
        ask("GET", route)

    for route, body in {"/matches": {"agents": ["first", "first"], "games": 2}, "/trainings": {"seconds": 0.3}}.items():
        ids["job"] = client.post(route, game="sticks", **body)["id"]
        eventually(lambda: client.get("/jobs/{job}".format(**ids))["state"] != "running")
        ask("GET", "/jobs/{job}")
    ask("POST", "/jobs/{job}/save", name="mine")
    ask("GET", "/jobs")
    ask("GET", "/agents")

    ask("POST", "/library/files", PDN.encode())
    ids["entry"] = ask("GET", "/library?game=draughts")["games"][0]["id"]
    ask("GET", "/library/{entry}")
    ask("POST", "/library/analyses", game="draughts")
    ask("GET", "/puzzles?game=draughts")
    ids["attempt"] = ask("POST", "/puzzles/next", game="draughts")["id"]
    for action in ("hint", "resign"):
        ask("POST", "/puzzles/attempts/{attempt}/" + action)
    ask("GET", "/puzzles/mining")
    ask("POST", "/problems", game="sticks")
    ask("GET", "/endings?game=draughts")
    ask("POST", "/endings/moves", game="draughts", position="W:WKa1:BKh6", move="a1-b2")
    ann, bo = ask("POST", "/pupils", names="Ann\nBo")["added"]
    ids["pupil"] = ann["id"]
    ids["tournament"] = ask("POST", "/tournaments", name="Cup", game="sticks", pupils=[ann["id"], bo["id"]])["id"]
    ask("POST", "/tournaments/{tournament}/results", board=1, result="1-0")
    for route in ("/tournaments", "/pupils", "/pupils/{pupil}", "/pupils/{pupil}/export"):
        ask("GET", route)
    return found
