import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from served import eventually
from support import COMMAND

import sparring
from sparring.formats import agent_file

SMALL = "2584:rows=3,cols=3"
unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals and limits")


def load(name):
    return agent_file.load(Path(name))


def test_it_stops_at_the_first_budget():
    assert sparring.train(SMALL, games=100, seconds=600).games == 100
    timed = sparring.train(SMALL, games=10**12, seconds="300ms")
    assert timed.seconds >= 0.3
    assert 0 < timed.games < 10**12


def test_resuming_goes_on_from_the_file():
    first = sparring.train(SMALL, games=3000, seed=1, out="a")
    second = sparring.train(SMALL, games=1000, seed=1, out="a", resume=True)
    header = load("a").header
    assert (second.games, header.games, header.moves) == (1000, 4000, first.moves + second.moves)
    assert second.average_score > 1.3 * sparring.train(SMALL, games=1000, seed=1).average_score
    assert [point.games for point in header.curve] == sorted({point.games for point in header.curve})
    assert header.curve[0].games < 3000 < header.curve[-1].games == 4000
    assert [command.endswith("--resume") for command in header.commands] == [False, True]


def test_resuming_restores_the_coherence_sums():
    sparring.train(SMALL, games=500, seed=1, out="a")
    before = load("a").arrays["errors"][1::2].copy()
    sparring.train(SMALL, games=1, seed=1, out="a", resume=True)
    assert before.any()
    assert (load("a").arrays["errors"][1::2] >= before).all()


def test_resuming_may_change_the_method_and_the_placer_but_not_the_network():
    sparring.train(SMALL, games=100, seed=1, out="a")
    again = sparring.train(f"{SMALL},evil=blind", games=100, out="a", resume=True, settings={"rule": "td"})
    assert (again.settings["rule"], list(load("a").arrays)) == ("td", ["weights"])
    with pytest.raises(sparring.SettingError, match="was fixed"):
        sparring.train(SMALL, games=1, out="a", resume=True, settings={"tuples": "012"})
    with pytest.raises(sparring.SettingError, match="needs"):
        sparring.train(SMALL, games=1, out="a", resume=True, memory="1M")


def test_the_first_runs_settings_can_be_given_again_to_resume():
    given = {"tuples": "012 345 0134", "weights": 50_000, "rule": "td", "lambda": 0.2}
    first = sparring.train(SMALL, games=10, out="a", settings=given | {"alpha": 0.05})
    assert sparring.train(SMALL, games=10, out="a", settings=given, resume=True).settings == first.settings


def test_a_compact_file_keeps_the_weights_to_16_bits():
    full, compact = (
        sparring.train(SMALL, games=500, seed=1, out=str(c), settings={"compact": c}) for c in (False, True)
    )
    weights = [sparring.agent(agent.file, SMALL)._searcher.weights for agent in (full, compact)]
    assert np.abs(weights[0] - weights[1]).max() <= np.abs(weights[0]).max() / 2**15
    assert Path(compact.file).stat().st_size < Path(full.file).stat().st_size / 5
    assert sparring.train(SMALL, games=10, out=compact.file, resume=True).games == 10


def start_training(*words):
    command = [*COMMAND, "train", SMALL, "--time", "10m", "--out", "a", "--json", *words]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for(condition):
    eventually(condition, seconds=120, pause=0.001)


@unix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_saves_as_it_goes_and_when_it_is_stopped(number):
    with start_training("--threads", "1", "--set", "weights=65536", "--set", "grow=false") as process:
        wait_for(Path("a").exists)
        checkpoint = load("a").header.games
        time.sleep(0.5)
        process.send_signal(number)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert 0 < checkpoint < json.loads(out)["games"] == load("a").header.games


@unix
def test_a_kill_during_a_save_leaves_the_previous_file_whole(tmp_path):
    sparring.train(SMALL, games=100, seed=1, out="a")
    with start_training("--force", "--set", "weights=30000000") as process:
        wait_for(lambda: any(size > 0 for size in sizes(tmp_path.glob(".*.part"))))
        process.kill()
        process.communicate()
    assert load("a").header.games == 100
    sparring.train(SMALL, games=1, out="a", resume=True)
    assert not list(tmp_path.glob(".*.part"))


def sizes(paths):
    try:
        return [path.stat().st_size for path in paths]
    except FileNotFoundError:
        return []


@unix
def test_a_full_disk_leaves_the_previous_file_whole(tmp_path):
    import resource

    sparring.train(SMALL, games=100, seed=1, out="a")
    done = subprocess.run(
        [*COMMAND, "train", SMALL, "--games", "100", "--out", "a", "--resume"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.startswith("Error: Cannot write a"), done.stderr.count("\n")) == (2, True, 1)
    assert load("a").header.games == 100
    assert not list(tmp_path.rglob(".*.part"))


def test_of_two_runs_on_one_file_neither_is_lost(cli, home, monkeypatch):
    def other_run(training):
        sparring.train(SMALL, games=7, out="a", resume=True)

    sparring.train(SMALL, games=100, out="a")
    monkeypatch.setattr("sparring.cli.train._introduce", other_run)
    status, _, err = cli("train", SMALL, "--games", 50, "--out", "a", "--resume")
    (rescued,) = (home / "agents").iterdir()
    assert (status, load("a").header.games, load(rescued).header.games) == (2, 107, 150)
    assert ("Another program wrote a" in err, str(rescued) in err) == (True, True)


def test_a_file_that_appears_during_training_is_not_replaced(cli, home, monkeypatch):
    monkeypatch.setattr("sparring.cli.train._introduce", lambda training: Path("a").write_text("someone else's"))
    status, _, err = cli("train", SMALL, "--games", 100, "--out", "a")
    (rescued,) = (home / "agents").iterdir()
    assert (status, Path("a").read_text(), load(rescued).header.games) == (2, "someone else's", 100)
    assert str(rescued) in err
