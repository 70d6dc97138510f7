"""`mlp`, `dqn` and `zero`."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import RACE, tic_tac_toe_values

import sparring
from sparring.evaluation.neural import encode_all
from sparring.formats import agent_file
from sparring.learn.neural import zero
from sparring.learn.neural.packing import Packing
from sparring.learn.neural.storage import stored_plan
from sparring.learn.settings import stored_settings

torch = pytest.importorskip("torch")
trainer = pytest.importorskip("sparring.learn.neural.trainer")

GAME = sparring.game("tic-tac-toe")
SMALL = {"width": 32, "layers": 1, "batch": 64, "alpha": 0.004, "device": "cpu"}
GAMES = {"mlp": 4000, "dqn": 2500, "zero": 1000}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    paths = {name: tmp_path_factory.mktemp("neural") / f"{name}.safetensors" for name in GAMES}
    for name, path in paths.items():
        wider = {"width": 128, "layers": 2} if name == "mlp" else {}
        sparring.train(GAME, name, games=GAMES[name], seed=1, out=path, settings=SMALL | wider, exam_games=0)
    return paths


def arrays_of(name):
    return {key: array.copy() for key, array in agent_file.load(Path(name)).arrays.items()}


def share_of_perfect_moves(agent):
    exact, right = tic_tac_toe_values(), []
    for board in list(exact)[::5]:
        if not (position := GAME.parse(board)).over:
            right.append(exact[str(position.play(agent.choose(position))).replace("/", "")] == exact[board])
    return np.mean(right)


@pytest.mark.parametrize("learner", GAMES)
def test_it_learns_tic_tac_toe(learner, files):
    assert share_of_perfect_moves(sparring.agent("random", GAME, seed=1)) < 0.65
    agent = sparring.agent(f"{files[learner]}:depth=1", GAME)
    assert share_of_perfect_moves(agent) > 0.8
    ranked = agent.analyse(GAME.start().play("b2").play("a2").play("a1").play("c3").play("b1").play("b3"))
    assert (len(ranked), ranked[0].move, ranked[0].value > 0.8) == (3, "c1", True)


def test_zeros_search_plays_perfectly_and_proves_wins(files):
    agent = sparring.agent(f"{files['zero']}:sims=5000", GAME)
    assert share_of_perfect_moves(agent) == 1
    assert agent.analyse(GAME.start().play("b2").play("a2").play("a1").play("c3"))[0].value == 1


@pytest.mark.parametrize(("learner", "games"), [("dqn", 1500), ("zero", 300)])
def test_dice_extra_turns_three_seats_and_threads(learner, games):
    trained = sparring.train(
        RACE, learner, games=games, seed=1, threads=2, settings=SMALL | {"shared": False}, exam_games=0
    )
    trained.save("race.safetensors")
    result = sparring.match(RACE, ["race.safetensors:sims=30", "random", "random"], games=900, seed=1)
    assert (trained.games, result.agents[0].interval[0] > 1 / 3) == (games, True)


def test_dqn_learns_a_game_for_points():
    game = "2048:rows=2,cols=3"
    trained = sparring.train(game, "mlp", games=1500, seed=1, settings=SMALL | {"width": 64, "reuse": 1})
    learned, random = (sparring.match(game, [one], games=300, seed=1).agents[0] for one in (trained, "random"))
    assert learned.interval[0] > random.interval[1]


@pytest.mark.parametrize(("learner", "teacher"), [("dqn", "greedy"), ("zero", "greedy"), ("zero", "mcts:sims=10")])
def test_it_learns_from_a_teacher(learner, teacher):
    games = 2000 if learner == "dqn" else 600
    trained = sparring.train(GAME, learner, games=games, seed=1, against=teacher, settings=SMALL)
    assert (trained.games, trained.curve[-1]["exams"]["random"]["low"] > 0.7) == (games, True)


def test_the_originals_experiment_goes_from_teachers_to_separate_networks():
    options = {"games": 1200, "seed": 1, "out": "dqn.safetensors"}
    first = sparring.train(GAME, "dqn", against="random", settings={"preset": "original", "device": "cpu"}, **options)
    assert first.settings.items() >= {"network": "conv", "replay": 0, "target": 0, "masks": False}.items()
    sparring.train(GAME, against="greedy", resume=True, **options)
    last = sparring.train(GAME, resume=True, settings={"shared": False}, **options)
    arrays = arrays_of("dqn.safetensors")
    assert np.corrcoef(arrays["weights.0"], arrays["weights.1"])[0, 1] == pytest.approx(0.95, abs=0.05 - 1e-6)
    assert last.curve[-1]["exams"]["random"]["low"] > 0.6
    with pytest.raises(sparring.SettingError, match="cannot merge"):
        sparring.train(GAME, resume=True, settings={"shared": True}, **options)


@pytest.mark.parametrize("learner", ["dqn", "zero"])
def test_a_seed_repeats_and_resuming_restores_the_optimiser_and_the_replay(learner):
    def run(name, games=60, **options):
        sparring.train(GAME, learner, games=games, seed=1, out=name, exam_games=0, **options)
        return arrays_of(name)

    first, second = run("one.safetensors", settings=SMALL), run("two.safetensors", settings=SMALL)
    assert all((first[key] == second[key]).all() for key in first)
    idle = run("two.safetensors", games=1, resume=True, settings={"reuse": 0.01})
    assert all((idle[key][: len(first[key])] == first[key]).all() for key in first)
    assert (len(idle["features.0"]) > len(first["features.0"]), first["moments.0"].any()) == (True, True)
    later = run("two.safetensors", resume=True, settings={"reuse": 4})
    assert later["steps.0"] > 1.5 * first["steps.0"] > 0
    assert set(run("two.safetensors", resume=True, settings={"compact": True})) <= {"weights.0", "caps", "unit"}
    assert "moments.0" in run("two.safetensors", resume=True, settings={"compact": False})


def test_zero_learns_who_ends_up_with_each_cell(files):
    opened = agent_file.load(files["zero"])
    plan = stored_plan(opened, GAME, stored_settings(zero.Settings, opened), 2)
    features, ending = (opened.arrays[name][-2000:].astype(np.int64) for name in ("features.0", "ending.0"))
    inputs = np.zeros((len(features), np.prod(plan.input)), np.float32)
    encode_all(Packing(plan, 1).net, features, inputs)
    found = trainer.layers_of(plan, torch.tensor(opened.arrays["weights.0"]), torch.tensor(inputs))
    guessed, held = found[len(plan.played)].flatten(1, 2).argmax(2).numpy(), features[:, :9] > 0
    assert (ending == features[:, :9])[held].all()
    assert ((guessed == ending)[held].mean() > 0.95, (guessed == ending)[~held].mean() > 0.45) == (True, True)
    with pytest.raises(sparring.SettingError, match="neither gain nor lose"):
        sparring.train(GAME, out=shutil.copy(files["zero"], "mine.safetensors"), resume=True, settings={"ownership": 0})


def test_a_run_that_diverges_keeps_its_last_file(files):
    Path("mine.safetensors").write_bytes(files["dqn"].read_bytes())
    with pytest.raises(sparring.SettingError, match="diverged"):
        sparring.train(
            GAME, games=5000, seed=1, out="mine.safetensors", resume=True, settings={"alpha": 1}, exam_games=0
        )
    assert Path("mine.safetensors").read_bytes() == files["dqn"].read_bytes()


def test_without_pytorch_they_play_and_training_names_the_extra(files):
    def run(*words):
        code = "import sys; sys.modules['torch'] = None; from sparring.cli.main import main; main()"
        return subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)

    assert run("match", "tic-tac-toe", files["dqn"], f"{files['zero']}:sims=20", "--games", "2").returncode == 0
    refused = run("train", "tic-tac-toe", "--learner", "zero")
    assert (refused.returncode, 'pip install "sparring[neural]"' in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "value"), [("caps", -1), ("caps", 3), ("weights.0", np.nan), ("unit", 0), ("action.0", 9)]
)
def test_a_file_with_an_impossible_network_is_refused(name, value, files):
    opened = agent_file.load(files["dqn"])
    opened.arrays[name].flat[0] = value
    agent_file.save(Path("bad.safetensors"), opened.header, opened.arrays)
    with pytest.raises(sparring.FileError, match="damaged"):
        sparring.train(GAME, games=1, out="bad.safetensors", resume=True)


@pytest.mark.parametrize(
    ("learner", "settings", "cause"),
    [
        ("dqn", {"gamma": 1.5}, "out of range"),
        ("zero", {"sims": 1}, "out of range"),
        ("zero", {"network": "dense", "ownership": 1}, "need a game on a board"),
        ("mlp", {"preset": "old"}, "original"),
        ("mlp", {"width": 4096, "layers": 40}, "Give more memory"),
        ("zero", {"parallel": 16_384, "sims": 2000}, "Give more memory"),
    ],
)
def test_mistakes_are_refused_before_training(learner, settings, cause):
    with pytest.raises(sparring.SettingError, match=cause):
        sparring.train(GAME, learner, settings=settings)


@pytest.mark.parametrize("learner", ["dqn", "zero"])
def test_it_learns_on_a_gpu_if_there_is_one_and_goes_on_without(learner):
    options = {"seed": 1, "out": "mine.safetensors"}
    games, floor = (GAMES[learner], 0.8) if torch.cuda.is_available() else (50, 0)  # Other tests learn on the CPU.
    sparring.train(GAME, learner, games=games, settings=SMALL | {"device": "auto"}, **options)
    last = sparring.train(GAME, games=10, resume=True, settings={"device": "cpu"}, **options).curve[-1]
    assert (last["games"], last["exams"]["random"]["low"] > floor) == (games + 10, True)
