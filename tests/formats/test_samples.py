"""What a release stored, every later one opens whole. A folder in tests/data holds real files of each format.

They are never made again, and what `expected.json` says of them never changes.
"""

import contextlib
import json
import shutil
from pathlib import Path

import pytest
from served import Server
from support import DATA

import sparring
from sparring.catalog.learners import learner_names
from sparring.formats import header, records
from sparring.table.history import History
from sparring.table.schema import HISTORY
from sparring.table.stored_boxes import StoredBoxes

EXPECTED = {path.parent: json.loads(path.read_text("utf-8")) for path in sorted(DATA.glob("format-*/expected.json"))}


def each(kind):
    cases = {folder / name: facts for folder in EXPECTED for name, facts in EXPECTED[folder][kind].items()}
    return pytest.mark.parametrize(
        ("path", "facts"), cases.items(), ids=[f"{path.parent.name}/{path.name}" for path in cases]
    )


def like(found, expected):
    """`found` without the keys that were added since."""
    if isinstance(expected, dict):
        return {key: like(found[key], part) for key, part in expected.items()}
    if isinstance(expected, list):
        return [like(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_there_are_samples_of_todays_formats_and_of_every_learner():
    assert DATA / f"format-{max(header.FORMAT, records.FORMAT, len(HISTORY.migrations))}" in EXPECTED
    assert {facts["learner"] for one in EXPECTED.values() for facts in one["agents"].values()} == set(learner_names())


@each("agents")
def test_an_agent_values_the_moves_as_it_did(path, facts):
    game = sparring.game(facts["game"])
    agent = sparring.agent(f"{path}{facts['search']}", game)
    if "choices" in facts:  # Its values come from playouts, and so differ each time.
        assert {text: str(agent.choose(game.parse(text))) for text in facts["choices"]} == facts["choices"]
    else:
        ranked = agent.analyse(game.parse(facts["position"]))
        assert {str(move): value for move, value in ranked} == pytest.approx(facts["values"], abs=1e-3)


@each("agents")
def test_an_agent_goes_on_learning(path, facts, ask):
    if facts["learner"] in ("mlp", "dqn", "zero"):
        pytest.importorskip("torch")
    before = ask("info", shutil.copy(path, path.name))
    sparring.train(facts["game"], games=2, threads=1, out=path.name, resume=True)
    after = ask("info", path.name)
    assert (after["learner"], before["games"], after["games"]) == (facts["learner"], facts["games"], facts["games"] + 2)
    assert after["curve"][: len(before["curve"])] == before["curve"] != []


@each("records")
def test_a_record_replays_to_the_same_ends(path, facts, ask):
    assert like(ask("replay", path)["games"], facts) == facts


@pytest.mark.parametrize("folder", EXPECTED, ids=lambda folder: folder.name)
def test_a_history_has_its_games_lessons_runs_and_boxes(folder, home):
    shutil.copytree(folder / "home", home)
    with contextlib.closing(Server(home)) as server:
        me, expected = server.visitor(), EXPECTED[folder]["history"]
        assert like({path: me.get(path) for path in expected}, expected) == expected
        (run,) = (job for job in me.get("/jobs")["jobs"] if job["kind"] == "training")
        Path("run.safetensors").write_bytes(me.http.get(f"/jobs/{run['id']}/file").content)
    game = sparring.game("sticks")
    assert sparring.agent("run.safetensors", game).choose(game.start()) == "2"
    with contextlib.closing(History()) as history:
        assert StoredBoxes(game, history, 1).count.games == 1


def test_a_newer_record_says_so(cli):
    Path("new.jsonl").write_text('{"format": 2, "plies": []}\n')
    status, out, err = cli("replay", "new.jsonl")
    assert (status != 0, "format 2, from a newer version" in out + err) == (True, True)
