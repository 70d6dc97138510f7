"""Positions beside the environments, starts from a position, and leagues."""

import copy

import numpy as np
import pytest

import sparring

pytest.importorskip("gymnasium")


@pytest.mark.parametrize("name", ["connect-four", "2048", "draughts"])
def test_a_position_gives_what_the_environment_gives(name):
    env = sparring.gymnasium_env(name, "self")
    observation, info = env.reset(seed=1)
    env.action_space.seed(1)
    for _ in range(7):
        assert (env.position.observation() == observation).all()
        assert (env.position.mask() == info["action_mask"]).all()
        assert all(move.action == action for action, moves in env.action_moves().items() for move in moves)
        observation, _, _, _, info = env.step(env.action_space.sample())


@pytest.mark.parametrize("opponent", ["first", "perfect"])
def test_environments_start_from_a_position(opponent):
    game = sparring.game("tic-tac-toe")
    start, win = game.parse("a1 b1 a2 b2"), game.parse("a1 b1 a2 b2").move("a3").action
    env = sparring.gymnasium_env(game, opponent)
    assert (env.reset(options={"position": "a1 b1 a2 b2"})[0] == start.observation()).all()
    assert env.step(win)[1:3] == (1, True)
    assert not env.reset()[1]["rewards"].any()
    assert env.position == game.start()
    many = sparring.vector_env(game, 2, opponent)
    many.reset(options={"position": [start, None]})
    assert many.positions() == [start, game.start()]
    assert many.step(np.array([win, win]))[1].tolist() == [1, 0]
    assert many.step(many.action_space.sample())[1][0] == 0
    assert many.positions()[0] == game.start()


@pytest.mark.parametrize(
    "make", [sparring.gymnasium_env, sparring.pettingzoo_env, lambda game: sparring.vector_env(game, 2)]
)
def test_bad_options_are_refused(make):
    env = make("tic-tac-toe")
    with pytest.raises(sparring.SettingError, match="Did you mean position"):
        env.reset(options={"positon": "b2"})
    for bad in "a1 b1 a2 b2 a3", "z9", 7, sparring.game("hexapawn").start():
        with pytest.raises(sparring.PositionError):
            env.reset(options={"position": bad})


def test_a_vector_faces_a_trained_agent():
    def play(env, steps):
        rng, finals = np.random.default_rng(1), []
        for _ in range(steps):
            _, rewards, ended, _, _ = env.step((env.action_masks() * rng.random((16, 9))).argmax(1))
            finals += rewards[ended].tolist()
        return finals

    trained = sparring.train("tic-tac-toe", "q-table", games=50_000, seed=1, exam_games=0)
    env = sparring.vector_env("tic-tac-toe", 16, trained, seat=None)
    env.reset(seed=1)
    finals = play(env, 100)
    assert len(finals) > 250
    assert np.mean(finals) < 0.15
    env.reset(seed=1)
    assert play(env, 100) == finals
    league = sparring.vector_env("tic-tac-toe", 16, "minimax:depth=2")
    league.reset(seed=1)
    play(league, 2)
    assert play(copy.deepcopy(league), 10) == play(league, 10)


def test_each_game_of_a_vector_has_its_own_follower():
    class Follower:
        def reset(self, seed):
            self.position = sparring.game("tic-tac-toe").start()

        def observe(self, position, move):
            self.position = self.position.play(move)

        def choose(self, position):
            assert position == self.position
            return position.moves()[0]

    with pytest.raises(sparring.SettingError, match="spawn"):
        sparring.vector_env("tic-tac-toe", 3, Follower())
    Follower.spawn = lambda self: Follower()
    env = sparring.vector_env("tic-tac-toe", 3, Follower(), penalty=2)
    env.reset(seed=1)
    env.step(np.array([4, 5, 6]))
    _, rewards, ended, _, _ = env.step(np.array([4, 6, 5]))
    assert (rewards.tolist(), ended.tolist()) == ([-2, 0, 0], [True, False, False])
