"""`action_space.sample()` is always playable, however the environment is wrapped."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

import sparring

gymnasium = pytest.importorskip("gymnasium")


def games_finished(envs, choose=lambda envs, info: envs.action_space.sample(), steps=30):
    finished, info = 0, envs.reset(seed=1)[1]
    envs.action_space.seed(1)
    for _ in range(steps):
        actions = choose(envs, info)
        assert actions in envs.action_space
        _, _, ended, _, info = envs.step(actions)
        finished += ended.sum()
    envs.close()
    return finished


def sync(count=3, opponent="random", **options):
    return gymnasium.vector.SyncVectorEnv([lambda: sparring.gymnasium_env("tic-tac-toe", opponent)] * count, **options)


@pytest.mark.parametrize("opponent", ["random", "mcts:sims=5"])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_under_sync_vector_env(opponent, mode):
    assert games_finished(sync(3, opponent, autoreset_mode=mode)) >= 15


def test_under_async_vector_env():
    makers = [lambda: sparring.gymnasium_env("tic-tac-toe")] * 2
    assert games_finished(gymnasium.vector.AsyncVectorEnv(makers, context="spawn")) >= 10


def test_by_its_id_and_under_wrappers():
    wrappers = [gymnasium.wrappers.FlattenObservation, gymnasium.wrappers.RecordEpisodeStatistics]
    envs = gymnasium.make_vec("sparring.envs:sparring/tic-tac-toe-v0", 3, "sync", wrappers=wrappers)
    assert games_finished(gymnasium.wrappers.vector.NormalizeReward(envs)) >= 15


@pytest.mark.parametrize("again", [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_copies_of_spaces_and_of_actions(again):
    assert games_finished(sync(), lambda envs, info: again(again(envs.action_space).sample())) >= 15
    env = sparring.gymnasium_env("tic-tac-toe", "self")
    env.reset(seed=1)
    action = env.action_space.sample()
    env.step(again(action))
    assert env.step(again(action))[4]["action_mask"].sum() == 7


def test_with_the_masks_it_gives_plain_legal_actions():
    assert games_finished(sync(), lambda envs, info: envs.action_space.sample(info["action_mask"]).tolist()) >= 15


def test_an_action_put_in_a_samples_place_must_be_legal():
    envs = sync(2, "self")
    envs.reset(seed=1)
    actions = envs.action_space.sample()
    taken = (int(actions[0]) + 1) % 9
    envs.step(np.array([taken, taken]))
    actions[0] = taken
    with pytest.raises(sparring.IllegalMoveError, match="masked out"):
        envs.step(actions)


def test_legal_actions_are_equally_likely():
    envs, played = sync(1, "self"), Counter()
    envs.reset(seed=1)
    envs.action_space.seed(1)
    for _ in range(600):
        envs.reset()
        for action in (0, 1, 2, 4, 7, 6, 3):
            before = envs.step([action])[4]["action_mask"]
        played[int((before - envs.step(envs.action_space.sample())[4]["action_mask"]).argmax())] += 1
    assert played.keys() == {5, 8}
    assert min(played.values()) > 260
