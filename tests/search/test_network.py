import numpy as np
import pytest
from slow_network import patterns_of, places_of

import sparring
from sparring.games.tiles.search.network import BLOCK, PAGE, Network

SYMMETRIES = tuple(sparring.game("2048").rules.geometry.symmetries())
MIXED = ((0, 1, 2, 3, 4, 5), (5, 6, 9), (15,), (0, 1, 2, 4, 5, 6), (9, 10, 5))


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


@pytest.mark.parametrize(("radix", "size"), [(12, 0), (16, 0), (0, BLOCK), (0, 10_001 * BLOCK)])
def test_pairs_give_each_pattern_one_weight_within_the_table(radix, size):
    network = Network(MIXED, SYMMETRIES, radix, paired=True)
    size = size or network.offsets[-1]
    pairs = sample(network, size)
    places = {place for _, place in pairs}
    assert len(pairs) == len({pattern for pattern, _ in pairs})
    assert max(places) < size
    assert len(places) >= (len(pairs) if radix else 0.98 * size * -np.expm1(-len(pairs) / size))


@pytest.mark.parametrize(("radix", "size"), [(16, 0), (0, 1000 * BLOCK)])
def test_pairs_halve_the_cache_lines_of_a_board_of_small_tiles(radix, size):
    tuples, board = (MIXED[0], MIXED[3]), np.random.default_rng(1).integers(0, 8, 16)
    lines = [len(set(places_of(Network(tuples, SYMMETRIES, radix, on), board, size) // 16)) for on in (False, True)]
    assert lines == [16, 8]


@pytest.mark.parametrize(
    ("spacing", "board", "seen"),
    [
        (1, [13, 10, 8, 3, 1], [9, 8, 7, 3, 1]),
        (1, [14, 14, 7, 6], [8, 8, 7, 6]),
        (1, [31, 30, 2], [8, 7, 2]),
        (2, [20, 15, 14, 9, 5], [12, 10, 9, 7, 5]),
        (2, [31, 6], [8, 6]),
    ],
)
def test_downgrading_closes_gaps_and_keeps_which_tiles_merge(spacing, board, seen):
    plain, lowering = Network(MIXED, SYMMETRIES, 0, True), Network(MIXED, SYMMETRIES, 0, True, 7, spacing)
    assert np.array_equal(places_of(lowering, board, 99 * BLOCK), places_of(plain, seen, 99 * BLOCK))


def test_the_largest_tile_chooses_the_stage():
    network = Network(MIXED, SYMMETRIES, 0, True, downgrade=3, stages=(10, 12))
    stages = [set(places_of(network, [1, rank], 3 * BLOCK) // BLOCK) for rank in (9, 10, 11, 12, 20)]
    assert stages == [{0}, {1}, {1}, {2}, {2}]
