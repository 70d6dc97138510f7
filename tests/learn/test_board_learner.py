"""The n-tuple learner for board games, and the search that it guides."""

import csv
from pathlib import Path

import numpy as np
import pytest
from support import RACE, random_game

import sparring
from sparring.evaluation.shares import SUREST
from sparring.formats import agent_file
from sparring.learn.ntuple.copies import Copies
from sparring.search.levels import Careless

GAME = sparring.game("connect-four")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("boards") / "four.safetensors"
    sparring.train(GAME, "ntuple", games=15_000, seed=1, out=path)
    return path


def plain_values(arrays, position, seat):
    """The network's definition, read straight from a file's arrays."""
    rules = position.game.rules
    features, start, sums = np.zeros(len(arrays["caps"]), np.int64), 0, 0
    rules.features(position._state, seat, features)
    for cells in arrays["tuples"]:
        sizes = arrays["caps"][cells[cells >= 0]] + 1
        sums = (
            sums
            + arrays["weights"][
                0, arrays["rows"][start + np.ravel_multi_index(features[cells[cells >= 0]], sizes, order="F")]
            ]
        )
        start += sizes.prod()
    shares = np.exp(arrays["output"][0] @ np.r_[sums[:2], np.maximum(sums[2:], sums[2:] / 10)])
    return shares / shares.sum()


def test_it_learns_and_its_curve_shows_it(file, ask):
    result = sparring.match(GAME, [f"{file}:depth=1", "mcts:sims=50"], games=100, seed=1, random_moves=2)
    assert result.agents[0].interval[0] > 0.5
    curve = ask("info", file, "--plot", "curve.png", "--csv", "curve.csv")["curve"]
    rows = list(csv.DictReader(Path("curve.csv").read_text().splitlines()))
    assert [float(row["random_score"]) for row in rows] == [point["exams"]["random"]["score"] for point in curve]
    assert len(curve) == 16
    assert curve[-1]["exams"]["random"]["low"] > 0.7  # The earlier exams have as few games as the clock allows.


def test_search_makes_it_stronger(file):
    result = sparring.match(GAME, [f"{file}:sims=300", f"{file}:depth=1"], games=60, seed=1, random_moves=2, threads=2)
    assert result.agents[0].interval[0] > 0.5


def test_its_search_proves_wins(file):
    agent = sparring.agent(f"{file}:sims=20000,threads=2", GAME)
    assert agent.analyse(GAME.parse("4433"))[0] in (("2", 1), ("5", 1))


def test_values_are_those_of_the_plain_network_and_mirror_images_agree(file):
    arrays, agent = agent_file.load(file).arrays, sparring.agent(f"{file}:depth=1", GAME)
    for position in random_game(GAME, 3)[:-2:3]:
        values = dict(agent.analyse(position))
        mirror = GAME.parse("/".join(row[::-1] for row in str(position).split("/")))
        assert {str(8 - int(str(move))): value for move, value in agent.analyse(mirror)} == pytest.approx(
            values, abs=1e-4
        )
        for move, value in values.items():
            if not (after := position.play(move)).over:
                assert value == pytest.approx(plain_values(arrays, after, position.turn)[0], abs=1 - SUREST)


def test_dice_extra_turns_and_three_seats():
    trained = sparring.train(RACE, games=20_000, seed=1, threads=2, settings={"opening": 0}, exam_games=0)
    trained.save("race.safetensors")
    for search in ("depth=1", "sims=50"):
        result = sparring.match(RACE, [f"race.safetensors:{search}", "random", "random"], games=600, seed=1)
        assert result.agents[0].interval[0] > 1 / 3


@pytest.mark.parametrize("search", ["depth=1", "depth=2,sims=200,threads=2"])
def test_a_seat_that_has_lost_shows_its_true_share_and_still_plays_for_time(search):
    game = sparring.game("four-in-a-row")
    sparring.train(game, "ntuple", games=1, seed=1, out=(path := Path("three.safetensors")), exam_games=0)
    opened = agent_file.load(path)
    opened.arrays["weights"][:] = 0  # So every seat has a third, wherever the game is not over.
    agent_file.save(path, opened.header, opened.arrays)
    agent, start = sparring.agent(f"{path}:{search}", game), game.start()
    for _ in range(2):
        assert [value for _, value in agent.analyse(start)] == pytest.approx([1 / 3] * len(start.moves()))
    assert min(value for _, value in agent.utilities(start)) > 1 / 3 + 0.003
    agent.analyse = None  # A level draws by the utilities.
    assert Careless(agent, 0.1).choose(start) in start.moves()


@pytest.mark.parametrize("settings", [{"rule": "tc"}, {}])
def test_threads_pool_what_they_learn(settings):
    trained = sparring.train(GAME, "ntuple", games=6000, seed=1, threads=3, settings=settings)
    assert trained.exams["random"]["interval"][0] == trained.curve[-1]["exams"]["random"]["low"] > 0.85


def test_copies_merge_without_losing_or_doubling_a_change():
    shared = np.zeros(3, np.float32)
    copies = Copies([shared], 2)
    copies.own[0][0][:], copies.own[1][0][:] = (1, 0, 1), (0, 1, 1)
    copies.merge_all()
    copies.merge_all()
    assert shared == pytest.approx([0.7, 0.7, 1.4])
    assert all((own[0] == shared).all() for own in copies.own)


def test_a_game_that_is_learned_completely_does_not_swell_the_weights():
    trained = sparring.train("sticks", "ntuple", games=300_000, seed=1)
    assert trained.curve[-1]["exams"]["perfect"]["score"] == 0.5


def test_a_seed_repeats_and_resuming_restores_all_that_was_learned():
    def run(name, **options):
        sparring.train(GAME, "ntuple", games=40, seed=1, out=name, exam_games=0, **options)
        return {key: array.copy() for key, array in agent_file.load(Path(name)).arrays.items()}

    first, second = (run(name, settings={"rule": "tc"}) for name in ("one.safetensors", "two.safetensors"))
    assert all((first[key] == second[key]).all() for key in first)
    later = run("two.safetensors", resume=True, against="minimax:depth=1", settings={"alpha": 1e-6, "compact": False})
    assert np.allclose(later["weights"], first["weights"], atol=1e-4)
    assert (later["errors"][:, :, 1] >= first["errors"][:, :, 1]).all()
    assert run("two.safetensors", resume=True, settings={"compact": True})["weights"].dtype == np.int16
    assert sparring.agent("two.safetensors:depth=1", GAME).choose(GAME.parse("121212")) == "1"


def test_a_run_that_diverges_keeps_its_last_file(file):
    Path("mine.safetensors").write_bytes(file.read_bytes())
    with pytest.raises(sparring.SettingError, match="diverged"):
        sparring.train(
            GAME,
            "ntuple",
            games=5000,
            seed=1,
            out="mine.safetensors",
            force=True,
            settings={"alpha": 1000},
            exam_games=0,
        )
    assert Path("mine.safetensors").read_bytes() == file.read_bytes()


@pytest.mark.parametrize(("name", "value"), [("tuples", 999), ("rows", 10**6), ("caps", 7), ("weights", np.nan)])
def test_a_file_with_an_impossible_network_is_refused(name, value, file):
    opened = agent_file.load(file)
    opened.arrays[name].flat[0] = value
    agent_file.save(Path("bad.safetensors"), opened.header, opened.arrays)
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.agent("bad.safetensors", GAME)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--set", "epsilon=2"], "out of range"),
        (["--resume", "--set", "width=8"], "cannot change"),
        (["--resume", "--learner", "q-table"], "trained by ntuple"),
        (["--force", "--memory", "1K"], "Give more memory"),
    ],
)
def test_mistakes_are_refused_before_training(words, cause, file, cli):
    status, _, error = cli(
        "train", "connect-four", "--learner", "ntuple", *words, *(["--out", file] if len(words) > 2 else [])
    )
    assert (status, cause in error) == (2, True)
