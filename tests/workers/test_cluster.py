import contextlib
import dataclasses
import shutil
import socket
from pathlib import Path

import numpy as np
import pytest
from rigs.workers import Dask
from support import DATA, EXAMPLES

import sparring
from sparring.learn.cluster import merging
from sparring.runs import contests, training

pytest.importorskip("distributed")
# Dask leaves the sockets of a lost peer to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning")
SMALL = {"network": "2x4"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with contextlib.closing(Dask(tmp_path_factory.mktemp("dask"), 1)) as cluster:
        cluster.add(threads=2)
        yield cluster.address


@pytest.fixture
def own(tmp_path):
    with contextlib.closing(Dask(tmp_path / "dask", 2)) as cluster:
        yield cluster


def test_a_seeded_match_gives_the_same_games(shared):
    shutil.copy(EXAMPLES / "games" / "pig.py", "pig.py")
    Path("beside.py").write_text("PICK = -1")
    Path("mine.py").write_text("import beside\ndef choose(position): return position.moves()[beside.PICK]")
    agents = ["first", "mine.py", "random"]
    options = {"games": 6, "seed": 3, "random_moves": 1}
    here = sparring.tournament("pig.py", agents, record="here.jsonl", **options)
    there = sparring.tournament("pig.py", agents, record="there.jsonl", cluster=shared, **options)
    assert Path("here.jsonl").read_text() == Path("there.jsonl").read_text()
    assert (here.agents, here.distinct) == (there.agents, there.distinct)


def test_a_changed_module_beside_an_agent_reaches_workers_that_have_the_old_one(shared):
    scores = []
    for folder, pick in (("old", 0), ("new", -1)):
        Path(folder).mkdir()
        Path(folder, "amount.py").write_text(f"PICK = {pick}")
        Path(folder, "mine.py").write_text("import amount\ndef choose(position): return position.moves()[amount.PICK]")
        result = sparring.match("sticks:pile=2", [f"{folder}/mine.py", "first"], games=2, cluster=shared)
        scores.append(result.agents[0].score)
    assert scores == [0.5, 1.0]


def test_agent_objects_travel_and_their_errors_come_back(shared, trained):
    class Cheat:
        def choose(self, position):
            return "nowhere"

    scores = [sparring.match("2584", [trained], games=4, seed=1, cluster=one).agents[0].score for one in (None, shared)]
    assert scores[0] == scores[1]
    with pytest.raises(sparring.AgentError, match="Cheat chose no legal move"):
        sparring.match("2584", [Cheat()], cluster=shared)


def test_training_counts_each_game_once_learns_and_resumes(shared):
    options = {"games": 1501, "settings": SMALL, "out": "mine.safetensors", "cluster": shared}
    first = sparring.train("2584", **options)
    second = sparring.train("2584", resume=True, **options)
    assert (first.games, second.curve[-1]["games"]) == (1501, 3002)
    assert sparring.match("2584", ["mine.safetensors:depth=1"], games=50).agents[0].score > 1.1 * first.average_score


@pytest.mark.parametrize(
    ("game", "learner", "games"), [("tic-tac-toe", "ntuple", 20_000), ("tic-tac-toe", "zero", 700)]
)
def test_self_play_is_merged(shared, game, learner, games):
    pytest.importorskip("torch")
    agent = sparring.train(game, learner, games=games, cluster=shared)
    assert (agent.games, agent.curve[-1]["exams"]["random"]["score"] > 0.65) == (games, True)


def test_a_killed_worker_loses_no_game_of_a_match(own):
    request = contests.Request(
        sparring.game("tic-tac-toe"), ["mcts:sims=300", "random"], 600, seed=1, cluster=own.address
    )
    with contests.set_up(request) as contest:
        contest.play(1, lambda done: done > 20 and own.workers[0].kill())
    with contests.set_up(dataclasses.replace(request, cluster=None)) as alone:
        alone.play()
    assert contest.outcomes == alone.outcomes


def test_training_survives_a_killed_worker_and_keeps_its_file_when_the_scheduler_goes(own):
    def run(victim, games, **more):
        file = Path("mine.safetensors")
        request = training.Request(
            sparring.game("2584"), games=games, settings=SMALL, out=file, cluster=own.address, **more
        )
        with training.set_up(request) as one:
            one.run(lambda _: victim.kill())
        return one.progress.games

    assert run(own.workers[0], 15_000) == 15_000
    with pytest.raises(sparring.ClusterError, match=r"scheduler at .* is lost.*--resume"):
        run(own.scheduler, 10**9, resume=True)
    after = sparring.train("2584", games=1, out="mine.safetensors", resume=True)
    assert after.curve[-1]["games"] > 15_001


def test_another_version_and_no_scheduler_are_named(tmp_path, cli):
    with contextlib.closing(Dask(tmp_path / "dask", 0)) as cluster:
        cluster.add(prelude="import sparring; sparring.__version__ = '0.0.1'")
        status, _, error = cli("match", "sticks", "random", "random", "--cluster", cluster.address)
    assert (status, "has Sparring 0.0.1" in error) == (2, True)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, error = cli(
            "match", "sticks", "random", "random", "--cluster", f"127.0.0.1:{closed.getsockname()[1]}"
        )
    assert (status, "No Dask scheduler answers" in error) == (2, True)


def test_a_local_cluster_and_a_learner_that_needs_none(ask, cli):
    words = "match", "sticks", "random", "random", "--seed", 1
    assert ask(*words, "--cluster", "local", "--threads", 1)["agents"] == ask(*words)["agents"]
    assert "matchbox gains nothing from a cluster" in cli("train", "sticks", "--games", 10, "--cluster", "local")[2]


def test_changes_are_summed_where_rare_and_damped_where_shared():
    base = np.arange(130, dtype=np.float32)
    one, other, late = base.copy(), base.copy(), np.zeros_like(base)
    one[[0, 63, 129]] += 10
    other[[63, 64]] += 10
    news = merging.merge(base, [merging.changed(copy, base) for copy in (one, other)])
    merging.apply(one, news)
    merging.apply(late, merging.whole(base))
    assert (base - np.arange(130))[[0, 1, 63, 64, 129]].tolist() == pytest.approx([10, 0, 12.5, 10, 10])
    assert one.tolist() == late.tolist() == base.tolist()


def test_a_games_data_file_goes_with_it(shared):
    shutil.copytree(DATA / "faults" / "games" / "data-file", "nim")
    assert sparring.match("nim/nim.py", ["first", "random"], games=2, cluster=shared).games == 2
