import pytest

import sparring


def score(game, one, other, games):
    return sparring.match(game, [one, other], games=games, seed=1).agents[0].score


@pytest.mark.parametrize(("game", "games"), [("sticks", 200), ("connect-four", 30)])
def test_higher_levels_beat_lower_ones(game, games):
    assert score(game, "level-3", "level-1", games) > 0.7
    assert score(game, "level-5", "level-2", games) > 0.65


def test_an_easy_level_can_be_beaten_by_chance():
    assert 0.15 < score("sticks", "random", "level-2", 200) < 0.5


def test_the_adaptive_level_draws_a_game_out():
    lengths = [
        sparring.match("connect-four", [one, "random"], games=10, seed=1).length.mean for one in ("adaptive", "level-6")
    ]
    assert lengths[0] > 1.5 * lengths[1]


def test_a_level_can_be_the_evil():
    scores = [score("2584:evil=blind", "greedy", evil, 30) for evil in ("level-1", "level-6")]
    assert scores[0] > 1.3 * scores[1]
