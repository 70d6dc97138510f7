"""Quick games of the engine against itself, which leave positions with the value to be learned for each.

A value is the mover's expected score. In a game with margins it is a half plus a quarter of the margin in logits, which
agrees with the expected score in a close game, and has no bounds.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed, uniform
from sparring.core.rules import OVER, Rules, State, list_moves
from sparring.core.steps import copy_state, mover
from sparring.jit.intrinsics import borrowed
from sparring.search.pvs.board import Evaluator, SearchBoard
from sparring.search.pvs.kernel import search_on
from sparring.search.pvs.scores import DECIDED, INFINITE, LOGIT, plies_to_end
from sparring.search.pvs.stack import DEEPEST, DONE, Search, begin, grow_older

LONGEST_GAME = 256
PARAMS = np.dtype([("nodes", np.int64), ("opening", np.int64), ("epsilon", np.float64), ("lambda", np.float64)])
_STEP = np.dtype([("value", np.float64), ("sample", np.int64), ("seat", np.int64), ("followed", np.bool_)], align=True)
_GAMMA = 0.998  # Each ply draws a value towards a half, so that quick wins look better than slow ones.
_DECISIVE = 0.47  # This far from a half, a game has little more to teach.
_PLAYED_OUT = 0.15  # The share of games that go on from there.
_IDLE_PLIES, _IDLE = 12, 0.1  # So many plies without progress, this near to a half, end a game as a draw.
_PLIES_IN_TABLEBASE = 3


class SelfPlay(NamedTuple):
    """One thread's game, which is `search.root`, and the samples that it has yet to hand in."""

    search: Search
    states: State  # (2, size): the opening, and a position of the last game, for fitting the margins.
    steps: NDArray[np.void]  # (LONGEST_GAME,)
    samples: NDArray[np.void]  # (LONGEST_GAME,), each with a `score`.
    params: NDArray[np.void]  # (1,)
    rng: Stream

    @classmethod
    def of(cls, search: Search, sample: np.dtype[np.void], params: NDArray[np.void], rng: Stream) -> "SelfPlay":
        records = np.zeros(LONGEST_GAME, _STEP), np.zeros(LONGEST_GAME, sample)
        return cls(search, np.array([search.root] * 2), *records, params, rng)


def play_game(rules: Rules, board: SearchBoard, evaluator: Evaluator, game: SelfPlay) -> tuple[int, int, float]:
    """Returns the count of moves, that of samples, and the first seat's score."""
    game = borrowed(game)
    state, search, params, root = game.search.root, game.search, game.params[0], game.search.frames[0]
    copy_state(rules, game.states[0], state)
    for _ in range(1 + below(game.rng, params["opening"])):
        if rules.turn(state) != OVER:
            rules.play(state, rules._guided_move(state, search.moves, game.rng))
    plies = samples = in_tablebase = 0
    played_out, last = uniform(game.rng) < _PLAYED_OUT or board.unit > 0, 0.5
    while mover(rules, state) != OVER and plies < LONGEST_GAME:
        step, count = game.steps[plies], list_moves(rules, state, search.moves)
        move, step["sample"], step["followed"] = signed(search.moves[0]), -1, True
        step["value"], step["seat"], plies = np.nan, rules.turn(state), plies + 1
        if count > 1:
            move, step["value"] = _think(rules, board, evaluator, search, count, params["nodes"])
            last = step["value"] if step["seat"] == 0 else 1 - step["value"]
            if not root["forcing"]:
                step["sample"], samples = samples, samples + 1
                evaluator.record(rules, board, search, root, game.samples[step["sample"]])
                if search.progress[0]["nodes"] % samples == 0:  # So each is as likely to be the one that is kept.
                    copy_state(rules, state, game.states[1])
            in_tablebase += board.in_tablebase(search, root)
            lead = abs(last - 0.5)
            if lead < _IDLE and board.idle_plies(root) >= _IDLE_PLIES:
                step["value"] = last = 0.5
                break
            if in_tablebase > _PLIES_IN_TABLEBASE or (lead > _DECISIVE and not played_out):
                break
            if uniform(game.rng) < params["epsilon"]:
                move, step["followed"] = rules._guided_move(state, search.moves, game.rng), False
        rules.play(state, move)
    score = last
    if rules.turn(state) == OVER:
        score, lead = rules.score(state, 0), rules.score(state, 0) - rules.score(state, 1)
        last = (
            _value_of(board, int(board.unit * rules.final_margin(state, 0)))
            if board.unit
            else 0.5 + 0.5 * np.sign(lead)
        )
    _work_back(board, game, plies, last)
    return plies, samples, score


def _think(
    rules: Rules, board: SearchBoard, evaluator: Evaluator, search: Search, count: int, nodes: int
) -> tuple[int, float]:
    """The best move and its value. A search that has run out of nodes finishes its depth."""
    progress = search.progress[0]
    grow_older(search)
    begin(search, count, 1, DEEPEST, -INFINITE, INFINITE)
    while progress["level"] != DONE:
        search_on(rules, board, evaluator, search, nodes // 2)
        progress["deepest"] = 0
    return signed(progress["move"]), _value_of(board, signed(progress["score"]))


def _value_of(board: SearchBoard, score: int) -> float:
    if board.unit:
        return 0.5 + score / (4 * LOGIT)
    if abs(score) > DECIDED:
        return 0.5 + math.copysign(0.5, score) * _GAMMA ** plies_to_end(score)
    return 1 / (1 + math.exp(-score / LOGIT))


def _work_back(board: SearchBoard, game: SelfPlay, plies: int, value: float) -> None:
    """TD(lambda): a sample blends its search's value with those that followed. `value` is the first seat's."""
    for ply in range(plies - 1, -1, -1):
        step = game.steps[ply]
        own = 1 - value if step["seat"] else value
        if not math.isnan(step["value"]):
            own = step["value"] + (game.params[0]["lambda"] if step["followed"] else 0.0) * (own - step["value"])
        if step["sample"] >= 0:
            game.samples[step["sample"]]["score"] = own
        value = 0.5 + (1.0 if board.unit else _GAMMA) * (0.5 - own if step["seat"] else own - 0.5)
