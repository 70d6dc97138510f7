"""`sparring.exe` as a school uses it, through pipes. Every path has a space and Cyrillic in it."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from served import Server, eventually

SPARRING = Path(sys.executable).with_name("sparring.exe")
GAME = "tic-tac-toe"


def run(*words, typed=""):
    done = subprocess.run([SPARRING, *map(str, words)], input=typed, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask(*words):
    return json.loads(run(*words, "--json"))


def train(path, games, *more):
    ask("train", GAME, "--learner", "q-table", "--games", games, "--threads", 2, "--seed", 1, "--out", path, *more)


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    path = tmp_path_factory.mktemp("мои агенты") / "первый агент.safetensors"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARRING_HOME", str(path.parent / "мои данные"))
        train(path, 20_000)
    return path


def test_it_trains(agent):
    assert ask("match", GAME, agent, "random", "--games", 200, "--seed", 1)["agents"][0]["score"] > 0.85


def test_it_resumes_into_the_file_that_it_has_loaded(agent):
    Path("моя папка").mkdir()
    train(copy := shutil.copy(agent, "моя папка"), 10_000, "--resume")
    assert (ask("info", copy)["games"], os.listdir("моя папка")) == (30_000, [agent.name])


def test_it_plays_in_russian_and_finds_the_record_by_a_wildcard(agent):
    typed = "\n".join(["подсказка", *(column + row for row in "321" for column in "abc")])
    said = run("--language", "ru", "play", GAME, "human", agent, "--record", "партии [1].jsonl", typed=typed)
    assert "Подсказка: " in said
    assert [game["scores"] for game in ask("replay", "партии [1]*")["games"]] == [[0, 1]]


def test_the_app_plays_trains_and_deletes_an_agent_that_is_being_read(agent, tmp_path):
    (agents := tmp_path / "мои данные" / "agents").mkdir(parents=True)
    shutil.copy(agent, agents)
    with contextlib.closing(Server(agents.parent)) as server:
        me = server.visitor(server.key("link"))
        scripts = re.findall(r'src="/?([^"]+\.js)"', me.http.get(server.address).text)
        kinds = {me.http.get(f"{server.address}/{script}").headers["content-type"] for script in scripts}
        assert kinds == {"text/javascript; charset=utf-8"}
        table = me.open(GAME, f"saved:{agent.stem}", "human")
        assert me.settled(table)["position"]["turn"] == 1
        job = "/jobs/" + me.post("/trainings", game=GAME, learner="q-table", seconds=1)["id"]
        ended = eventually(lambda: (now := me.get(job))["state"] in ("done", "failed") and now)
        assert (ended["state"], ended["games"] > 0) == ("done", True)
        with (agents / agent.name).open("rb") as reader:  # As a virus scanner does.
            threading.Timer(0.5, reader.close).start()
            me.ask("DELETE", f"/agents/{agent.stem}")
        assert not (agents / agent.name).exists()
