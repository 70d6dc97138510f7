import dataclasses
import io
import re
import shlex
from pathlib import Path

import pytest
from support import ROOT

import sparring
from sparring.learn.board import settings
from sparring.learn.neural import q_network, zero
from sparring.learn.patterns.settings import Settings as PatternSettings
from sparring.learn.tables import matchbox, q_table
from sparring.learn.tiles.settings import Settings
from sparring.search.draughts.engine import EngineSettings
from sparring.search.draughts.thumb import ThumbSettings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {page.name: re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES}
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
del EXAMPLES["tutorial.md"]


def test_the_tutorial_builds_a_game_step_by_step(cli, monkeypatch):
    monkeypatch.setattr("sparring.cli.check._SECONDS_A_PART", 0.2)
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\nb2\n"))
    source, said = "", ""
    for kind, block in re.findall(r"```(python|sh)\n(.*?)```", TUTORIAL, re.DOTALL):
        if kind == "python":
            Path("chomp.py").write_text(source := f"{source}\n{block}")
        for command in block.splitlines() if kind == "sh" else ():
            status, out, error = cli(*shlex.split(command)[1:])
            assert (status, "plain Python" in error) == (0, False), (command, out, error)
            said += out
    assert all(text in said for text in ("seat 0 1.0, seat 1 0.0", "b2 has been eaten", "2 hold", "seat 0  100.0%"))
    Path("chomp.py").write_text(source.replace(" if cells[0] == 0", ""))
    assert "Symmetry 1 is wrong" in cli("check", "chomp.py:rows=4,cols=4")[1]


def test_every_part_of_the_contract_is_documented():
    text = (ROOT / "docs" / "own-games.md").read_text("utf-8")
    assert [name for name in dir(sparring.Rules) if not name.startswith("_") and f"`{name}" not in text] == []


@pytest.mark.parametrize("example", [example for found in EXAMPLES.values() for example in found], ids=lambda _: "")
def test_the_examples_run(example):
    scope = {}
    exec(example, scope)
    assert scope["result"].games == 10


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)


def test_every_public_name_exists_and_is_documented():
    text = (ROOT / "docs" / "python.md").read_text("utf-8")
    for name in sparring.__all__:
        assert getattr(sparring, name) is not None
        assert re.search(rf"[`.]{name}\b", text), name


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        ("training.md", Settings),
        ("engine.md", PatternSettings),
        ("engine.md", EngineSettings),
        ("draughts.md", ThumbSettings),
        *(("learners.md", one.Settings) for one in (matchbox, q_table, settings, q_network, zero)),
    ],
)
def test_every_setting_of_a_learner_is_documented(page, kind):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert [field.name for field in dataclasses.fields(kind) if f"`{field.name.rstrip('_')}" not in text] == []
