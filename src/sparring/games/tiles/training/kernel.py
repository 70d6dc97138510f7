"""Afterstate temporal-difference learning (Szubert and Jaskowski, 2014), on several games at once.

Each game is a lane. A round places a tile in every lane, values all their slides as one batch, then makes each
lane's best slide and corrects the value of an earlier afterstate.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, stream
from sparring.games.tiles.layout import OPENING_DROPS
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import ILLEGAL, Batch, best_slide, evaluate, expand, new_batch
from sparring.games.tiles.search.network import Indices, Network, Weights, total
from sparring.games.tiles.search.placers import MAX_DROPS, UNSEARCHED, place_tile
from sparring.games.tiles.slides import BOARD, Boards, copy_board
from sparring.games.tiles.training.updates import Config, Parameters, update
from sparring.jit.intrinsics import Memory, prefetch, vectorised
from sparring.learn.learner import NO_QUOTA
from sparring.util.memory import aligned

OUTSIDE = -1  # A placer that Python runs between rounds.

SLOW_RATE = 0.125  # Up to this, one slide changes a value too little to read it again.
_WATCHED_LANES, WATCHED_ROUNDS = 4, 1 << 13
RESTART_STEP = 16  # Slides between the boards that are kept to restart from.
RESTART_BOARDS = 1 << 13

LANE = np.dtype(
    [
        ("playing", np.int64),
        ("drops", np.int64),  # Tiles to be placed before the next slide.
        ("slides", np.int64),  # Since the opening.
        ("began", np.int64),  # The slide at which this game or restart began.
        ("restarts", np.int64),
        ("furthest", np.int64),  # The latest slide whose board was kept, in any game.
        ("turn", np.int64),  # The block of the game at which the carousel stands.
        ("points", np.float64),
        ("expected", np.float64),  # The latest afterstate's value by the evil's search, or UNSEARCHED.
    ],
    align=True,
)
COUNTERS = np.dtype(
    [("to_start", np.int64), ("finished", np.int64), ("slides", np.int64), ("errors", np.float64)], align=True
)


class Lanes(NamedTuple):
    """One thread's games. The arrays by `ring` hold each lane's latest afterstates."""

    state: NDArray[np.void]
    batch: Batch  # A board for each lane, then room for the evil's search.
    indices: Indices  # (lanes, ring, weights read)
    estimates: NDArray[np.float64]  # (lanes, ring)
    errors: NDArray[np.float64]  # (lanes, ring): one-step TD errors.
    shares: Weights  # (weights read): scratch space for temporal coherence.
    restart_boards: Boards  # (lanes, kept boards, BOARD)
    rng: Stream
    counters: NDArray[np.void]
    scores: NDArray[np.float64]  # Of the games that finished in this call.
    ranks: NDArray[np.int64]  # Their largest tiles.


def new_lanes(network: Network, config: Config, count: int, rounds: int, seed: int) -> Lanes:
    """Lanes for calls of up to `rounds` rounds."""
    ring = 1 << config.steps.bit_length()
    return Lanes(
        state=aligned((count,), LANE),
        batch=new_batch(network, count + MAX_DROPS),
        indices=aligned((count, ring, network.count), np.uint32),
        estimates=aligned((count, ring), np.float64),
        errors=aligned((count, ring), np.float64),
        shares=aligned((network.count,), np.float32),
        restart_boards=aligned((count, RESTART_BOARDS if config.restarts else 1, BOARD), np.uint8),
        rng=stream(seed),
        counters=aligned((1,), COUNTERS),
        scores=np.zeros(count * rounds),
        ranks=np.zeros(count * rounds, np.int64),
    )


def without_learning(network: Network, weights: Weights, placer: int) -> tuple[Config, Parameters, Lanes]:
    """The arguments with which `learn` only plays, for a kernel that looks at the batch after each round."""
    config = Config(0.0, False, 1, 1.0, 1, placer)
    lanes = new_lanes(network, config, _WATCHED_LANES, WATCHED_ROUNDS, 0)
    lanes.counters["to_start"] = NO_QUOTA
    return config, Parameters(weights, weights[:0]), lanes


def learn(rules: Tiles, network: Network, config: Config, params: Parameters, lanes: Lanes, rounds: int) -> None:
    """Play and learn for some rounds. A lane starts a new game only while `counters.to_start` allows."""
    count = lanes.state.size
    counters = lanes.counters[0]
    counters["finished"] = counters["slides"] = counters["errors"] = 0
    for _ in range(rounds):
        for lane in range(count):
            state = lanes.state[lane]
            if not state["playing"] and counters["to_start"]:
                counters["to_start"] -= 1
                state["playing"], state["drops"] = 1, OPENING_DROPS
                state["slides"] = state["began"] = state["restarts"] = state["points"] = 0
            while state["drops"]:
                if config.placer == OUTSIDE:
                    return
                state["expected"] = place_tile(
                    rules, network, params.weights, config.placer, lanes.batch, lane, count, lanes.rng
                )
                state["drops"] -= 1
        evaluate(network, params.weights, lanes.batch, 0, expand(rules, lanes.batch, 0, count))
        for lane in range(count):
            if lanes.state[lane]["playing"]:
                advance(network, config, params, lanes, lane)


def advance(network: Network, config: Config, params: Parameters, lanes: Lanes, lane: int) -> None:
    """Make the lane's best slide, and learn from its value."""
    batch, state = lanes.batch, lanes.state[lane]
    mask = lanes.errors.shape[1] - 1
    best = best_slide(batch, lane)
    over = not batch.q[best] > ILLEGAL
    now = state["slides"]
    last = np.uint64(now - 1 & mask)
    target = 0.0 if over else batch.q[best]
    if config.steps == 1 and config.placer != OUTSIDE and state["expected"] > UNSEARCHED:
        target = state["expected"]  # An evil has tried both tiles, so its figure is free of the luck of the draw.
    lanes.errors[lane, last] = target - lanes.estimates[lane, last]

    # The afterstate `steps` slides back now has its whole return. At the end, so have all the later ones.
    for slide in range(max(now - config.steps, state["began"]), now if over else now - config.steps + 1):
        error = 0.0
        for later in range(now - 1, slide - 1, -1):
            error = error * config.decay + lanes.errors[lane, np.uint64(later & mask)]
        indices = lanes.indices[lane, np.uint64(slide & mask)]
        if config.steps > 1 or config.rate > SLOW_RATE:
            # Other updates have moved this value since it was estimated. Correcting it twice would diverge.
            error += lanes.estimates[lane, np.uint64(slide & mask)] - total(network, params.weights, indices)
        update(network, config, params, indices, np.float32(error), lanes.shares)
        lanes.counters[0]["errors"] += abs(error)

    if over:
        finish(config, lanes, lane)
        return
    slot = np.uint64(now & mask)
    copy_indices(network, batch.indices[best], lanes.indices[lane, slot])
    if config.coherence:
        for feature in range(network.count):
            prefetch(params.errors, 2 * np.int64(batch.indices[best, feature]))
    lanes.estimates[lane, slot] = batch.q[best] - batch.rewards[best]
    if config.restarts and now % RESTART_STEP == 0:
        copy_board(batch.boards[lane], lanes.restart_boards[lane, now // RESTART_STEP % RESTART_BOARDS])
        state["furthest"] = max(state["furthest"], now)
    copy_board(batch.after[best], batch.boards[lane])
    state["points"] += batch.rewards[best]
    state["slides"], state["drops"] = now + 1, 1
    lanes.counters[0]["slides"] += 1


def finish(config: Config, lanes: Lanes, lane: int) -> None:
    """Report a game that was played from the opening. Then restart, or stop."""
    state, counters, board = lanes.state[lane], lanes.counters[0], lanes.batch.boards[lane]
    if state["restarts"] == 0:
        lanes.scores[counters["finished"]] = state["points"]
        largest = 0
        for cell in range(BOARD):
            largest = max(largest, board[cell])
        lanes.ranks[counters["finished"]] = largest
        counters["finished"] += 1
    kept = restart_point(config, lanes, lane) if state["restarts"] < config.restarts else 0
    if kept:
        copy_board(lanes.restart_boards[lane, kept % RESTART_BOARDS], board)
        state["slides"] = state["began"] = kept * RESTART_STEP
        state["restarts"] += 1
    else:
        state["playing"] = 0
        for cell in range(BOARD):
            board[cell] = 0


def restart_point(config: Config, lanes: Lanes, lane: int) -> int:
    """Which kept board to go on from, or 0 for none.

    It is the one halfway through the lost game (Matsuzaki, 2017). A carousel (Jaskowski, 2018) takes each block of a
    game in turn, from the board with which the lane last began that block.
    """
    state = lanes.state[lane]
    if config.carousel:
        blocks = state["furthest"] // config.carousel
        state["turn"] = state["turn"] % blocks + 1 if blocks else 0
        return int(state["turn"] * config.carousel // RESTART_STEP)
    halfway = (state["began"] + state["slides"]) // 2 // RESTART_STEP
    return int(halfway) if halfway * RESTART_STEP > state["began"] else 0


@vectorised
def copy_indices(network: Network, source: Memory, target: Memory) -> None:
    target.store(source.load(network.count))
