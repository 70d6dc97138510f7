"""Afterstate temporal-difference learning (Szubert and Jaskowski, 2014), on several games at once.

Each game is a lane. A round places a tile in every lane, values all their slides as one batch, then makes each
lane's best slide and corrects the value of an earlier afterstate.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.memory import aligned
from sparring.core.randomness import Stream, stream
from sparring.core.vectors import Memory, lowest_bit, prefetch, vectorised
from sparring.games.tiles.layout import OPENING_DROPS, SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.slides import BOARD, Boards, copy_board, empty_cells
from sparring.search.tiles.batch import ILLEGAL, Batch, best_slide, evaluate, expand, new_batch
from sparring.search.tiles.network import Network, Places, Weights, total
from sparring.search.tiles.placers import (
    ANYWHERE,
    FIRST,
    MAX_DROPS,
    draw_drop,
    draw_tile,
    evils_cell,
    offer_drops,
    put_tile,
)

OUTSIDE = -1  # A placer that Python runs between rounds.

TINY = np.float32(1e-20)  # Gives a weight with no errors yet a coherence of 1.
TRAIL_STEP = 16  # Slides between the boards that are kept to restart from.
TRAIL_LENGTH = 1 << 13

LANE = np.dtype(
    [
        ("playing", np.int64),
        ("drops", np.int64),  # Tiles to be placed before the next slide.
        ("slides", np.int64),  # Since the opening.
        ("began", np.int64),  # The slide at which this game or restart began.
        ("restarts", np.int64),
        ("points", np.float64),
        ("estimate", np.float64),  # The latest afterstate's value when it was chosen.
    ],
    align=True,
)
TALLY = np.dtype(
    [("to_start", np.int64), ("finished", np.int64), ("slides", np.int64), ("errors", np.float64)], align=True
)


class Method(NamedTuple):
    """How to learn. The return looks `steps` slides ahead, and each later error counts `decay` times less."""

    rate: float
    coherence: bool
    steps: int
    decay: float
    restarts: int
    placer: int


class Tables(NamedTuple):
    """What all threads share, without locks."""

    weights: Weights
    errors: NDArray[np.float32]  # For temporal coherence: each weight's sum of errors, then of their sizes.


class Lanes(NamedTuple):
    """One thread's games. `places`, `estimates` and `errors` are rings over each lane's latest afterstates."""

    state: NDArray[np.void]
    batch: Batch  # A board for each lane, then room for the evil's search.
    places: Places
    estimates: NDArray[np.float64]
    errors: NDArray[np.float64]
    trail: Boards
    chance: Stream
    tally: NDArray[np.void]
    scores: NDArray[np.float64]  # Of the games that finished in this call.
    ranks: NDArray[np.int64]  # Their largest tiles.


def new_lanes(network: Network, method: Method, count: int, rounds: int, seed: int) -> Lanes:
    """Lanes for calls of up to `rounds` rounds."""
    ring = 1 << method.steps.bit_length()
    return Lanes(
        state=aligned((count,), LANE),
        batch=new_batch(network, count + MAX_DROPS),
        places=aligned((count, ring, network.count), np.uint32),
        estimates=aligned((count, ring), np.float64),
        errors=aligned((count, ring), np.float64),
        trail=aligned((count, TRAIL_LENGTH if method.restarts else 1, BOARD), np.uint8),
        chance=stream(seed),
        tally=aligned((1,), TALLY),
        scores=np.zeros(count * rounds),
        ranks=np.zeros(count * rounds, np.int64),
    )


def learn(rules: Tiles, network: Network, method: Method, tables: Tables, lanes: Lanes, rounds: int) -> None:
    """Play and learn for some rounds. A lane starts a new game only while `tally.to_start` allows."""
    count = lanes.state.size
    tally = lanes.tally[0]
    tally["finished"] = tally["slides"] = tally["errors"] = 0
    for _ in range(rounds):
        for lane in range(count):
            state = lanes.state[lane]
            if not state["playing"] and tally["to_start"]:
                tally["to_start"] -= 1
                state["playing"], state["drops"] = 1, OPENING_DROPS
                state["slides"] = state["began"] = state["restarts"] = state["points"] = 0
            while state["drops"]:
                if method.placer == OUTSIDE:
                    return
                place_tile(rules, network, method.placer, tables.weights, lanes, lane)
                state["drops"] -= 1
        evaluate(network, tables.weights, lanes.batch, 0, expand(rules, lanes.batch, 0, count))
        for lane in range(count):
            if lanes.state[lane]["playing"]:
                advance(network, method, tables, lanes, lane)


def place_tile(rules: Tiles, network: Network, placer: int, weights: Weights, lanes: Lanes, lane: int) -> None:
    """Drop one tile. An evil tries each cell against the slider's best reply, by the weights being learned."""
    board = lanes.batch.boards[lane]
    if placer == ANYWHERE:
        cell, tile = draw_drop(rules, board, lanes.chance)
    elif placer == FIRST:
        cell, tile = lowest_bit(empty_cells(rules, board)), draw_tile(rules, lanes.chance)
    else:
        tile = draw_tile(rules, lanes.chance)
        spare = lanes.state.size
        offered = offer_drops(rules, placer, board, lanes.batch, spare)
        evaluate(network, weights, lanes.batch, spare * SLIDES, expand(rules, lanes.batch, spare, offered))
        cell = evils_cell(rules, placer, tile, board, lanes.batch, spare, offered)
    put_tile(rules, board, cell, tile)


def advance(network: Network, method: Method, tables: Tables, lanes: Lanes, lane: int) -> None:
    """Make the lane's best slide, and learn from what it turned out to be worth."""
    batch, state = lanes.batch, lanes.state[lane]
    mask = lanes.errors.shape[1] - 1
    best = best_slide(batch, lane)
    over = not batch.worth[best] > ILLEGAL
    now = state["slides"]
    last = np.uint64(now - 1 & mask)
    lanes.errors[lane, last] = (0.0 if over else batch.worth[best]) - lanes.estimates[lane, last]

    # The afterstate `steps` slides back now has its whole return. At the end, so have all the later ones.
    for slide in range(max(now - method.steps, state["began"]), now if over else now - method.steps + 1):
        error = 0.0
        for later in range(now - 1, slide - 1, -1):
            error = error * method.decay + lanes.errors[lane, np.uint64(later & mask)]
        places = lanes.places[lane, np.uint64(slide & mask)]
        # Other updates have moved this value since it was estimated. Correcting it twice would diverge.
        error += lanes.estimates[lane, np.uint64(slide & mask)] - total(network, tables.weights, places)
        correct(network, method, tables, places, np.float32(error))
        lanes.tally[0]["errors"] += abs(error)

    if over:
        finish(method, lanes, lane)
        return
    slot = np.uint64(now & mask)
    copy_places(network, batch.places[best], lanes.places[lane, slot])
    if method.coherence:
        for feature in range(network.count):
            prefetch(tables.errors, 2 * np.int64(batch.places[best, feature]))
    lanes.estimates[lane, slot] = batch.worth[best] - batch.rewards[best]
    if method.restarts and now % TRAIL_STEP == 0:
        copy_board(batch.boards[lane], lanes.trail[lane, now // TRAIL_STEP % TRAIL_LENGTH])
    copy_board(batch.after[best], batch.boards[lane])
    state["points"] += batch.rewards[best]
    state["slides"], state["drops"] = now + 1, 1
    lanes.tally[0]["slides"] += 1


def correct(network: Network, method: Method, tables: Tables, places: Places, error: np.float32) -> None:
    """Move a board's value towards its target.

    Under temporal coherence (Beal and Smith, 1999) a weight moves only as far as its past errors agreed in sign.
    """
    step = np.float32(method.rate / network.count) * error
    if method.coherence:
        for feature in range(network.count):
            place = places[feature]
            at = 2 * np.int64(place)
            signed, size = tables.errors[at], tables.errors[at + 1]
            tables.weights[place] += step * ((abs(signed) + TINY) / (size + TINY))
            tables.errors[at], tables.errors[at + 1] = signed + error, size + abs(error)
    else:
        for feature in range(network.count):
            tables.weights[places[feature]] += step


def finish(method: Method, lanes: Lanes, lane: int) -> None:
    """Report a game that was played from the opening. Then restart from halfway (Matsuzaki, 2017), or stop."""
    state, tally, board = lanes.state[lane], lanes.tally[0], lanes.batch.boards[lane]
    if state["restarts"] == 0:
        lanes.scores[tally["finished"]] = state["points"]
        largest = 0
        for cell in range(BOARD):
            largest = max(largest, board[cell])
        lanes.ranks[tally["finished"]] = largest
        tally["finished"] += 1
    halfway = (state["began"] + state["slides"]) // 2 // TRAIL_STEP
    if state["restarts"] < method.restarts and halfway * TRAIL_STEP > state["began"]:
        copy_board(lanes.trail[lane, halfway % TRAIL_LENGTH], board)
        state["slides"] = state["began"] = halfway * TRAIL_STEP
        state["restarts"] += 1
    else:
        state["playing"] = 0
        for cell in range(BOARD):
            board[cell] = 0


@vectorised
def copy_places(network: Network, source: Memory, target: Memory) -> None:
    target.store(source.load(network.count))
