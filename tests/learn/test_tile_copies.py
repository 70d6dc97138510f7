"""Threads on one table or on copies of it, with made-up speeds."""

import numpy as np
import pytest

import sparring
from sparring.games.tiles.training.copies import OVERSHOOT, Sharing
from sparring.games.tiles.training.updates import Parameters


def shared_by(threads, room=True):
    return Sharing(Parameters(np.ones(64, np.float32), np.zeros(0, np.float32)), threads, room, None)


def test_a_change_counts_in_full_unless_others_made_one_too():
    sharing = shared_by(3)
    tables = [sharing.parameters(thread).weights for thread in range(3)]
    tables[0][0] += 4
    tables[2][63] -= 2
    for table in tables:
        table[20] += 10
    sharing.note(0, 1, 0.0, True)
    sharing.merge()
    expected = np.ones(64)
    expected[[0, 20, 63]] += 4, 10 * OVERSHOOT, -2
    for table in tables:
        assert table == pytest.approx(expected)


def share_of_rounds_apart(sharing, together, apart):
    ways = []
    for _ in range(400):
        ways.append(sharing.apart)
        for thread in range(2):
            sharing.note(thread, apart if sharing.apart else together, 0.25, True)
        sharing.end_round()
    return np.mean(ways[200:])


@pytest.mark.parametrize("room", [True, False])
def test_the_faster_way_is_taken_and_a_change_of_machine_is_noticed(room):
    sharing = shared_by(2, room)
    assert share_of_rounds_apart(sharing, together=300, apart=1000) > 0.97
    assert share_of_rounds_apart(sharing, together=1100, apart=1000) < 0.03
    assert share_of_rounds_apart(sharing, together=300, apart=1000) > 0.97


def test_with_no_room_for_copies_threads_that_are_apart_take_turns():
    sharing = shared_by(2, room=False)
    sharing.apart = True
    assert [sharing.parameters(thread) is None for thread in range(2)] == [False, True]
    sharing.note(0, 1, 0.1, playing=False)
    assert sharing.parameters(1) is not None


def test_what_every_copy_learned_is_saved():
    """One of these threads has no games, so the table that is saved learns only by merging."""
    game = "2584:rows=3,cols=3"
    sparring.train(game, games=1, threads=2, seed=1, out="a", settings={"copies": True, "rule": "td"})
    assert sparring.agent("a", game)._searcher.weights.any()


def test_copies_that_do_not_fit_are_refused():
    with pytest.raises(sparring.SettingError, match="leave out copies"):
        sparring.train("2048", games=1, threads=4, memory="300M", settings={"preset": "plain", "copies": True})


def test_weights_that_are_to_be_saved_get_the_plain_mean():
    sharing = shared_by(2)
    for thread, change in enumerate((10, 20)):
        sharing.parameters(thread).weights[5] += change
    sharing.note(0, 1, 0.0, True)
    sharing.merge(overshoot=1.0)
    assert sharing.parameters(0).weights[5] == 16
