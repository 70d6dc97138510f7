import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from served import eventually
from support import COMMAND, is_running

import sparring

GRACE = 5  # Seconds for a killed process to go. One that was not killed sleeps for far longer.
ENGINE = """
import os, subprocess, sys, time
fault = sys.argv[1]
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdout=subprocess.DEVNULL)
print(os.getpid(), child.pid, file=open("pids", "a"))
for line in sys.stdin:
    print(line, end="", file=open("heard", "a"))
    word = line.split()[0]
    if word == "go" and fault == "dies":
        sys.exit("out of cheese")
    while word == "go" and fault == "babbles":
        print("info depth=1")
    if (word, fault) in (("go", "hangs"), ("init", "sleeps")):
        time.sleep(60)
    print({"hub": "id name=Mock\\nwait", "init": "ready", "go": f"done move={fault}"}.get(word, ""), flush=True)
"""


def mock(fault, settings="time=10ms,"):
    Path("my engine.py").write_text(ENGINE)
    return f"hub:{settings}{shlex.join([sys.executable, 'my engine.py', fault])}"


def survivors():
    return [pid for pid in map(int, Path("pids").read_text().split()) if is_running(pid)]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("dies", "died with exit status 1 (out of cheese)"),
        ("hangs", "hung"),
        ("babbles", "hung"),
        ("sleeps", "did not answer 'init'"),
        ("1-32", "illegal move: 1-32 (a1 to h8)"),
        ("e2e4", "illegal move: 'e2e4'"),
    ],
)
def test_an_engine_that_breaks_down_loses_with_the_reason_recorded(ask, fault, reason, monkeypatch):
    monkeypatch.setattr("sparring.games.draughts.hub.client._SLACK_SECONDS", 1.0)
    agent = mock(fault, "time=10ms,patience=3s,")
    result = ask("match", "draughts", agent, "random", "--games", 2, "--record", "games.jsonl")
    assert (result["agents"][0]["losses"], list(result["forfeits"])) == (2, ["1", "2"])
    assert reason in result["forfeits"]["2"]
    assert reason in json.loads(Path("games.jsonl").read_text().splitlines()[0])["forfeit"]
    assert [game["error"] for game in ask("replay", "games.jsonl", "--out", "games.pdn")["games"]] == [None, None]
    assert [(game.tags["Result"], reason in game.tags["Termination"]) for game in sparring.read_pdn("games.pdn")] == [
        ("0-1", True),
        ("1-0", True),
    ]
    assert eventually(lambda: survivors() == [], GRACE)


def test_it_is_told_the_king_moves_and_understood():
    game = sparring.game("draughts")
    agent = sparring.agent(mock("24x3x28x6x18", "time=1.5s,depth=4,"), game)
    assert agent.choose(game.parse("B:Wh6:Bc5,d2,g7,Kb8").play("b8-a7")) == "h6:f8:b4:e1"
    agent.close()
    assert Path("heard").read_text().splitlines()[3:6] == [
        "pos pos=BBeeeeeebeeewebeeeeeeeeeeebeeeeee moves=29-25",
        "level move-time=1.5 depth=4",
        "go think",
    ]
    assert eventually(lambda: survivors() == [], GRACE)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_match_that_is_stopped_leaves_no_process(name):
    command = [*COMMAND, "match", "draughts", mock("hangs", "time=30s,"), "random", "--threads", "2"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as match:
        while match.poll() is None and not (Path("heard").exists() and Path("heard").read_text().count("go") == 2):
            time.sleep(0.05)
        match.send_signal(getattr(signal, name))
    assert match.returncode == 130
    assert eventually(lambda: survivors() == [], GRACE)


def test_a_forfeit_ends_a_sitting(cli):
    status, out, _ = cli("play", "draughts", mock("dies"), "random", "--json")
    assert (status, json.loads(out)["scores"]) == (0, [0, 1])


@pytest.mark.parametrize("variant", ["english", "antidraughts"])
def test_sparring_can_seat_itself(variant):
    agent = f"hub:{shlex.join([*COMMAND, 'engine', 'draughts', 'rules'])}"
    result = sparring.match(f"draughts:variant={variant}", [agent, "random"], games=4, threads=2, seed=1)
    assert (result.games, result.forfeits) == (4, {})


@pytest.mark.parametrize(
    ("game", "agent", "words"),
    [
        ("draughts", "hub:no-such-engine", "was not found"),
        ("draughts", "hub:", "no command"),
        pytest.param("draughts", f"hub:time=soon,{sys.executable}", "not a value for time", id="time"),
        ("draughts", "hub:'open", "quotes"),
        ("othello", "hub:python", "only draughts"),
    ],
)
def test_a_mistake_is_refused_before_any_game(game, agent, words):
    with pytest.raises(sparring.SettingError, match=words):
        sparring.agent(agent, game)
