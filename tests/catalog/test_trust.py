"""Opening a record runs no code that the user has not run."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, DATA

NIM = (DATA / "faults" / "games" / "none_winner.py").read_text()
INTRUDER = "open('intruded', 'w').close()\n"
HELPER = "MOST = 3\n"


def run(*words):
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def played(first_lines, files):
    """The user plays a game in their own folder, and a copy of it comes back from someone else."""
    write("own/nim.py", first_lines + NIM)
    for name in files:
        write(f"own/{name}", HELPER)
    assert run("match", "own/nim.py", "first", "random", "--games", "1", "--record", "own/games.jsonl").returncode == 0
    shutil.copytree("own", "sent", ignore=shutil.ignore_patterns("__pycache__"))
    record = Path("sent/games.jsonl")
    folder = json.dumps(str(Path("own").resolve()))[1:-1]  # As the record has it, with any backslashes doubled.
    record.write_text(record.read_text().replace(folder, "/elsewhere"))


@pytest.mark.parametrize(
    ("first_lines", "files", "planted"),
    [
        ("import helper\n", ["helper.py"], "helper.py"),
        ("from kit import helper\n", ["kit/helper.py"], "kit/helper.py"),
        ("__import__('helper')\n", ["helper.py"], "helper.py"),
        ("try:\n    import speedups\nexcept ImportError:\n    pass\n", [], "speedups.py"),
    ],
)
def test_helpers_that_differ_are_not_run(first_lines, files, planted):
    played(first_lines, files)
    assert run("replay", "sent/games.jsonl").returncode == 0
    write(f"sent/{planted}", INTRUDER + HELPER)
    done = run("replay", "sent/games.jsonl")
    assert (done.returncode, Path(planted).name in done.stdout + done.stderr) == (1, True)
    shutil.copytree("sent", "own", dirs_exist_ok=True)  # As when an archive is unpacked over it.
    assert run("replay", "own/games.jsonl").returncode == 1
    assert not Path("intruded").exists()


@pytest.mark.parametrize("files", [[], ["helper.py"]])
def test_a_senders_folder_is_never_searched_for_modules(files):
    hidden = "try:\n    __import__('spee' + 'dups')\nexcept ImportError:\n    pass\n"
    played(hidden + "import helper\n" * len(files), files)
    write("sent/speedups.py", INTRUDER)
    assert run("replay", "sent/games.jsonl").returncode == 0
    assert not Path("intruded").exists()
