"""Playouts by a softmax policy.

The entries of a draw are every empty cell, weighed by its 3x3 pattern, and then the replies to the last moves, whose
kinds multiply that. A reply next to the last move has a second weight for its pattern. The logits are one array: those
of the classes of patterns, the second ones, and those of the kinds.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed, unsigned
from sparring.games.go.search.board import PATTERNS, Shape, pattern_at, play
from sparring.games.go.search.patterns import BARRED, class_count, classes, eyelike
from sparring.games.go.search.tactics import DIAGONAL, KINDS, MOST_REPLIES, SCRATCH, is_reckless, list_replies
from sparring.jit.simd import Floats
from sparring.search.mcts.simulator import NOBODY, Firsts

LARGEST_LOGIT = 7.0
_UNIT, _HEAVIEST = 1024, 1 << 23  # Weights are whole numbers, which add up faster. No sum of them overflows.
_PLIES_A_CELL = 3


class Policy(NamedTuple):
    anywhere: NDArray[np.int32]  # (PATTERNS,)
    nearby: Floats  # (PATTERNS,)
    boosts: Floats  # (KINDS,)
    classes: NDArray[np.uint16]  # (PATTERNS,)
    eyelike: NDArray[np.uint8]  # (PATTERNS,)


def logit_count() -> int:
    return 2 * class_count() + KINDS


def new_policy() -> Policy:
    weights = np.zeros(PATTERNS, np.int32), np.zeros(PATTERNS, np.float32), np.zeros(KINDS, np.float32)
    return Policy(*weights, classes(), eyelike())


def publish(logits: Floats, policy: Policy, sharpness: float) -> None:
    odds = np.exp(np.clip(sharpness * logits, -LARGEST_LOGIT, LARGEST_LOGIT))
    first, second = odds[:-KINDS].reshape(2, -1)
    weights = np.maximum(np.rint(_UNIT * first), 1).astype(np.int32)
    weights[BARRED] = 0
    policy.anywhere[:], policy.nearby[:] = weights[policy.classes], (weights * second)[policy.classes]
    policy.boosts[:] = odds[-KINDS:]


def new_scratch(shape: Shape) -> NDArray[np.void]:
    """`sums` has the total weight of the entries before each, and after the last."""
    return np.zeros(1, np.dtype([*SCRATCH, ("sums", np.int32, shape.outside + MOST_REPLIES + 1)], align=True))


def weigh(shape: Shape, policy: Policy, board: np.void, scratch: np.void) -> int:
    """Returns the count of entries."""
    sums, empties, total = scratch["sums"], signed(board["empties"]), 0
    patterns, ataris = board["patterns"][unsigned(board["turn"])], board["ataris"]
    for index in range(unsigned(empties)):
        total += signed(policy.anywhere[unsigned(patterns[board["empty"][index]] + ataris[board["empty"][index]])])
        sums[index + unsigned(1)] = total
    list_replies(shape, policy.eyelike, board, scratch)
    for index in range(unsigned(scratch["replies"])):
        pattern, kind = pattern_at(board, signed(scratch["reply_cells"][index])), signed(scratch["reply_kinds"][index])
        weight = policy.nearby[pattern] if kind <= DIAGONAL else np.float32(policy.anywhere[pattern])
        total += int(min(weight * policy.boosts[kind], _HEAVIEST))
        sums[unsigned(empties + 1) + index] = total
    return empties + signed(scratch["replies"])


def cell_of(board: np.void, scratch: np.void, entry: int) -> int:
    reply = entry - signed(board["empties"])
    return signed(board["empty"][unsigned(entry)] if reply < 0 else scratch["reply_cells"][unsigned(reply)])


def draw(shape: Shape, board: np.void, scratch: np.void, count: int, rng: Stream) -> int:
    """One of the entries that were weighed, or `count` for a pass. One that is refused loses its weight."""
    sums = scratch["sums"]
    while sums[unsigned(count)]:
        spot, entry, left = below(rng, signed(sums[unsigned(count)])), 0, count
        while left > 1:  # A binary search without branches.
            entry += (left >> 1) & -signed(sums[unsigned(entry + (left >> 1))] <= spot)
            left -= left >> 1
        cell = cell_of(board, scratch, entry)
        if cell != board["ko"] and not is_reckless(shape, board, scratch, cell):
            return entry
        weight = sums[entry + 1] - sums[entry]
        for index in range(unsigned(entry + 1), unsigned(count + 1)):
            sums[index] -= weight
    return count


def play_out(
    shape: Shape,
    policy: Policy,
    board: np.void,
    scratch: np.void,
    rng: Stream,
    firsts: Firsts,
    slope: Floats,
    by: float,
) -> None:
    """Unless `by` is 0, add to `slope` so many times the gradient of the log of this playout's probability."""
    board["passes"] = 0
    for _ in range(_PLIES_A_CELL * board["area"]):
        count = weigh(shape, policy, board, scratch)
        entry = draw(shape, board, scratch, count, rng)
        move = cell_of(board, scratch, entry) if entry < count else signed(board["area"])
        if by and entry < count:
            add_slope(policy, board, scratch, entry, slope, by)
            subtract_mean_slope(policy, board, scratch, count, slope, by)
        firsts[unsigned(move)] = board["turn"] if firsts[unsigned(move)] == NOBODY else firsts[unsigned(move)]
        held_back = entry == count and board["ko"] != shape.outside
        play(shape, board, move)
        board["passes"] -= held_back  # The ko may be all that it had to pass for.
        if board["passes"] == shape.players:
            break


def add_slope(policy: Policy, board: np.void, scratch: np.void, entry: int, slope: Floats, by: float) -> None:
    """To each logit that an entry's weight has."""
    which, reply = signed(policy.classes[pattern_at(board, cell_of(board, scratch, entry))]), entry - board["empties"]
    slope[which] += by
    if reply >= 0:
        kind = signed(scratch["reply_kinds"][reply])
        slope[slope.size - KINDS + kind] += by
        slope[(slope.size - KINDS) // 2 + which] += by * (kind <= DIAGONAL)


def subtract_mean_slope(policy: Policy, board: np.void, scratch: np.void, count: int, slope: Floats, by: float) -> None:
    sums = scratch["sums"]
    share = by / sums[count]
    for entry in range(count):
        add_slope(policy, board, scratch, entry, slope, share * (sums[entry] - sums[entry + 1]))
