from pathlib import Path

import pytest
from support import example

import sparring
from sparring.catalog import adopted
from sparring.catalog.agents import find_agent
from sparring.games.profile import Profile
from sparring.search.mcts.agent import Mcts
from sparring.search.pvs.engine import Engine

RULES = Path(example("breakthrough")).read_text()


@pytest.fixture(autouse=True)
def untimed(monkeypatch):
    monkeypatch.setattr(Profile, "trial_limits", {"sims": 100})


def test_a_stronger_agent_is_best_until_its_rules_change(ask, cli):
    Path("mine.py").write_text(RULES)
    assert isinstance(sparring.agent("best", "mine.py"), Mcts)
    assert ask("train", "mine.py", "--games", 3000, "--seed", 1, "--adopt")["adopted"] is True
    assert isinstance(sparring.agent("best", "mine.py"), Engine)
    assert isinstance(sparring.agent("level-3", "mine.py")._agent, Engine)
    assert isinstance(sparring.agent("best", "mine.py:size=5"), Mcts)

    kept = (path := adopted.adopted_path(game := sparring.game("mine.py"))).read_bytes()
    assert (sparring.train("mine.py", games=1, seed=1, adopt=True).adopted, path.read_bytes()) == (False, kept)
    with adopted.adopted_from(Path("none")):
        assert isinstance(find_agent("best", game, 0), Mcts)

    Path("mine.py").write_text(RULES.replace("== 1 + seat", "== 2 - seat"))
    status, _, error = cli("analyse", "mine.py", "--agent", "best:sims=10")
    assert (status, [line for line in error.splitlines() if "set aside" in line and "score()" in line] != []) == (
        0,
        True,
    )
    Path("mine.py").write_text(RULES)
    assert isinstance(sparring.agent("best", "mine.py"), Engine)


def test_a_damaged_one_is_set_aside(cli):
    (path := adopted.adopted_path(sparring.game("sticks"))).parent.mkdir(parents=True)
    path.write_text("rubbish")
    status, _, error = cli("analyse", "sticks")
    assert (status, "set aside" in error) == (0, True)


def test_nothing_replaces_perfect_play(cli, home):
    assert "already plays this game perfectly" in cli("train", "sticks", "--games", 500, "--adopt")[1]
    assert not (home / "best").exists()


def test_a_game_for_points_is_judged_by_points():
    assert sparring.train("2584", games=20, seed=1, adopt=True).adopted is False
