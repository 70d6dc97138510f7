import csv
from pathlib import Path
from types import SimpleNamespace

import pytest

import sparring
from sparring.learn.loop import Training


@pytest.fixture(autouse=True)
def short_curves(monkeypatch):
    monkeypatch.setattr("sparring.learn.loop._EXAMS", 3)


def test_it_tells_a_good_setting_from_a_bad_one(ask):
    words = "--vary", "gamma=0,1", "--games", 20_000, "--seeds", 3, "--exam-games", 60, "--seed", 1
    blind, sighted = ask("compare", "tic-tac-toe", *words, "--csv", "curves.csv", "--plot", "curves.png")["candidates"]
    assert (blind["name"], sighted["games"]) == ("q-table:gamma=0", [20_000] * 3)
    assert sighted["interval"][0] > blind["interval"][1]
    assert sighted["exams"]["perfect"]["score"] > blind["exams"]["perfect"]["interval"][1]
    rows = list(csv.DictReader(Path("curves.csv").read_text().splitlines()))
    assert len({(row["learner"], row["measure"]) for row in rows}) == 4
    assert all(float(row["low"]) <= float(row["score"]) <= float(row["high"]) for row in rows)
    assert Path("curves.png").read_bytes().startswith(b"\x89PNG")


def test_learners_of_a_game_for_points(cli):
    words = "--learner", "ntuple", "--learner", "q-table", "--games", 300, "--seeds", 1, "--exam-games", 10
    status, out, _ = cli("compare", "2048:rows=2,cols=2", *words)
    assert (status, "training average" in out, out.count("\nq-table")) == (0, True, 1)


@pytest.mark.parametrize(("words", "cause"), [(["--vary", "alpha=0.1,7"], "out of range"), (["--seeds", 0], "seeds=0")])
def test_a_mistake_in_any_candidate_is_found_before_training(words, cause, cli):
    status, _, error = cli("compare", "tic-tac-toe", "--time", "1h", *words)
    assert (status, cause in error) == (2, True)


def test_a_game_for_one_is_measured_by_the_finished_agents_too(ask):
    words = "--learner", "q-table", "--vary", "epsilon=0.1,1", "--games", 3000, "--seeds", 1, "--csv", "curves.csv"
    careful, wild = (one["exams"] for one in ask("compare", "2048:rows=2,cols=2", *words, "--seed", 1)["candidates"])
    assert careful["training average"]["score"] > wild["training average"]["score"]
    assert wild["finished agent"]["score"] > wild["training average"]["score"]


def test_a_setting_cannot_be_both_set_and_varied(cli):
    status, _, error = cli("compare", "sticks", "--vary", "beads=1,2", "--set", "beads=3")
    assert (status, "both --set and --vary" in error) == (2, True)


TWO = "compare", "tic-tac-toe", "--vary", "gamma=0.5,1", "--games", 300, "--seeds", 2, "--exam-games", 10


def figures(answer):
    return [{key: part for key, part in one.items() if key != "files"} for one in answer["candidates"]]


@pytest.fixture
def runs(monkeypatch):
    """Counts the trainings, and interrupts the one whose number is `stop`."""
    counts, run = SimpleNamespace(started=0, stop=None), Training.run

    def counted(training, *args, **options):
        counts.started += 1
        training.interrupted = counts.started == counts.stop
        run(training, *args, **options)

    monkeypatch.setattr(Training, "run", counted)
    return counts


def test_the_agents_are_kept(ask, home):
    answer = ask(*TWO)
    assert Path(answer["folder"]).parent == home / "comparisons"
    kept = [ask("info", file) for one in answer["candidates"] for file in one["files"]]
    assert [(one["settings"]["gamma"], one["games"]) for one in kept] == [(0.5, 300)] * 2 + [(1, 300)] * 2
    assert ask(*TWO)["folder"] != answer["folder"]


@pytest.mark.parametrize("stop", [1, 2, 4])
def test_it_resumes_to_the_same_result_without_training_twice(stop, ask, cli, runs):
    runs.stop = stop
    status, _, error = cli(*TWO, "--seed", 1, "--csv", "resumed.csv")
    assert (status, "--resume --out" in error) == (130, True)
    ask("compare", "sticks", "--games", 10, "--seeds", 1, "--exam-games", 2)  # A later one, which does not fit.
    runs.started, runs.stop = 0, None
    resumed = ask(*TWO, "--resume", "--csv", "resumed.csv")
    assert (runs.started, resumed["seed"]) == (5 - stop, 1)
    assert figures(resumed) == figures(ask(*TWO, "--seed", 1, "--csv", "whole.csv"))
    assert len(Path("resumed.csv").read_text().split()) == len(Path("whole.csv").read_text().split())


def test_seeds_can_be_added(ask, runs):
    ask(*TWO, "--out", "kept")
    with Path("kept/comparison.jsonl").open("a") as log:
        log.write('{"run": {"candidate": 0, "se')  # As a kill may leave it.
    assert [ask(*TWO, "--out", "kept", "--resume", "--seeds", 3)["seeds"] for _ in range(2)] == [3, 3]
    assert runs.started == 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--games", 301], "--games was 300, not 301"),
        (["--seed", 2], "--seed was 1, not 2"),
        (["--set", "alpha=0.1"], "--set was none"),
        (["--against", "random"], "--against was none"),
        (["--vary", "alpha=0.1,0.2"], "candidates"),
        (["--out", "elsewhere"], "no comparison in elsewhere"),
    ],
)
def test_it_does_not_resume_with_other_settings(words, cause, ask, cli):
    ask(*TWO, "--out", "kept", "--seed", 1)
    status, _, error = cli(*TWO, "--out", "kept", "--resume", *words)
    assert (status, cause in error) == (2, True)


def test_it_does_not_resume_against_an_opponent_that_has_changed(ask, cli):
    sparring.train("tic-tac-toe", games=10, out="rival", exam_games=0)
    ask(*TWO, "--against", "rival")
    sparring.train("tic-tac-toe", games=10, out="rival", resume=True, exam_games=0)
    assert "opponent's file was" in cli(*TWO, "--against", "rival", "--resume")[2]


def test_nothing_in_the_folder_is_replaced_or_mixed_in(ask, cli, runs):
    runs.stop = 2
    cli(*TWO, "--out", "kept", "--seed", 1)
    (first,) = Path("kept").glob("*.safetensors")
    sparring.train("tic-tac-toe", games=1000, out=first, resume=True, exam_games=0)
    further = first.read_bytes()
    assert "holds a comparison already" in cli(*TWO, "--out", "kept")[2]
    assert figures(ask(*TWO, "--out", "kept", "--resume")) == figures(ask(*TWO, "--seed", 1))
    assert first.read_bytes() == further
