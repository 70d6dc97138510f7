"""`patterns` in games that bring no patterns of their own."""

from pathlib import Path

import numpy as np
import pytest
from support import example, random_game

import sparring
from sparring.catalog.learners import default_learner
from sparring.evaluation import patterns
from sparring.formats import agent_file
from sparring.learn.patterns.features import FeatureNetwork
from sparring.learn.patterns.learner import PatternLearner
from sparring.learn.patterns.settings import Settings

GAME = example("breakthrough")


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    path = tmp_path_factory.mktemp("patterns") / "learned.safetensors"
    sparring.train(GAME, games=5000, seed=1, out=path, exam_games=0)
    return path


def test_it_learns_to_beat_the_same_search_untrained(learned):
    sparring.train(GAME, games=1, seed=1, out="untrained", exam_games=0)
    result = sparring.match(GAME, [f"{learned}:sims=300", "untrained:sims=300"], games=60, seed=1, random_moves=2)
    assert result.agents[0].score > 0.8


def test_the_few_samples_of_a_short_resumed_run_hardly_move_the_weights(learned, monkeypatch):
    def moved():
        Path("more").write_bytes(learned.read_bytes())
        sparring.train(GAME, games=30, seed=1, out="more", resume=True, exam_games=0)
        before, after = (agent_file.load(path).arrays["output"].copy() for path in (learned, Path("more")))
        return np.abs(after - before).mean()

    warming_up = moved()
    monkeypatch.setattr("sparring.learn.patterns.learner._WARM_UP", 0)
    assert 0 < warming_up < moved() / 3


@pytest.mark.parametrize(("deepen", "grows"), [(1, True), (0, False)])
def test_self_play_searches_more_once_the_rows_have_had_their_samples(deepen, grows, monkeypatch):
    seen, nodes = [], PatternLearner.nodes.fget
    monkeypatch.setattr(PatternLearner, "nodes", property(lambda self: seen.append(nodes(self)) or seen[-1]))
    sparring.train(GAME, games=3000, seed=1, threads=1, settings={"deepen": deepen}, exam_games=0)
    assert (seen[0], seen[-1] > 16, seen == sorted(seen)) == (16, grows, True)


def test_weights_too_large_for_a_byte_keep_their_values(learned):
    network = FeatureNetwork(sparring.game(GAME), Settings(), file := agent_file.load(learned))
    network.start_training(setup := network.stored(file)[0], 1)
    position, (rows, output) = random_game(GAME, 1)[10], network.floats
    before = dict(network.engine(setup, {}, {"depth": 1}).analyse(position))
    rows *= 64
    output *= [[64], [1 / 64], [1 / 64**2]]
    network.publish(setup)
    assert dict(network.engine(setup, {}, {"depth": 1}).analyse(position)) == pytest.approx(before, abs=0.02)


def test_an_accumulator_that_is_updated_has_the_sum_of_its_rows(learned):
    weights, lanes = (agent := sparring.agent(learned, GAME))._setup.weights, agent._setup.evaluator.lanes
    layout = patterns.Layout(*(agent_file.load(learned).arrays[name] for name in patterns.Layout._fields))
    patterns.refresh(lanes, kept := patterns.new_accumulators(weights))
    for position in random_game(GAME, 1)[:-1]:
        position.game.rules.features(position._state, position.turn, kept.features)
        patterns.evaluate(lanes, kept, position.turn)
        rows = []
        for index, start in enumerate(weights.lookup.starts):
            cells = layout.features_of(index)
            digits = layout.digits(cells)[np.arange(len(cells)), kept.features[cells]]
            rows.append(start + np.ravel_multi_index(digits, layout.radices(index), order="F"))
        assert kept.sums[position.turn].tolist() == weights.rows[rows].sum(axis=0).tolist()


@pytest.mark.parametrize(
    ("name", "value"),
    [("tuples", 999), ("tables", 5), ("codes", 9), ("stages", 200), ("unit", -1), ("margins", 0), ("output", np.inf)],
)
def test_a_file_with_impossible_patterns_is_refused(learned, name, value):
    opened = agent_file.load(learned)
    opened.arrays[name].flat[0] = value
    agent_file.save(Path("bad.safetensors"), opened.header, opened.arrays)
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.agent("bad.safetensors", GAME)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (example("pig"), "has chance. Use ntuple"),
        ("othello:players=3", "has 3. Use ntuple"),
        ("2048", "has 1. Use ntuple"),
    ],
)
def test_a_game_that_it_cannot_learn_gets_a_learner_that_can(game, words):
    with pytest.raises(sparring.SettingError, match=words):
        sparring.train(game, "patterns", games=1)


def test_it_is_the_default_unless_there_are_opponents():
    game = sparring.game("othello")
    assert (default_learner(game), default_learner(game, opponents=True)) == ("patterns", "ntuple")
    assert default_learner(sparring.game("go")) == "rave"


def test_rules_that_do_not_compile_are_learned_in_plain_python(cli):
    rules = Path(example("dots")).read_text()
    Path("mine.py").write_text(rules.replace("divmod(move, self.side)", "divmod(int(str(move)), self.side)"))
    words = "--learner", "patterns", "--games", 3, "--exam-games", 0, "--out", "mine"
    status, _, error = cli("train", "mine.py:size=1", *words)
    assert (status, "plain Python" in error) == (0, True), error
    assert cli("match", "mine.py:size=1", "mine:depth=2", "random", "--games", 2)[0] == 0
