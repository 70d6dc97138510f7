"""What is particular to a game lives with that game. Generic code asks its profile."""

import ast
import re
import sys
from types import SimpleNamespace

import httpx
import numpy as np
import pytest
from support import ROOT

import sparring
from sparring.cli import hosting
from sparring.games import registry
from sparring.games.profile import Blurb, Profile
from sparring.search.baselines import First
from sparring.web import serving

SOURCE = ROOT / "src" / "sparring"
FOR_ONE_GAME = "games", "devices/draughts_board", "devices/export", "devices/nao", "devices/tower"
NAME = rf"(?:{'|'.join(map(re.escape, registry.GAMES))})(?::[\w=,.]*)?"
CLASSES = {
    base.__name__
    for profile in registry.profiles().values()
    for kind in (type(profile), type(profile.rules))
    for base in kind.__mro__
    if base.__module__.startswith("sparring.games.") and base is not Profile
}


def generic(pattern):
    own = [SOURCE / folder for folder in FOR_ONE_GAME]
    files = [path for path in SOURCE.rglob(pattern) if not any(map(path.is_relative_to, own))]
    assert len(files) > 40
    return {path.relative_to(SOURCE).as_posix(): path.read_text("utf-8") for path in files}


def games_in(program):
    """The games' classes that it uses, and the texts in it that are a game's name or class."""
    for node in ast.walk(ast.parse(program)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            if node.value in CLASSES or re.fullmatch(NAME, node.value):
                yield node.value
        elif isinstance(node, ast.Name | ast.Attribute) and (word := ast.unparse(node).rpartition(".")[2]) in CLASSES:
            yield word


def games_in_script(script):
    return re.findall(rf"[\"'`]({NAME})[\"'`]", script)


def test_the_searches_find_what_they_look_for():
    program = "isinstance(rules, tiles.Tiles) or isinstance(rules, Go) or game.name == 'draughts:variant=pool'"
    assert {*games_in(program)} == {"Tiles", "Go", "draughts:variant=pool"}
    assert games_in_script('game.name === "go" || text.startsWith(`2048:`)') == ["go", "2048:"]


def test_generic_python_knows_no_game():
    assert [(file, word) for file, text in generic("*.py").items() for word in games_in(text)] == []


def test_the_scripts_know_no_game():
    assert [(file, word) for file, text in generic("*.js").items() for word in games_in_script(text)] == []


class Ladder(sparring.Rules):
    """Climb one rung or two. Whoever passes the sixth wins."""

    def start(self):
        return np.zeros(2, np.int8)

    def turn(self, state):
        return sparring.OVER if state[0] > 6 else state[1]

    def moves(self, state, out):
        out[0], out[1] = 1, 2
        return 2

    def play(self, state, move):
        state[0] += move
        state[1] = 1 - state[1]

    def score(self, state, seat):
        return 1.0 if state[0] > 6 and state[1] != seat else 0.0


def cautious(game, given):
    return First()


class LadderProfile(Profile[Ladder]):
    rules_class, featured = Ladder, 0
    agents = {"cautious": "sparring.games.ladder:cautious"}  # noqa: RUF012
    blurb = Blurb("The ladder", "Be the first at the top.", ("Climb one rung or two.",))


@pytest.fixture
def ladder(monkeypatch):
    """A module of its own, and one line in the registry."""
    module = SimpleNamespace(LadderProfile=LadderProfile, cautious=cautious)
    monkeypatch.setitem(sys.modules, "sparring.games.ladder", module)
    monkeypatch.setitem(registry.GAMES, "ladder", "ladder:LadderProfile")


@pytest.mark.usefixtures("ladder")
def test_a_new_game_needs_only_its_module_and_a_line_in_the_registry(ask, cli):
    assert ask("games")["games"][-1]["name"] == "ladder"
    assert "cautious" in cli("games")[1]
    start = sparring.game("ladder").start()
    assert sparring.agent("best", "ladder").choose(start.play("1").play("1")) == "2"  # To the fourth rung.
    assert ask("match", "ladder", "level-3", "cautious", "--games", 2)["games"] == 2

    with hosting.opened("127.0.0.1", 0) as app, serving.alongside(*app):
        headers = {"Authorization": f"Bearer {app.site.keys.teacher}"}
        answer = httpx.get(f"{app.site.address}/api/v1/games", headers=headers, timeout=60, trust_env=False)
    card = answer.json()["games"][0]
    assert (card["name"], card["built_in"]) == ("ladder", True)
    assert Blurb(card["title"], card["about"], tuple(card["rules"])) == LadderProfile.blurb
