"""Quick games of the engine against itself, which leave positions with the score to be learned for each."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import Stream, below, signed, uniform
from sparring.core.rules import OVER, State
from sparring.core.vectors import bit_count
from sparring.games.draughts.draws import king_plies
from sparring.games.draughts.moves import capturers, legal_moves
from sparring.games.draughts.rules import Draughts, safe_move
from sparring.games.draughts.state import CLOCK, board_in
from sparring.search.draughts.kernel import search_on
from sparring.search.draughts.memory import AGES
from sparring.search.draughts.patterns import Shape
from sparring.search.draughts.scores import DECIDED, LOGIT, plies_to_end
from sparring.search.draughts.stack import DEEPEST, DONE, Search, begin

LONGEST_GAME = 256
SAMPLE = np.dtype(
    [("mine", np.int64), ("theirs", np.int64), ("kings", np.int64), ("colour", np.int32), ("score", np.float32)]
)
DIALS = np.dtype([("nodes", np.int64), ("opening", np.int64), ("epsilon", np.float64), ("lambda", np.float64)])
_STEP = np.dtype([("score", np.float64), ("sample", np.int64), ("followed", np.bool_)], align=True)
_GAMMA = 0.998  # Each ply draws a score towards a half, so that quick wins look better than slow ones.
_DECISIVE = 0.47  # This far from a half, a game has little more to teach.
_PLAYED_OUT = 0.15  # The share of games that go on from there.
_IDLE_PLIES, _IDLE = 12, 0.1  # So many plies by kings alone, this near to a half, end a game as a draw.
_PLIES_IN_TABLES = 3


class Pitch(NamedTuple):
    """One thread's game, and the samples that it has yet to hand in."""

    search: Search
    states: State  # The game's, and the opening's.
    steps: NDArray[np.void]
    samples: NDArray[np.void]
    dials: NDArray[np.void]
    chance: Stream

    @classmethod
    def of(cls, start: State, search: Search, dials: NDArray[np.void], chance: Stream) -> "Pitch":
        records = np.zeros(LONGEST_GAME, _STEP), np.zeros(LONGEST_GAME, SAMPLE)
        return cls(search, np.array([start] * 2), *records, dials, chance)


def play_game(rules: Draughts, shape: Shape, pitch: Pitch) -> tuple[int, int, float]:
    """Returns the count of moves, that of samples, and the first seat's score."""
    state, search, dials = pitch.states[0], pitch.search, pitch.dials[0]
    for index in range(state.size):
        state[index] = pitch.states[1, index]
    for _ in range(1 + below(pitch.chance, dials["opening"])):
        if rules.turn(state) != OVER:
            rules.play(state, safe_move(rules.laws, board_in(state), search.moves, pitch.chance))
    plies = samples = in_tables = 0
    played_out, last = uniform(pitch.chance) < _PLAYED_OUT, 0.5
    while rules.turn(state) != OVER and plies < LONGEST_GAME:
        board, step = board_in(state), pitch.steps[plies]
        count = legal_moves(rules.laws, board, search.moves)
        move, step["sample"], step["followed"] = signed(search.moves[0]), -1, True
        step["score"], plies = np.nan, plies + 1
        if count > 1:
            move, step["score"] = _think(rules, shape, search, state, count, dials["nodes"])
            last = step["score"] if rules.turn(state) == 0 else 1 - step["score"]
            if not capturers(rules.laws, board):
                sample, step["sample"], samples = pitch.samples[samples], samples, samples + 1
                sample["mine"], sample["theirs"], sample["kings"], sample["colour"] = board
            in_tables += bit_count(board.mine | board.theirs) <= search.endgames.pieces
            lead = abs(last - 0.5)
            if lead < _IDLE and king_plies(signed(state[CLOCK])) >= _IDLE_PLIES:
                step["score"] = last = 0.5
                break
            if in_tables > _PLIES_IN_TABLES or (lead > _DECISIVE and not played_out):
                break
            if uniform(pitch.chance) < dials["epsilon"]:
                move, step["followed"] = safe_move(rules.laws, board, search.moves, pitch.chance), False
        rules.play(state, move)
    ended = rules.turn(state) == OVER
    last = rules.score(state, 0) if ended else last
    mover = board_in(state).colour ^ rules.laws.first ^ (ended or plies == LONGEST_GAME)
    _work_back(pitch, plies, 1 - last if mover else last)
    return plies, samples, last


def _think(rules: Draughts, shape: Shape, search: Search, state: State, count: int, nodes: int) -> tuple[int, float]:
    """The best move and the mover's expected score. A search that has run out of nodes finishes its depth."""
    progress = search.progress[0]
    progress["age"] = (progress["age"] + 1) % AGES
    begin(search, state, count, 1, DEEPEST)
    while progress["level"] != DONE:
        search_on(rules.laws, shape, search, nodes // 2)
        progress["deepest"] = 0
    score = signed(progress["score"])
    if abs(score) > DECIDED:
        return signed(progress["move"]), 0.5 + math.copysign(0.5, score) * _GAMMA ** plies_to_end(score)
    return signed(progress["move"]), 1 / (1 + math.exp(-score / LOGIT))


def _work_back(pitch: Pitch, plies: int, score: float) -> None:
    """Each sample gets a blend of its search's score and those that followed. `score` is that of the last mover."""
    for ply in range(plies - 1, -1, -1):
        step = pitch.steps[ply]
        if not math.isnan(step["score"]):
            score = step["score"] + (pitch.dials[0]["lambda"] if step["followed"] else 0.0) * (score - step["score"])
        if step["sample"] >= 0:
            pitch.samples[step["sample"]]["score"] = score
        score = 0.5 - _GAMMA * (score - 0.5)
