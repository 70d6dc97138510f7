"""No output replaces an input or a file of another kind, and none loses its permissions."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, EXAMPLES

import sparring
from sparring.cli.main import run
from sparring.formats import outputs
from sparring.formats.kinds import HEAD, Kind, kind_of

unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions and links")

PDN = '[Event "Club"]\n\n1. c3-d4 f6-e5 2. d4:f6 g7:e5 *\n'
TRAIN = "train sticks --games 20 --exam-games 2 --seed 1"
# Each command, with the suffix that its output needs and the kind that it writes.
WRITERS = {
    "match --csv": ("match sticks random random --games 2 --csv {}", ".csv", Kind.RESULTS),
    "tournament --csv": ("tournament sticks random first --games 2 --csv {}", ".csv", Kind.RESULTS),
    "match --record": ("match sticks random random --games 2 --record {}", ".jsonl", Kind.RECORD),
    "match --record PDN": ("match draughts random random --games 1 --record {}", ".pdn", Kind.PDN),
    "match --record episodes": ("match 2584 random --games 1 --record {}", ".txt", Kind.EPISODES),
    "train --out": (f"{TRAIN} --force --out {{}}", ".safetensors", Kind.AGENT),
    "train --csv": (f"{TRAIN} --csv {{}}", ".csv", Kind.RESULTS),
    "train --plot": (f"{TRAIN} --plot {{}}", ".png", Kind.PLOT),
    "info --plot SVG": ("info othello --plot {}", ".svg", Kind.PLOT),
    "info --plot PDF": ("info 2048 --plot {}", ".pdf", Kind.PLOT),
    "compare --csv": ("compare sticks --games 20 --seeds 1 --exam-games 2 --csv {}", ".csv", Kind.RESULTS),
    "boxes --labels": ("boxes sticks --labels {}", ".html", Kind.LABELS),
    "analyse --tree": ("analyse sticks --tree {}", ".svg", Kind.TREE),
    "analyse --out": ("analyse draughts --pdn in.pdn --agent minimax:depth=1 --out {}", ".pdn", Kind.PDN),
    "replay --out": ("replay in.pdn --out {}", ".pdn", Kind.PDN),
}


@pytest.fixture(scope="module")
def precious(tmp_path_factory):
    """Files that users keep, with the kind of each."""
    folder = tmp_path_factory.mktemp("precious")
    sparring.train("sticks", games=20, seed=1, out=folder / "agent")
    sparring.match("sticks", ["random", "random"], games=2, record=folder / "record")
    return [
        (Kind.AGENT, (folder / "agent").read_bytes()),
        (Kind.RECORD, (folder / "record").read_bytes()),
        (Kind.PROGRAM, next((EXAMPLES / "games").glob("*.py")).read_bytes()),
        (Kind.PROGRAM, f'import sparring\nGAME = """\n{PDN}"""\n'.encode()),
        (Kind.PDN, PDN.encode()),
        (Kind.PDN, PDN.replace("Club", "Клуб").encode("cp1251")),
        (Kind.PDN, PDN.encode("utf-16")),
        (Kind.OTHER, b'[Event "Paris"]\n\n1. F5 D6\n2. C3 D3\n'),
        (Kind.OTHER, b"name,mark\nAnn,5\n"),
        (Kind.OTHER, b"Pages 10-15, for Monday.\n"),
        (Kind.OTHER, b"<!doctype html><title>Our class</title>"),
        (Kind.OTHER, b"%PDF-1.4\nA thesis"),
        (Kind.OTHER, b"SQLite format 3\0" + bytes(100)),
        (Kind.PHOTO, b"\xff\xd8\xff\xe1\x00\x10Exif\0\0" + bytes(100)),
    ]


@pytest.fixture(autouse=True)
def source():
    Path("in.pdn").write_text(PDN)


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_of_another_kind_is_kept_whatever_it_is_called(name, precious, cli, home):
    command, suffix, kind = WRITERS[name]
    path = Path(f"mine{suffix}")
    # A tile game goes on in a record of either form.
    for held, content in precious:
        if held != kind and (held, kind) != (Kind.RECORD, Kind.EPISODES):
            path.write_bytes(content)
            status, out, err = cli(*command.format(path).split())
            assert (status, out, path.read_bytes()) == (2, "", content)
            assert f"it holds {held.value}. Choose another name." in err
    assert not list(home.glob("agents/*"))


@unix
@pytest.mark.parametrize("name", WRITERS)
def test_an_earlier_output_is_written_again_with_its_permissions(name, cli):
    command, suffix, kind = WRITERS[name]
    (path := Path(f"mine{suffix}")).touch()
    for mode in (0o600, 0o664):
        path.chmod(mode)
        before = path.stat()
        status, _, err = cli(*command.format(path).split())
        after = path.stat()
        assert status == 0, err
        assert (stat.S_IMODE(after.st_mode), kind_of(path.read_bytes()[:HEAD], "")) == (mode, kind)
        assert after.st_mtime_ns > before.st_mtime_ns


@unix
@pytest.mark.parametrize("link", [None, os.symlink, os.link], ids=["itself", "symlink", "hard link"])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("in.pdn", "replay in.pdn --out {}"),
        ("in.pdn", "match draughts random random --openings in.pdn --record {}"),
        ("agent", f"{TRAIN} --against agent --force --out {{}}"),
        ("a.csv", "info agent --plot a.csv --csv {}"),
    ],
)
def test_an_input_of_the_same_kind_is_kept_by_any_name(name, command, link, cli):
    assert run(f"{TRAIN} --out agent --csv a.csv".split()) == 0
    before, alias = Path(name).read_bytes(), f"alias{Path(name).suffix}"
    if link:
        link(name, alias)
    status, _, err = cli(*command.format(alias if link else f"./{name}").split())
    assert (status, "also in use" in err, Path(name).read_bytes()) == (2, True, before)


def test_a_resumed_run_may_play_against_its_own_file(ask):
    ask(*TRAIN.split(), "--out", "agent")
    ask(*TRAIN.split(), "--out", "agent", "--resume", "--against", "agent")
    assert ask("info", "agent")["games"] == 40


def test_a_damaged_agent_can_be_replaced(ask):
    ask(*TRAIN.split(), "--out", "agent")
    os.truncate("agent", 200)
    ask(*TRAIN.split(), "--out", "agent", "--force")
    assert ask("info", "agent")["games"] == 20


def test_results_that_a_spreadsheet_saved_again_are_still_results():
    text = '"number";"name";"games";"wins";"draws"\r\n1;"случайный";2;1;0\r\n'
    assert {kind_of(text.encode(code), ".csv") for code in ("utf-8-sig", "cp1251", "utf-16")} == {Kind.RESULTS}


def test_python_keeps_other_files_too():
    agent, games = sparring.train("sticks", games=20), list(sparring.read_pdn("in.pdn"))
    for name, write in {
        "a.safetensors": agent.save,
        "a.png": agent.plot,
        "a.csv": agent.plot,
        "a.pdn": lambda path: sparring.write_pdn(path, games),
        "b.pdn": lambda path: sparring.match("draughts", ["random", "random"], games=1, record=path),
        "a.jsonl": lambda path: sparring.match("sticks", ["random", "random"], games=1, record=path),
        "b.safetensors": lambda path: sparring.train("sticks", games=1, out=path, force=True),
    }.items():
        Path(name).write_text("import sparring\n")
        with pytest.raises(sparring.FileError, match="it holds a Python program"):
            write(name)
        assert Path(name).read_text() == "import sparring\n"


def test_convert_replaces_only_its_own_kind(cli):
    sparring.train("2048", games=1, settings={"tuples": "012 345"}, out="a.safetensors")
    assert [cli("convert", "a.safetensors", "a.w", "--force")[0] for _ in range(2)] == [0, 0]
    shutil.copy("a.safetensors", "agent.w")
    shutil.copy("a.w", "weights.safetensors")
    assert "it holds an agent" in cli("convert", "a.safetensors", "agent.w", "--force")[2]
    assert "it holds TDL2048+ weights" in cli("convert", "a.w", "weights.safetensors", "--force")[2]


def test_a_file_that_appears_during_the_work_is_kept():
    path = Path("late.csv")
    with pytest.raises(sparring.FileError, match="something else"), outputs.replacing(path, Kind.RESULTS):
        path.write_text("Someone else's")
    assert (path.read_text(), list(Path().glob(".*.part"))) == ("Someone else's", [])


@unix
def test_a_private_file_is_never_copied_to_a_wider_one(cli, monkeypatch):
    (path := Path("in.pdn")).chmod(0o600)
    created, real_open = [], os.open

    def watched(name, flags, *mode):
        handle = real_open(name, flags, *mode)
        created.extend([stat.S_IMODE(os.fstat(handle).st_mode)] * bool(flags & os.O_CREAT))
        return handle

    monkeypatch.setattr(os, "open", watched)
    with outputs.replacing(path, Kind.PDN) as file:
        assert created[-1] == stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
        file.write(PDN.encode())
    assert cli(*WRITERS["analyse --out"][0].format(path).split())[0] == 0
    assert (Path("in.pdn.bak").read_text(), stat.S_IMODE(os.stat("in.pdn.bak").st_mode)) == (PDN, 0o600)


@unix
def test_a_symlink_stays_and_its_target_is_written(ask):
    os.symlink("results.csv", "link.csv")
    for _ in range(2):
        ask(*WRITERS["match --csv"][0].format("link.csv").split())
    assert (Path("link.csv").is_symlink(), Path("results.csv").read_text()[:11]) == (True, "number,name")


@unix
def test_a_full_disk_leaves_no_half_of_a_game_in_a_record(ask):
    import resource

    words = ["match", "sticks", "random", "random", "--record", "games.jsonl"]
    ask(*words, "--games", 1)
    done = subprocess.run(
        [*COMMAND, *words],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Cannot write games.jsonl" in done.stderr) == (2, True)
    assert len(ask("replay", "games.jsonl")["games"]) > 1


def test_a_game_is_added_in_the_files_own_encoding():
    class Pupil:
        name = "Маша Иванова"

        def choose(self, position):
            return position.moves()[0]

    Path("in.pdn").write_bytes(PDN.replace("Club", "Первенство школы по шашкам").encode("cp1251"))
    sparring.match("draughts", [Pupil(), "random"], games=1, seed=1, record="in.pdn")
    first, added = sparring.read_pdn("in.pdn")
    assert (first.tags["Event"], added.tags["White"]) == ("Первенство школы по шашкам", Pupil.name)
