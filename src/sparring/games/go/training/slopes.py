"""The gradients of the two policies, from samples of self-play, each in a random one of its symmetries.

The priors imitate the search. So do the playouts, in part. For the rest they are balanced (Silver and Tesauro, 2009):
changed so that each cell ends up with each seat as often as it does in the searches, whatever moves that takes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed
from sparring.games.board import EMPTY, MAX_PLAYERS
from sparring.games.go.search import playouts, priors
from sparring.games.go.search.board import put
from sparring.games.go.search.priors import Network
from sparring.games.go.search.simulator import CURRENT, EMPTY_BOARD, ROOT, Arrays, GoSimulator, count
from sparring.jit.constant import Constant
from sparring.jit.simd import Floats, if_positive, load, store
from sparring.search.mcts.simulator import Firsts

PLAYOUTS = 24  # For balancing one position.


class Area(Constant):
    """That of the board, which settles the type of a sample."""

    cells: int


def sample_type(area: int, seats: int) -> np.dtype[np.void]:
    """The area stands for a pass, and for no cell. `visits` are shares of the search, and `owned` of its playouts."""
    facts = [("turn", np.int32), ("passes", np.int32), ("recent", np.int32, MAX_PLAYERS), ("stones", np.uint8, area)]
    targets = [("barred", np.uint8, area + 1), ("visits", np.float32, area + 1), ("owned", np.float32, (seats, area))]
    return np.dtype([*facts, *targets], align=True)


class Study(NamedTuple):
    """One thread's slopes, which point uphill, and its scratch space."""

    arrays: Arrays
    fitted: playouts.Policy  # That in `arrays` is sharpened.
    priors: Network
    playouts: Floats
    images: NDArray[np.int64]  # (symmetries, area + 1): where each cell goes.
    odds: Floats  # (area + 1,)
    outcomes: Floats  # (PLAYOUTS + 1, seats, area): who had each cell in each playout, and then their sum.
    seeds: Stream  # (PLAYOUTS,)
    firsts: Firsts
    rng: Stream


def study(
    simulator: GoSimulator, _: Area, work: Study, samples: NDArray[np.void], steps: int, imitation: float, balanced: int
) -> None:
    """Add the slopes of so many samples, drawn at random. The first `balanced` of them are balanced too."""
    for step in range(steps):
        sample, image = samples[below(work.rng, samples.size)], work.images[below(work.rng, len(work.images))]
        _set_up(simulator, work.arrays, sample, image)
        _imitate_in_priors(simulator, work, sample, image)
        _imitate_in_playouts(simulator, work, sample, image, imitation)
        if step < balanced:
            _balance(simulator, work, sample, image)


def _set_up(simulator: GoSimulator, arrays: Arrays, sample: np.void, image: NDArray[np.int64]) -> None:
    arrays.boards[ROOT] = arrays.boards[EMPTY_BOARD]
    shape, board = simulator.shape, arrays.boards[ROOT]
    for cell in range(board["area"]):
        if sample["stones"][cell] != EMPTY:
            put(shape, board, signed(image[cell]), signed(sample["stones"][cell]))
    board["turn"], board["passes"] = sample["turn"], sample["passes"]
    for age in range(MAX_PLAYERS):
        board["recent"][age] = image[sample["recent"][age]] if sample["recent"][age] < board["area"] else shape.outside


def _imitate_in_priors(simulator: GoSimulator, work: Study, sample: np.void, image: NDArray[np.int64]) -> None:
    """The cross-entropy of the visits."""
    shape, lanes, board, view = simulator.shape, simulator.lanes, work.arrays.boards[ROOT], work.arrays.sight
    network, total = work.arrays.weights.network, 0.0
    priors.look(shape, work.arrays.weights.policy, board, work.arrays.scratch[0], view)
    for move in range(image.size):
        if not sample["barred"][move]:
            priors.list_rows(shape, board, view, signed(image[move]))
            work.odds[move] = math.exp(min(max(priors.logit(lanes, network, view, signed(image[move])), -40), 40))
            total += work.odds[move]
    for move in range(image.size):
        if not sample["barred"][move]:
            error, read = sample["visits"][move] - work.odds[move] / total, view.read[image[move]]
            hidden = priors.hidden(lanes, network, view, signed(image[move]))
            store(work.priors.output, 0, load(lanes, work.priors.output, 0) + hidden * error)
            change = if_positive(hidden, load(lanes, network.output, 0) * error, 0.0)
            for index in range(1, 1 + signed(read[0])):
                store(work.priors.rows, read[index], load(lanes, work.priors.rows, read[index]) + change)


def _imitate_in_playouts(
    simulator: GoSimulator, work: Study, sample: np.void, image: NDArray[np.int64], weight: float
) -> None:
    """The entries of a cell share its visits by their weights."""
    policy, board, scratch = work.fitted, work.arrays.boards[ROOT], work.arrays.scratch[0]
    entries, sums, imitated = playouts.weigh(simulator.shape, policy, board, scratch), scratch["sums"], 0.0
    for cell in range(image.size):
        work.odds[cell] = 0
    for entry in range(entries):
        work.odds[playouts.cell_of(board, scratch, entry)] += sums[entry + 1] - sums[entry]
    for cell in range(board["area"]):
        if work.odds[image[cell]]:
            imitated += sample["visits"][cell]
            work.odds[image[cell]] = weight * sample["visits"][cell] / work.odds[image[cell]]
    for entry in range(entries):
        share = work.odds[playouts.cell_of(board, scratch, entry)] * (sums[entry + 1] - sums[entry])
        playouts.add_slope(policy, board, scratch, entry, work.playouts, share)
    if imitated:
        playouts.subtract_mean_slope(policy, board, scratch, entries, work.playouts, weight * imitated)


def _balance(simulator: GoSimulator, work: Study, sample: np.void, image: NDArray[np.int64]) -> None:
    """Each playout is made twice from one seed: to see how far it mends the others' error, and to reinforce it so."""
    shape, arrays, outcomes = simulator.shape, work.arrays, work.outcomes
    board, area = arrays.boards[CURRENT], signed(arrays.boards[ROOT]["area"])
    for seat in range(shape.players):
        for cell in range(area):
            outcomes[PLAYOUTS, seat, cell] = 0
    for turn in range(2 * PLAYOUTS):
        playout, reward = turn % PLAYOUTS, 0.0
        if turn < PLAYOUTS:
            work.seeds[playout] = work.rng[0]
        else:
            for seat in range(shape.players):
                for cell in range(area):
                    own = outcomes[playout, seat, cell]
                    others = (outcomes[PLAYOUTS, seat, cell] - own) / (PLAYOUTS - 1)
                    reward += (sample["owned"][seat, cell] - others) * (own - others) / PLAYOUTS
        arrays.boards[CURRENT], rng = arrays.boards[ROOT], work.rng if turn < PLAYOUTS else work.seeds[playout:]
        playouts.play_out(shape, work.fitted, board, arrays.scratch[0], rng, work.firsts, work.playouts, reward)
        if turn < PLAYOUTS:
            count(shape, arrays)
            for seat in range(shape.players):
                for cell in range(area):
                    outcomes[playout, seat, cell] = arrays.owners[image[cell]] == 2 << seat
                    outcomes[PLAYOUTS, seat, cell] += outcomes[playout, seat, cell]
