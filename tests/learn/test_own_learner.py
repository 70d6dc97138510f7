"""A learner in a user's file, and the ways to watch any run."""

import struct
from pathlib import Path

import pytest
from support import ROOT

import sparring
from sparring.formats import agent_file

COUNTER = """
import numpy as np
import sparring

open("ran", "w").close()

class Counter:
    def __init__(self, game, step=1, fault=""):
        self.game, self.step, self.fault, self.total = game, step, fault, np.zeros(1)

    def learn(self, progress):
        position = self.game.start()
        while not position.over:
            position = position.play(position.moves()[0])
        self.total += self.step
        if self.fault == "raise":
            return 1 / 0
        if self.fault == "weights":
            self.total *= np.nan
        if self.fault == "shape":
            return [position]
        return sparring.Learned([position], 7, {"loss": np.nan if self.fault == "nan" else 1 / self.total[0]})

    def agent(self):
        return sparring.agent("first", self.game)

    def save(self):
        return {"total": self.total, "flags": np.ones(3, bool), "one": np.float16(1)}

    def load(self, arrays):
        self.total = arrays["total"]
"""
OUT = Path("counted.safetensors")


def count(**options):
    Path("counter.py").write_text(COUNTER)
    return sparring.train("tic-tac-toe", "counter.py", **{"games": 10, "exam_games": 0, "out": OUT} | options)


def test_it_keeps_its_budget_settings_and_arrays_over_a_resume():
    first, second = count(settings={"step": 3}), count(games=5, resume=True)
    assert (first.games, first.moves, second.games, second.settings["step"]) == (10, 70, 5, 3)
    file = agent_file.load(OUT)
    assert (file.header.games, file.header.learner, file.arrays["total"][0]) == (15, "counter.py", 45)
    assert file.header.curve[-1].losses == {"loss": pytest.approx(1 / 45, rel=1e-4)}


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("raise", r"ZeroDivisionError.*counter.py, line 17"),
        ("nan", r"learn\(\) in counter.py, line 11, returned NaN"),
        ("weights", r"counter.py, line \d+, returned NaN"),
        ("shape", r"line 11, returned list. Return sparring.Learned"),
    ],
)
def test_a_fault_is_named_and_the_checkpoint_kept(fault, complaint):
    count()
    before = OUT.read_bytes()
    with pytest.raises(sparring.AgentError, match=complaint):
        count(resume=True, settings={"fault": fault})
    assert OUT.read_bytes() == before


def test_an_agent_file_runs_no_code_that_the_user_did_not_name(cli):
    count()
    Path("counter.py").write_text(COUNTER + "# Changed, so that it would run again.\n")
    Path("ran").unlink()
    for words in ("match", "tic-tac-toe", OUT, "random"), ("train", "tic-tac-toe", "--out", OUT, "--resume"):
        status, _, error = cli(*words)
        assert status
        assert f"counter.py:weights={OUT}" in "".join(error.split())
    assert cli("info", OUT)[0] == 0
    assert not Path("ran").exists()
    assert cli("match", "tic-tac-toe", f"counter.py:weights={OUT}", "random", "--games", 2)[0] == 0
    with pytest.raises(sparring.SettingError, match="--adopt"):
        count(force=True, adopt=True)


@pytest.mark.parametrize("game", ["tic-tac-toe", "2048"])
def test_a_callback_gets_the_curve_and_can_end_the_run(game):
    seen = []
    whole = sparring.train(game, games=2000, seed=1, callback=seen.append)
    assert seen == whole.curve
    assert len(seen) > 10
    seen.clear()
    cut_short = sparring.train(game, games=2000, seed=1, callback=lambda point: seen.append(point) or len(seen) < 3)
    assert len(seen) == 3
    assert cut_short.games == seen[-1]["games"] < 500


def test_the_user_chooses_the_exams():
    agent = count(exams=["first", "greedy"], exam_games=5)
    sizes = [{name: exam["games"] for name, exam in point["exams"].items()} for point in agent.curve]
    assert sizes == [{"first": 6, "greedy": 6}] * len(sizes)
    assert agent.exams["first"]["score"] == 0.5


def logged(folder):
    from tensorboardX.proto.event_pb2 import Event

    found = {}
    for file in sorted(folder.glob("events.out.tfevents.*")):
        data = file.read_bytes()
        while data:  # A record is its length, a checksum, an event and another checksum.
            (size,) = struct.unpack_from("<Q", data)
            event, data = Event.FromString(data[12 : 12 + size]), data[16 + size :]
            for value in event.summary.value:
                found.setdefault(value.tag, []).append((event.step, value.simple_value))
    return found


def test_tensorboard_gets_exams_and_losses_across_a_resume():
    options = {"exams": "first", "exam_games": 2, "tensorboard": "logs/run"}
    count(**options)
    curve, found = count(resume=True, **options).curve, logged(Path("logs/run"))
    assert found["exams/first"] == [(point["games"], 0.5) for point in curve]
    assert found["losses/loss"][0] == (1, 1)
    assert found["losses/loss"][-1][0] == 20


def test_the_example_alphazero_learns():
    torch = pytest.importorskip("torch")
    example, threads = ROOT / "examples/learners/alphazero.py", torch.get_num_threads()
    settings = {"width": 64, "parallel": 64}
    sparring.train("tic-tac-toe", example, games=3000, seed=1, settings=settings, exam_games=0, out=OUT)
    result = sparring.match("tic-tac-toe", [f"{example}:weights={OUT},sims=1", "random"], games=200, seed=1)
    torch.set_num_threads(threads)
    assert result.agents[0].score > 0.88
    assert result.agents[0].losses < 8
