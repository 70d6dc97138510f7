import numpy as np
import pytest
from slow_network import patterns_of, places_of

import sparring
from sparring.games.tiles.search.network import PAGE, Network

SYMMETRIES = tuple(sparring.game("2048").rules.geometry.symmetries())
MIXED = ((0, 1, 2, 3, 4, 5), (5, 6, 9), (15,))


def sample(network, size):
    """The distinct pairs of a pattern and its index, over boards with tiles of every rank."""
    rng = np.random.default_rng(1)
    boards = [*rng.integers(0, 32, (500, 16)), *rng.integers(0, 5, (500, 16)), [31] * 16, [0] * 16]
    return {
        pair
        for board in boards
        for pair in zip(patterns_of(network, board), places_of(network, board, size), strict=True)
    }


@pytest.mark.parametrize("radix", [12, 16])
def test_each_pattern_has_a_weight_of_its_own(radix):
    network = Network(MIXED, SYMMETRIES, radix)
    pairs = sample(network, network.offsets[-1])
    assert len(pairs) == len({pattern for pattern, _ in pairs}) == len({place for _, place in pairs})
    assert all(network.offsets[pattern[0]] <= place < network.offsets[pattern[0] + 1] for pattern, place in pairs)


@pytest.mark.parametrize("size", [PAGE, 3 * PAGE, 40_001 * PAGE, 2**32 - PAGE])
def test_hashing_stays_in_the_table_and_collides_no_more_than_chance(size):
    pairs = sample(Network((*MIXED, (0, 1, 2, 3, 4, 5, 6, 7)), SYMMETRIES, 0), size)
    places = {place for _, place in pairs}
    assert len(pairs) == len({pattern for pattern, _ in pairs})
    assert max(places) < size
    assert len(places) > 0.98 * size * -np.expm1(-len(pairs) / size)


def test_a_table_is_stored_where_boards_look_for_it():
    network = Network(MIXED, SYMMETRIES, 12)
    weights, values = np.zeros(network.offsets[-1], np.float32), np.arange(12**3).reshape(12, 12, 12)
    network.store_lut(1, values, weights)
    assert all(weights[place] == values[pattern[1:]] for pattern, place in sample(network, 0) if pattern[0] == 1)
