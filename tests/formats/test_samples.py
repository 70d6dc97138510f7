"""What a release stored, every later one opens whole. A folder in tests/data holds real files of each format.

They are never made again, and what `expected.json` says of them never changes.
"""

import contextlib
import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from served import Server
from support import DATA, random_game

import sparring
from sparring.catalog.learners import learner_names
from sparring.club.roster import FORMER_NAMES, Roster
from sparring.formats import agent_file, header, records
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.tablebase import files as tablebases
from sparring.games.draughts.tablebase.retrograde import build
from sparring.table.history import History
from sparring.table.schema import HISTORY, LIBRARY
from sparring.table.stored_boxes import StoredBoxes

EXPECTED = {path.parent: json.loads(path.read_text("utf-8")) for path in sorted(DATA.glob("format-*/expected.json"))}
SMALL = Path("small.safetensors")


def each(kind, but=None, of=DATA):
    cases = {folder / name: facts for folder in EXPECTED for name, facts in EXPECTED[folder].get(kind, {}).items()}
    cases = {path: facts for path, facts in cases.items() if path.stem != but and path.is_relative_to(of)}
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
    versions = header.FORMAT, records.FORMAT, len(HISTORY.migrations), len(LIBRARY.migrations)
    assert DATA / f"format-{max(versions)}" in EXPECTED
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
    if "book" in facts:  # Its search alone would always open alike.
        agent = sparring.agent(f"{path}{facts['search']},book=on", game, seed=1)
        assert sorted({str(agent.choose(game.start())) for _ in range(200)}) == facts["book"]


@each("adopted")
def test_an_adopted_agent_is_still_best(path, facts, home):
    shutil.copytree(path.parent, home / "best")
    game = sparring.game(facts["game"])
    ranked = sparring.agent("best:depth=1", game).analyse(game.parse(facts["position"]))
    assert {str(move): value for move, value in ranked} == pytest.approx(facts["values"], abs=1e-3)


@each("tablebases")
def test_a_tablebase_is_found_and_has_every_entry_where_it_would_be_built(path, facts, home):
    """Its file has no version, so one of the same length in another order would give wrong answers."""
    shutil.copytree(path.parent, home / "endgames")
    variant, pieces = variant_of(sparring.game(facts["game"]).rules), facts["pieces"]
    assert np.array_equal(tablebases.load(variant, pieces), build(variant, pieces, lambda _: None))


@each("agents", but="patterns-international")  # Training on 10x10 would first build its large tablebases.
def test_an_agent_goes_on_learning(path, facts, ask):
    if facts["learner"] in ("mlp", "dqn", "zero"):
        pytest.importorskip("torch")
    before = ask("info", shutil.copy(path, path.name))
    sparring.train(facts["game"], games=2, threads=1, out=path.name, resume=True, exam_games=2)
    after = ask("info", path.name)
    assert (after["learner"], before["games"], after["games"]) == (facts["learner"], facts["games"], facts["games"] + 2)
    assert after["curve"][: len(before["curve"])] == before["curve"] != []


@each("agents", of=DATA / "format-1")
def test_an_agent_shrinks_and_plays_as_it_did(path, facts, ask):
    sizes = ask("convert", path, SMALL, "--compact")
    assert sizes["bytes"] == SMALL.stat().st_size < 0.9 * path.stat().st_size == 0.9 * sizes["bytes_before"]
    before, after = agent_file.load(path).header, agent_file.load(SMALL).header
    assert dataclasses.replace(after, settings=before.settings) == before
    assert after.settings | {"compact": True} == before.settings | {"compact": True}
    game = sparring.game(facts["game"])
    large, small = (sparring.agent(f"{one}{facts['search']}", game, seed=1) for one in (path, SMALL))
    if "choices" in facts:
        assert {text: str(small.choose(game.parse(text))) for text in facts["choices"]} == facts["choices"]
    else:
        for position in (one for one in random_game(game, 1) if one.turn >= 0):
            assert dict(small.analyse(position)) == pytest.approx(dict(large.analyse(position)), rel=2e-3, abs=2e-3)


@each("agents", of=DATA / "format-1")
def test_a_compact_agent_goes_on_learning(path, facts, ask):
    if facts["learner"] in ("mlp", "dqn", "zero"):
        pytest.importorskip("torch")
    ask("convert", path, SMALL, "--compact")
    sparring.train(facts["game"], games=2, threads=1, out=SMALL, resume=True, exam_games=0)
    assert ask("info", SMALL)["games"] == facts["games"] + 2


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


@each("clubs")
def test_a_club_has_its_endings_names_sign_ins_and_games_of_each_format(path, facts, home, monkeypatch):
    shutil.copytree(path, home)
    with contextlib.closing(Server(home)) as server:
        me, expected = server.visitor(), facts["answers"]
        assert like({asked: me.get(asked) for asked in expected}, expected) == expected
    monkeypatch.setattr("time.time", lambda: facts["signed_in"]["at"])
    with contextlib.closing(History()) as history:
        assert Roster(history).signed_in(facts["signed_in"]["token"]).name == facts["signed_in"]["name"]


def test_every_table_and_kind_of_document_has_a_sample(tmp_path):
    filled, kinds = set(), set()
    for path in DATA.glob("format-*/*/history.sqlite"):
        with contextlib.closing(History(shutil.copy(path, tmp_path / "copy.sqlite"))) as history:
            tables = {name for (name,) in history.db.rows("SELECT name FROM sqlite_master WHERE type = 'table'")}
            filled |= {name for name in tables if history.db.rows(f"SELECT 1 FROM {name}")}
            kinds |= {kind for (kind,) in history.db.rows("SELECT kind FROM documents")}
    assert filled == tables
    assert kinds >= {"job", "lesson", "secrets", "sitting", "tournament", "tower", "tower-boxes", FORMER_NAMES}


@each("puzzles")
def test_a_file_of_puzzles_has_them_all(path, facts, ask):
    assert like(ask("puzzles", facts["game"], "--from", path)["puzzles"], facts["puzzles"]) == facts["puzzles"]


def test_a_newer_record_says_so(cli):
    Path("new.jsonl").write_text('{"format": 2, "plies": []}\n')
    status, out, err = cli("replay", "new.jsonl")
    assert (status != 0, "format 2, from a newer version" in out + err) == (True, True)
