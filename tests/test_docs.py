"""The manual's examples run, and its reference pages leave nothing out.

A page's blocks are taken in order, in one folder:

- `python` runs, or after `<!-- save as NAME -->` is added to that file;
- `sh` runs after `<!-- run -->`. Any other is too dear or needs a device, and is only checked against the command line;
- `text` straight after one that ran has lines that it must have printed.
"""

import dataclasses
import io
import re
import shlex
from pathlib import Path

import pytest
import typer
from support import ROOT

import sparring
from sparring.catalog import learners
from sparring.catalog.agents import agent_names
from sparring.catalog.games import load_game
from sparring.cli.main import app
from sparring.games.draughts.dxp.client import DxpSettings
from sparring.games.draughts.engine import DraughtsSettings
from sparring.games.draughts.hub.client import HubSettings
from sparring.games.draughts.rule_based import RuleBasedSettings
from sparring.games.draughts.training import network as patterns
from sparring.games.go.engine import GoSettings
from sparring.games.go.gtp.client import GtpSettings
from sparring.games.go.training import learner as rave
from sparring.games.registry import GAMES
from sparring.games.tiles.search.expectimax import ExpectimaxSettings
from sparring.games.tiles.training import settings as tiles
from sparring.learn.neural import q_network, zero
from sparring.learn.ntuple import settings as board
from sparring.learn.tabular import matchbox, q_table
from sparring.search.mcts.agent import MctsSettings
from sparring.search.minimax.agent import MinimaxSettings
from sparring.search.minimax.solver import SolverSettings
from sparring.util.settings import build, split_name

DOCS = ROOT / "docs"
PAGES = {"../README.md": ROOT / "README.md"} | {
    page.relative_to(DOCS).as_posix(): page for page in sorted(DOCS.rglob("*.md"))
}
BLOCK = re.compile(r"(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)```\n(?:```text\n(.*?)```\n)?", re.DOTALL)
TOP = typer.main.get_command(app)
COMMANDS = {
    f"{name} {member}".strip(): command
    for name, top in TOP.commands.items()
    for member, command in getattr(top, "commands", {"": top}).items()
}
SEARCHES = {"mcts": MctsSettings, "minimax": MinimaxSettings, "expectimax": ExpectimaxSettings}
TUTORIALS = "adding/game.md", "adding/learner.md"


def text_of(page):
    return PAGES[page].read_text("utf-8")


def commands_in(text):
    return [shlex.split(line, comments=True)[1:] for line in text.splitlines() if line.split()[:1] == ["sparring"]]


def undocumented(names, *pages):
    text = "".join(map(text_of, pages))
    return [name for name in names if not re.search(rf"[`.]{re.escape(name)}\b", text)]


@pytest.fixture
def follow(cli, capsys):
    """Does what a page says, and gives all that was printed."""

    def run(words):
        status, out, error = cli(*words)
        assert (status, "plain Python" in error) == (0, False), (words, out, error)
        return out

    def do(page):
        everything = ""
        for mark, kind, block, shown in BLOCK.findall(text_of(page)):
            printed = ""
            if mark.startswith("save as "):
                with open(mark.removeprefix("save as "), "a", encoding="utf-8") as file:
                    file.write(f"\n{block}")
            elif kind == "python":
                exec(block, {})
                printed = capsys.readouterr().out
            elif mark == "run":
                printed = "".join(map(run, commands_in(block)))
            assert [line for line in shown.splitlines() if line not in printed] == [], printed
            everything += printed
        return everything

    return do


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in TUTORIALS and re.search("```python|<!-- run", text_of(page))]
)
def test_the_examples_run(page, follow, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    if page == "environments.md":
        pytest.importorskip("gymnasium")
    follow(page)


def test_a_game_is_added_step_by_step(follow, cli, monkeypatch):
    monkeypatch.setattr("sparring.cli.check._SECONDS_A_PART", 0.2)
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\nb2\n"))
    assert "b2 has been eaten" in follow("adding/game.md")
    Path("chomp.py").write_text(Path("chomp.py").read_text().replace(" if cells[0] == 0", ""))
    assert "Symmetry 1 is wrong" in cli("check", "chomp.py")[1]


def test_a_learner_is_added_step_by_step(follow):
    follow("adding/learner.md")
    game = sparring.game("tic-tac-toe")
    assert sparring.agent("habits.py:weights=habits.safetensors", game).choose(game.start()) == "b2"


def test_the_machine_of_the_matchbox_lesson_keeps_the_beads_in_its_table(ask):
    (train, boxes) = commands_in(
        re.search(r"## Read the boxes.*?```sh(.*?)```", text_of("lessons/matchboxes.md"), re.S)[1]
    )
    ask(*train)
    kept = {box["position"]: [move for move, count in box["beads"].items() if count] for box in ask(*boxes)["boxes"]}
    assert kept == {f"{left}:0": [str(left % 3)] * bool(left % 3) for left in (11, *range(2, 10))}


def test_every_command_in_the_manual_suits_the_command_line():
    blocks = [block for page in PAGES for _, kind, block, _ in BLOCK.findall(text_of(page)) if kind == "sh"]
    in_tables = [line for page in PAGES for line in re.findall(r"\| `(sparring [a-z]+ [^`A-Z]+)`", text_of(page))]
    text = re.sub(r"\bsparring --language (en|ru) ", "sparring ", "\n".join(blocks + in_tables))
    for name, *words in filter(None, commands_in(text)):
        name = name if name in COMMANDS else f"{name} {words.pop(0)}"
        given = COMMANDS[name].make_context(name, list(words)).params
        if given.get("game") and ".py" not in given["game"]:
            game = load_game(given["game"])
            assert not given.get("text") or game.parse(given["text"])
        for learner in filter(None, [given.get("learner"), *(given.get("learners") or ())]):
            assert learner in learners.learner_names() or learner.endswith(".py"), words
        for agent in filter(None, [given.get("agent"), *(given.get("agents") or ()), *(given.get("against") or ())]):
            kind, settings = split_name(agent)
            assert kind in agent_names() or re.search(r"\.safetensors$|\.py$|^(hub|dxp|gtp|shell|openspiel):", kind), (
                words
            )
            assert kind not in SEARCHES or build(SEARCHES[kind], kind, settings)


def test_the_reference_has_every_command_with_just_its_options():
    usages = dict(re.findall(r"^###? ([\w ]+)\n\n```text\n(.*?)```", text_of("commands.md"), re.MULTILINE | re.DOTALL))
    assert usages.keys() == COMMANDS.keys()
    for name, command in COMMANDS.items():
        flags = {(one.secondary_opts or one.opts)[0] for one in command.params if one.param_type_name == "option"}
        assert set(re.findall(r"--[a-z-]+", usages[name])) == flags - {"--json"}, name


@pytest.mark.parametrize("name", GAMES)
def test_every_game_has_a_page_of_the_same_layout(name):
    text, game = text_of(f"games/{name}.md"), sparring.game(name)
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        "Rules",
        "Settings",
        "Notation",
        "Positions",
        "Who plays and learns it",
    ]
    assert [key for key in game.settings if f"| `{key}` |" not in text] == []
    position = game.parse(re.search("The picture shows `(.*?)`", text)[1])
    assert re.search("One of the moves in the picture is `(.*?)`", text)[1] in position.moves()


def test_every_learner_and_agent_is_documented():
    assert [name for name in learners.learner_names() if f"learners/{name}.md" not in PAGES] == []
    assert undocumented([name for name in agent_names() if not name.startswith("level-")], "agents.md") == []


@pytest.mark.parametrize(
    ("kind", "pages"),
    [
        (matchbox.Settings, "learners/matchbox.md"),
        (matchbox.PlaySettings, "learners/matchbox.md agents.md"),
        (q_table.Settings, "learners/q-table.md"),
        (board.Settings, "learners/ntuple.md"),
        (tiles.Settings, "learners/ntuple-tiles.md"),
        (q_network.Settings, "learners/dqn.md learners/networks.md"),
        (zero.Settings, "learners/zero.md learners/networks.md"),
        (patterns.Settings, "learners/patterns.md"),
        (DraughtsSettings, "engine.md"),
        (RuleBasedSettings, "engine.md"),
        (HubSettings, "pdn.md"),
        (DxpSettings, "dxp.md"),
        (GtpSettings, "sgf.md"),
        (GoSettings, "agents.md"),
        (rave.Settings, "learners/rave.md"),
        *((kind, "agents.md") for kind in (*SEARCHES.values(), SolverSettings)),
    ],
)
def test_every_setting_is_documented(kind, pages):
    assert undocumented([field.name.rstrip("_") for field in dataclasses.fields(kind)], *pages.split()) == []


def test_every_public_name_is_documented():
    assert undocumented(sparring.__all__, "python.md") == []


def test_every_part_of_the_contract_is_documented():
    methods = [name for name, member in vars(sparring.Geometry).items() if callable(member)]
    assert undocumented([name for name in dir(sparring.Rules) + methods if name[0] != "_"], "own-games.md") == []


def test_every_benchmark_names_its_processor_and_stands_once():
    pages = "".join(text_of(page) for page in PAGES if page.startswith("benchmarks/"))
    blocks = re.findall(r"<!-- (?:alone|one core): (.*?) -->(.*?)<!-- end -->", pages, re.DOTALL)
    assert 0 < len(blocks) == len(dict(blocks))
    named = r"\(.*(AVX|SSE|NEON|SVE|vectors not recorded).*\), .*\d{4}-\d\d-\d\d"
    assert [command for command, figures in blocks if not re.search(named, figures)] == []


def test_the_readme_links_lead_somewhere():
    """MkDocs checks those of the other pages."""
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)', text_of("../README.md"))
    assert [target for target in targets if not (ROOT / target).exists()] == []
