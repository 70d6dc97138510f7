import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND

from sparring.cli import output

SMALL = "2584:rows=3,cols=3"
TINY = "2048:rows=2,cols=2"


def test_games(ask, cli):
    assert [game["name"] for game in ask("games")["games"]] == [
        *("sticks", "hexapawn", "tic-tac-toe", "connect-four", "four-in-a-row", "othello", "go", "2584", "2048"),
        "draughts",
    ]
    assert "spawn=hard|classic" in cli("games")[1]


def test_train_info_and_match(ask, cli, home):
    run = ask(
        "train", SMALL, "--games", 1200, "--seed", 1, "--set", "alpha=0.5", "--plot", "curve.png", "--csv", "curve.csv"
    )
    assert (run["games"], Path(run["file"]).parent) == (1200, home / "agents")
    assert run["moves_per_second"] == pytest.approx(run["moves"] / run["seconds"])
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")
    last = list(csv.DictReader(Path("curve.csv").read_text().splitlines()))[-1]
    assert (int(last["games"]), float(last["average_score"])) == (1200, pytest.approx(run["average_score"]))

    name = Path(run["file"]).stem
    info = ask("info", name, "--csv", "again.csv")
    assert (info["format"], info["learner"], info["games"], info["settings"]["alpha"]) == (1, "ntuple", 1200, 0.5)
    assert Path("again.csv").read_text() == Path("curve.csv").read_text()
    assert "1,200 games" in cli("info", name)[1]

    assert ask("train", SMALL, "--games", 1, "--seed", 1, "--out", name, "--resume")["file"] == run["file"]
    assert f"Did you mean {name}?" in cli("match", SMALL, name[1:])[2]
    assert ask("info", "2048")["commands"][0].startswith("sparring train 2048")

    match = ask("match", SMALL, f"{name}:depth=1", "--games", 50, "--seed", 1)
    (agent,) = match["agents"]
    assert (match["games"], agent["name"], agent["wins"], match["reached"]["8"]) == (50, f"{name}:depth=1", None, 1)
    assert agent["interval"][0] < agent["score"] < agent["interval"][1]


def test_train_prints_the_settings_in_force_and_replaces_only_when_told(cli, ask):
    status, out, _ = cli("train", TINY, "--games", 10, "--out", "a", "--set", "preset=plain", "--set", "steps=3")
    assert status == 0
    assert "rule=td alpha=0.1 schedule=constant steps=3 lambda=1.0 optimism=0.0 restarts=0" in out
    assert cli("train", TINY, "--games", 20, "--out", "a")[0] == 2
    assert ask("info", "a")["games"] == 10
    ask("train", TINY, "--games", 20, "--out", "a", "--force")
    assert ask("info", "a")["games"] == 20


def test_analyse_lists_the_best_move_for_the_mover_first(ask, cli):
    moves = ask("analyse", "tic-tac-toe", "--position", "xx./oo./x..")["moves"]
    assert (moves[0], moves[-1]["value"], len(moves)) == ({"move": "c2", "value": 1, "proven": "win", "plies": 1}, 0, 4)
    evil = ask("analyse", "2584:evil=blind", "--position", "1,0,0,0/3,1,0,0/8,21,2,0/144,55,13,5 drops=1")["moves"]
    assert 0 > evil[0]["value"] > evil[-1]["value"]
    assert ask("analyse", "2584", "--seed", 1)["turn"] == 0
    assert ask("analyse", TINY, "--position", "2,4/4,2")["moves"] == []
    assert "67.696" in cli("analyse", TINY, "--position", "2,2/0,0")[1]


def test_an_error_from_the_system_is_reported_like_any_other(cli, monkeypatch):
    monkeypatch.setattr("sparring.catalog.games.find_game", lambda name: Path("gone").read_text())
    status, out, err = cli("solve", TINY, "--json")
    assert (status, err.count("\n")) == (2, 1)
    assert "gone" in json.loads(out)["error"]


def test_solve(ask, cli):
    assert ask("solve", "tic-tac-toe")["value"] == 0.5
    assert ask("solve", TINY, "--position", "4,2/0,2")["moves"][-1] == {
        "move": "left",
        "value": pytest.approx(57.7458026),
        "proven": None,
        "plies": None,
    }
    assert "66.964149457" in cli("solve", TINY)[1]
    status, out, _ = cli("solve", "2584:rows=2,cols=3", "--memory", "1M", "--json")
    assert (status, list(json.loads(out))) == (1, ["error"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train 2548", "Did you mean 2584"),
        ("train checkers", "Write draughts"),
        ("train 2584:spwan=hard", "Did you mean spawn"),
        ("train 2584:classic", "key=value"),
        ("train 2584:rows=5", "from 2 to 4"),
        ("train 2584:evil=yes", "off, blind, sighted"),
        ("train 2584 --learner ntupel", "Did you mean ntuple"),
        ("train go --learner matchbox", "Use rave"),
        ("train 2584 --memory 9000G", "more than this machine"),
        ("train 2584 --time soon", "such as 100ms"),
        ("train 2584 --time 0", "more than zero"),
        ("train 2584 --games 0", "out of range"),
        ("train 2584 --games many", "Give a whole number"),
        ("train 2584 --gaems 5", "train --help"),
        ("train 2584 --threads 0", "out of range"),
        ("train 2584 --set alpha", "key=value"),
        ("train 2584 --out missing/a", "no folder missing"),
        ("train 2584 --out .", "is a folder"),
        ("train 2584 --out junk", "holds something else"),
        ("train 2584 --out junk --resume", "holds something else"),
        ("train 2584 --out new --resume", "no new to resume"),
        ("train 2584 --resume", "--out"),
        ("train 2584 --plot curve.doc", ".png"),
        ("train 2584 --out same.csv --csv same.csv", "also in use"),
        ("train 2584 --against first", "evil=blind"),
        ("match 2584 mtcs", "Did you mean mcts"),
        ("match 2584 mcts:sim=3", "Did you mean sims"),
        ("match 2584 random:depth=3", "leave it out"),
        ("match 2584 best:depth=0", "out of range"),
        ("match 2584 human", "sparring play"),
        ("match 2584 lost.safetensors", "does not exist"),
        ("match 2584 best first", "evil=blind"),
        ("match tic-tac-toe random", "takes 2 agents"),
        ("match tic-tac-toe expectimax random", "only tile games"),
        ("play 2584 evil=blind", "NAME:evil=blind"),
        ("play 2584:evil=blind:rows=3", "one colon"),
        ("play draughts:english", "draughts:variant=russian"),
        ("train 2584 --set tuples=0,1,2,3", "ambiguous"),
        ("train 2584 --set network=6x4", "Did you mean 4x6?"),
        ("train 2584 --memory 512", "512 bytes"),
        ("train 2584 --set weights=100000000 --memory 100M", "fewer weights"),
        ("info best", "name its game"),
        ("info junk", "damaged"),
        ("info lost", "Cannot read"),
        ("analyse 2584 --position 1,2,3", "4 rows of 4"),
        ("analyse 2584 --agent random", "no values"),
        ("trian", "train"),
    ],
)
def test_a_mistake_gets_one_clear_line_and_changes_nothing(cli, line, message):
    Path("junk").write_text("not an agent")
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    status, out, _ = cli(*line.split(), "--json")
    assert status == 2
    assert message in json.loads(out)["error"]
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["junk"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals")
@pytest.mark.parametrize("words", [["best:depth=12"], ["mcts:time=10m,threads=2", "--threads", "2"]])
def test_ctrl_c_stops_a_long_search(words):
    program = "import signal, sys; from sparring.cli.main import main; signal.alarm(4); "
    program += "signal.signal(signal.SIGALRM, signal.default_int_handler); main()"
    command = [COMMAND[0], "-c", program, "match", "2584", *words, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Traceback" in done.stderr) == (128 + signal.SIGINT, False)
    assert "Ctrl-C" in json.loads(done.stdout)["error"]


@pytest.mark.parametrize(
    ("command", "typed", "saved"), [("replay", "n.pdn", "n.pdn.txt"), ("info", "mien.safetensors", "mine.safetensors")]
)
def test_a_missing_file_is_answered_with_a_like_one(cli, command, typed, saved):
    assert "Did you mean" not in cli(command, typed)[2]
    Path(saved).touch()
    status, _, err = cli(command, typed)
    assert (status, f"Did you mean {saved}?" in err) == (2, True)


def test_info_answers_a_mistyped_name_with_a_saved_one(cli):
    Path("champion.safetensors").touch()
    assert "Did you mean champion?" in cli("info", "champon")[2]


def test_json_ends_with_its_command(cli, capsys):
    cli("info", "missing.safetensors", "--json")
    assert not output.answer({"late": True})
    assert not capsys.readouterr().out
