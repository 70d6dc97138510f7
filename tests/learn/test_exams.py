"""The last exam is large, and no score is shown without its count or interval."""

import csv
import dataclasses
import re
import signal
from pathlib import Path

import pytest

import sparring
from sparring.cli import progress
from sparring.formats import agent_file
from sparring.formats.header import Exam
from sparring.learn import exams, loop
from sparring.runs.training import Request, set_up

SCORE = r"\d\.\d+ against \S+"
IN_FULL = rf"{SCORE} \(\d\.\d+ to \d\.\d+, over [\d,]+ games\)"


@pytest.fixture
def no_time(monkeypatch):
    """The share of time allows one round, as in a game that is slow to play."""
    monkeypatch.setattr(exams, "_allowed", lambda *_: 0.0)


def last_exams(name="agent"):
    header = agent_file.load(Path(name)).header
    assert header.curve[-1].games == header.games
    return [exam.games for exam in header.curve[-1].exams.values()]


@pytest.mark.parametrize("budget", [{"games": 1}, {"games": 300}, {"seconds": 0.05}])
def test_the_last_exam_is_large_however_short_the_run(budget, no_time):
    trained = sparring.train("tic-tac-toe", out="agent", **budget)
    assert [exam["games"] for exam in trained.exams.values()] == last_exams() == [100, 100]
    assert all(point["exams"]["random"]["games"] == 2 for point in trained.curve[:-1])


def test_a_very_slow_game_makes_do_with_fewer(no_time, monkeypatch):
    monkeypatch.setattr(exams, "_FINAL_SECONDS", 0.0)
    sparring.train("tic-tac-toe", games=10, out="agent")
    assert last_exams() == [30, 30]


def test_slow_exams_take_only_their_share_of_a_run(no_time, monkeypatch):
    usual = len(sparring.train("tic-tac-toe", games=2000, seed=1).curve)
    monkeypatch.setattr(loop, "_SLOW_EXAM", 0.0)
    monkeypatch.setattr(loop, "_LEARNING_PER_EXAM", 1e9)
    monkeypatch.setattr(exams, "_LONGEST_SECONDS", 0.0)
    trained = sparring.train("tic-tac-toe", games=2000, seed=1, out="agent")
    assert (usual > 2, len(trained.curve), last_exams()) == (True, 2, [2, 2])


def stopped_by(*numbers):
    """A run that gets these signals after its first exam, and the games in its file as the last exam begins."""
    with set_up(Request(sparring.game("tic-tac-toe"), games=20_000, seed=1, out=Path("agent"))) as training:
        examinee, saved = training._examiner._examinee, []

        def pupil():
            saved.extend([agent_file.load(Path("agent")).header.games] if training.in_last_exam else [])
            return examinee()

        training._examiner._examinee = pupil
        training.run(lambda run: training.interrupted or not run.exams or [*map(signal.raise_signal, numbers)])
        return training, saved


@pytest.mark.parametrize("numbers", [[signal.SIGINT], [signal.SIGTERM, signal.SIGTERM]])
def test_an_interrupted_run_is_saved_and_then_sits_its_last_exam(numbers, no_time, monkeypatch):
    monkeypatch.setattr(exams, "_HURRIED_SECONDS", 600.0)
    training, saved = stopped_by(*numbers)
    assert (training.interrupted, last_exams()) == (True, [100, 100])
    assert 0 < saved[0] == training.progress.games < 20_000


def test_a_second_ctrl_c_skips_the_last_exam(no_time):
    training, saved = stopped_by(signal.SIGINT, signal.SIGINT)
    assert (saved, agent_file.load(Path("agent")).header.games) == ([], training.progress.games)


def test_progress_the_summary_and_info_give_counts_and_intervals(cli, monkeypatch):
    monkeypatch.setattr("sparring.cli.train.progress_bar", lambda: progress.progress_bar(0))
    _, summary, lines = cli("train", "tic-tac-toe", "--games", 2000, "--out", "agent")
    for text in (summary, lines, cli("info", "agent")[1]):
        assert len(re.findall(SCORE, text)) == len(re.findall(IN_FULL, text)) >= 2


def test_an_average_comes_with_its_count(cli, monkeypatch):
    monkeypatch.setattr("sparring.cli.train.progress_bar", lambda: progress.progress_bar(0))
    _, summary, lines = cli("train", "2048:rows=2,cols=2", "--games", 40, "--out", "agent")
    assert all("over the last 40 games" in text for text in (summary, lines, cli("info", "agent")[1]))


def test_info_says_that_an_old_files_exam_of_two_games_is_too_small(cli):
    sparring.train("tic-tac-toe", games=10, out="agent")
    file = agent_file.load(Path("agent"))
    point = dataclasses.replace(file.header.curve[-1], exams={"random": Exam(2, 1.0, 0.2902, 1.0)})
    agent_file.save(Path("old"), dataclasses.replace(file.header, curve=[point]), file.arrays)
    shown = cli("info", "old")[1]
    assert "1.00 against random (0.29 to 1.00, over 2 games)" in shown
    assert "Too few games against random" in shown
    assert "Too few" not in cli("info", "agent")[1]


@pytest.mark.parametrize("seeds", [1, 2])
def test_a_comparison_is_no_surer_than_its_games_allow(seeds, ask, cli):
    words = "compare", "sticks", "--games", 3000, "--seeds", seeds, "--exam-games", 2, "--seed", 1
    exam = ask(*words, "--csv", "curves.csv")["candidates"][0]["exams"]["perfect"]
    assert (exam["games"], exam["interval"][1] - exam["interval"][0] > 0.4) == (2 * seeds, True)
    assert all(float(row["low"]) < float(row["high"]) for row in csv.DictReader(Path("curves.csv").read_text().split()))
    assert len(re.findall(r"\([\d.]+ to [\d.]+\)", cli(*words)[1])) == 2
