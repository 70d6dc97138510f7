import shutil
from pathlib import Path

import numpy as np
import pytest
from support import DATA, SMALL_BOARDS, small_game

import sparring
from sparring.formats import agent_file
from sparring.games.tiles.training import defaults
from sparring.learn.learner import Budget

SMALL = "2584:rows=3,cols=3"


def plan(game="2048", seconds=60, memory=None, **given):
    rules = sparring.game(game).rules
    return defaults.for_new_agent(rules, given, Budget(seconds, None, 2, memory), 1)


def score(game, *agents, games=200):
    return sparring.match(game, agents, games=games, seed=1).agents[0]


def test_it_learns_2584(trained):
    assert trained.average_score > 10 * score("2584", "random", games=20).score


def test_td0_follows_the_published_curve():
    """TDL2048+ averages 21,741 after 10,000 games with these settings."""
    plain = {"preset": "plain", "network": "4x6", "rule": "td", "alpha": 0.1}
    assert sparring.train("2048", games=10_000, seed=1, settings=plain).average_score == pytest.approx(21_741, rel=0.08)


def test_on_a_small_board_it_comes_close_to_perfect():
    table = SMALL_BOARDS[0]
    learned = sparring.train(small_game(table), games=50_000, seed=1)
    assert learned.average_score == pytest.approx(table["value_from_empty"], rel=0.04)


@pytest.mark.parametrize(
    "change",
    [
        {"rule": "td"},
        {"alpha": 0.5},
        {"schedule": "linear"},
        {"steps": 2},
        {"lambda": 0.2},
        {"optimism": 2000},
        {"restarts": 0},
        {"lanes": 2},
        {"weights": 50_000},
        {"symmetric": False},
        {"tuples": "012 345 0134"},
        {"td_first": 0.5},
        {"carousel": 32},
        {"stages": "34"},
        {"downgrade": 8},
    ],
    ids=str,
)
def test_each_switch_changes_the_run_and_still_learns(change):
    usual, changed = (sparring.train(SMALL, games=3000, seed=1, settings=given) for given in ({}, change))
    assert changed.moves != usual.moves
    assert changed.average_score > 2 * score(SMALL, "random", games=30).score


def test_a_seed_repeats_exactly_and_so_do_the_printed_settings():
    first = sparring.train(SMALL, games=500, seed=7, out="a")
    sparring.train(SMALL, games=500, seed=7, out="b", settings=first.settings)
    sparring.train(SMALL, games=500, seed=8, out="c")
    a, b, c = (agent_file.load(sparring.catalog.folders.find_file(name)).arrays["weights"] for name in "abc")
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_threads_share_one_table():
    alone, together = (
        sparring.train(SMALL, games=4001, seed=1, threads=threads, settings={"copies": False}) for threads in (1, 4)
    )
    assert together.games == 4001
    assert together.average_score > 0.85 * alone.average_score


def test_pairs_change_nothing_that_is_learned():
    given = {"tuples": "0123/0124/345", "hashed": False, "symmetric": False, "rule": "td"}
    one, other = (sparring.train(SMALL, games=300, seed=1, settings=given | {"paired": on}) for on in (True, False))
    assert (one.moves, one.average_score) == (other.moves, other.average_score)


def test_downgrading_learns_2048_sooner():
    given = {"network": "4x5", "rule": "td", "optimism": 20_000, "restarts": 0}
    plain, lowered = (sparring.train("2048", games=5000, seed=1, settings=given | {"downgrade": n}) for n in (0, 64))
    assert lowered.average_score > 1.1 * plain.average_score


@pytest.mark.parametrize("given", [{}, {"paired": False}, {"stages": "21/55"}, {"compact": True}], ids=str)
def test_a_table_that_grows_keeps_its_values(given):
    sparring.train(SMALL, games=1000, seed=1, out="a", settings={"weights": 49_152} | given)
    shutil.copy("a", "b")
    grown = sparring.train(SMALL, games=1, out="b", resume=True, settings={"weights": 200_000, "alpha": 1e-12})
    assert (grown.settings["weights"], grown.settings["folds"]) == (4 * 49_152, 4)
    assert score(SMALL, "b:depth=1").score == pytest.approx(score(SMALL, "a:depth=1").score, rel=0.05)
    position = sparring.game(SMALL).parse("1,0,0/3,1,0/55,21,2")
    before, after = (dict(sparring.agent(f"{name}:depth=1", SMALL).analyse(position)) for name in "ab")
    assert after == pytest.approx(before, rel=1e-3)


def test_a_released_table_grows_too():
    shutil.copy(DATA / "format-1" / "ntuple-tiles-hashed.safetensors", "a")
    size, before = agent_file.load(Path("a")).header.settings["weights"], score(SMALL, "a:depth=1").score
    sparring.train(SMALL, games=1, out="a", resume=True, settings={"weights": 2 * size, "alpha": 1e-12})
    assert agent_file.load(Path("a")).arrays["weights"].size == 2 * size
    assert score(SMALL, "a:depth=1").score == before


def test_a_longer_run_grows_the_table_unless_its_size_was_given():
    def resumed(memory, **given):
        rules = sparring.game("2584").rules
        return defaults.for_resuming(rules, plan("2584", 1, **given), {}, Budget(600, None, 1, memory), 1, 0).folds

    assert (resumed(None), resumed(100 << 20), resumed(None, weights=1 << 20)) == (16, 2, 1)
    with pytest.raises(sparring.SettingError, match="only be doubled"):
        defaults.for_resuming(
            sparring.game("2584").rules, plan("2584", 1), {"weights": 5_000_000}, Budget(1, None, 1, None), 1, 0
        )


@pytest.mark.parametrize(
    ("game", "games", "optimistic"), [("2584", 10_000, False), ("2584", 12_500, True), ("2048", 10_000, True)]
)
def test_optimism_waits_for_as_many_games_as_it_needs_to_pay(game, games, optimistic):
    planned = defaults.for_new_agent(sparring.game(game).rules, {}, Budget(None, games, 1, None), 1)
    assert bool(planned.optimism) == optimistic


def test_the_count_of_weights_may_be_written_as_a_size():
    assert plan(weights="16M") == plan(weights=16 << 20)


def test_a_resumed_run_may_repeat_its_first_settings_or_switch_techniques_off():
    rules, budget = sparring.game("2584").rules, Budget(1, None, 1, None)
    first = {"stages": "89/144", "td_first": 0.5, "carousel": 100, "weights": 100_000, "copies": True}
    grown = defaults.for_resuming(rules, plan("2584", **first), {"weights": 400_000}, budget, 1, 0)
    assert (grown.folds, grown.copies) == (4, None)
    assert defaults.for_resuming(rules, grown, first | {"stages": "144/89"}, budget, 1, 0).weights == grown.weights
    off = defaults.for_resuming(rules, grown, {"rule": "td", "restarts": 0}, budget, 1, 0)
    assert (off.td_first, off.carousel) == (0, 0)
    with pytest.raises(sparring.SettingError, match="stages was fixed at none"):
        defaults.for_resuming(rules, plan("2584"), {"stages": 89}, budget, 1, 0)


def test_a_pruned_file_is_small_and_plays_nearly_as_well(agent_path):
    shutil.copy(agent_path, "a")
    sparring.train("2584", games=1, seed=1, out="a", resume=True, settings={"prune": "400K"})
    assert 380 << 10 < sum(array.nbytes for array in agent_file.load(Path("a")).arrays.values()) <= 400 << 10
    whole, pruned = (score("2584", f"{name}:depth=1", games=500).score for name in (agent_path, "a"))
    assert pruned > 0.85 * whole
    sparring.train("2584", games=1, seed=1, out="a", resume=True, settings={"prune": 0})
    assert score("2584", "a:depth=1", games=500).score > 0.85 * whole


@pytest.mark.parametrize("name", ["kept", "steps", "scale"])  # Cut short, or filled with nonsense.
@pytest.mark.parametrize(
    "spoil", [lambda array: array[:-9], lambda array: np.full_like(array, 255) * array.dtype.type(2) ** 200]
)
def test_pruned_arrays_that_do_not_fit_are_refused(name, spoil):
    sparring.train(SMALL, games=50, seed=1, out="a", settings={"prune": "64K", "weights": 8192})
    file = agent_file.load(Path("a"))
    with np.errstate(all="ignore"):
        agent_file.save(Path("b"), file.header, dict(file.arrays) | {name: spoil(file.arrays[name])})
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.agent("b", SMALL)


def test_the_defaults_follow_the_budget():
    short, long = plan(seconds=5), plan(seconds=1800)
    assert (short.rule, short.optimism, short.downgrade) == ("tc", 0, 0)
    assert (long.rule, long.downgrade) == ("td", 128)
    assert long.optimism > plan(seconds=60).optimism > 0
    for given in ({"rule": "tc"}, {"alpha": 1}):
        assert (plan(seconds=1800, **given).rule, plan(seconds=1800, **given).optimism) == ("tc", 0)
    both = plan(seconds=1800, td_first=0.75, schedule="constant")
    assert both.optimism == long.optimism
    assert [(both.coherent(done), both.rate(done)) for done in (0.5, 0.8)] == [(False, 0.2), (True, 1)]


def test_training_against_the_evil_wins_some_back():
    evil = f"{SMALL},evil=blind"
    for game, name in ((SMALL, "innocent"), (evil, "hardened")):
        sparring.train(game, games=6000, seed=1, out=name)
    innocent, hardened = (score(evil, f"{name}:depth=1", f"{name}:depth=1") for name in ("innocent", "hardened"))
    assert hardened.interval[0] > innocent.interval[1]


def test_it_trains_against_any_agent_and_shows_it_every_move():
    class Last:
        def reset(self, seed):
            self.position = None

        def observe(self, position, move):
            assert self.position in (None, position)
            self.position = position.play(move)

        def choose(self, position):
            assert self.position in (None, position)
            return position.moves()[-1]

    game = f"{SMALL},evil=sighted"
    learned = sparring.train(game, games=60, seed=1, against=Last())
    assert learned.games == 60
    assert learned.average_score > score(game, "random", Last(), games=30).score


def test_the_plain_preset_turns_every_technique_off():
    plain = plan(preset="plain")
    assert (plain.rule, plain.alpha, plain.steps, plain.optimism, plain.restarts) == ("td", 0.1, 1, 0, 0)
    assert (plain.schedule, plain.tuples, plain.weights) == ("constant", "012345/456789/012456/45689a", 4 * 16**6)
    assert plan(preset="plain", rule="tc").alpha == 1


def test_steps_alone_is_n_step_and_lambda_alone_picks_its_horizon():
    assert (plan(steps=5).steps, plan(steps=5).lambda_) == (5, 1)
    assert [plan(preset="plain", **{"lambda": decay}).steps for decay in (0, 0.5, 0.9, 1)] == [1, 4, 22, 64]


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [("constant", [1, 1, 1]), ("linear", [0.8, 0.4, 0.1]), ("late", [1, 0.8, 0.2]), ("steps", [1, 0.1, 0.01])],
)
def test_schedules(schedule, rates):
    assert [plan(schedule=schedule, alpha=1).rate(done) for done in (0.2, 0.6, 0.9)] == pytest.approx(rates)


@pytest.mark.parametrize("game", ["2048", "2584", SMALL, "2048:rows=3", "2584:rows=2", "2584:rows=2,cols=3"])
@pytest.mark.parametrize("memory", [1 << 20, 100 << 20, 1 << 30])
def test_the_defaults_fit_the_memory_budget(game, memory):
    chosen = plan(game, seconds=3600, memory=memory)
    assert 0 < chosen.weights * chosen.bytes_with_copies(2) <= memory


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"alpah": 1}, "Did you mean alpha"),
        ({"alpha": 0}, "out of range"),
        ({"alpha": "nan"}, "a number"),
        ({"rule": "tdd"}, "Did you mean td"),
        ({"network": "4x7"}, "Choose from: .*4x6"),
        ({"tuples": "012g"}, "not on the board"),
        ({"tuples": "0120"}, "repeats a cell"),
        ({"tuples": ""}, "0 tuples"),
        ({"tuples": "01", "network": "4x6"}, "only one"),
        ({"game": SMALL, "network": "4x6"}, "4x4 board"),
        ({"game": "2584", "network": "4x6", "hashed": False}, "needs .* budget is 1G"),
        ({"downgrade": 100}, "no tile of 2048"),
        ({"stages": "8192,16384"}, "as in stages=8192/16384"),
        ({"prune": 8}, "such as 8M"),
        ({"carousel": 100, "restarts": 0}, "give restarts=3"),
        ({"td_first": 0.5, "rule": "td"}, "give rule=tc"),
        ({"carousel": 1}, "out of range"),
        ({"memory": 100}, "more memory"),
    ],
    ids=str,
)
def test_impossible_settings_are_refused(given, cause):
    with pytest.raises(sparring.SettingError, match=cause):
        plan(**given)


def test_a_run_that_diverges_stops_and_leaves_the_file_alone(tmp_path):
    sparring.train("2048:rows=2,cols=2", games=100, seed=1, out="a")
    before = (tmp_path / "a").read_bytes()
    with pytest.raises(sparring.SettingError, match="diverged"):
        sparring.train("2048:rows=2,cols=2", games=10**6, out="a", resume=True, settings={"rule": "td", "alpha": 2})
    assert (tmp_path / "a").read_bytes() == before


def test_a_resumed_run_does_not_go_back_from_temporal_coherence_to_td():
    sparring.train(SMALL, games=400, seed=1, out="a", settings={"td_first": 0.5})
    assert agent_file.load(Path("a")).header.settings["td_first"] == 0.5
    sparring.train(SMALL, games=50, seed=1, out="a", resume=True)
    assert agent_file.load(Path("a")).header.settings["td_first"] == 0
