"""The engine's search: principal-variation alpha-beta, deepened step by step within an aspiration window.

A frame is entered, and then hears the score of each frame that it sets up below itself, until it has its own.
At depth 0 and below, only captures are followed.
"""

import numpy as np

from sparring.core.randomness import signed, unsigned
from sparring.core.vectors import prefetch
from sparring.games.draughts.draws import footprint, tick
from sparring.games.draughts.moves import after, can_step, capturers, moves_given, passed
from sparring.games.draughts.variants import Variant
from sparring.search.draughts import leaves, memory, pruning
from sparring.search.draughts.memory import AT_LEAST, AT_MOST, HINT, MISSING
from sparring.search.draughts.ordering import learn_from, pick
from sparring.search.draughts.patterns import Shape
from sparring.search.draughts.scores import CERTAIN, DECIDED, INFINITE, TABLE_DRAW, WIN, shifted
from sparring.search.draughts.stack import DONE, LEVELS, NEW, ROOM, Search, ask, board_of, place

# What a frame waits for: a shallow search of its position, the same without the hint, or a search of one move.
_SHALLOW, _RIVALS, _REDUCED, _NARROW, _FULL = range(NEW + 1, NEW + 6)
# In place of a score: the frame has to go on, or has something to ask of the frame below.
_GO_ON, _ASKING = INFINITE + 1, INFINITE + 2
_WINDOW, _WIDENING, _WINDOW_FROM = 25, 3, 4
_LAST_EXTENSION = LEVELS // 3  # In plies from the root.


def search_on(variant: Variant, shape: Shape, search: Search, nodes: int) -> None:
    """Go on for so many positions, or until the search is done."""
    progress = search.progress[0]
    level, score, end = signed(progress["level"]), signed(progress["passed"]), progress["nodes"] + nodes
    while level != DONE and progress["nodes"] < end:
        if search.frames[unsigned(level)]["stage"] == NEW:
            progress["nodes"] += 1
            score = _enter(variant, shape, search, level)
        else:
            score = _hear(search, level, score)
        if score == _GO_ON:
            score = _try_next(variant, search, level)
        level = level + 1 if score == _ASKING else level - 1 if level else _deepen(search, score)
    progress["level"], progress["passed"] = level, score


def _deepen(search: Search, score: int) -> int:
    """The root has its score. Search it again, in a wider window or one ply deeper."""
    progress, root = search.progress[0], search.frames[0]
    depth, alpha, beta = signed(root["depth"]), signed(root["floor"]), signed(root["beta"])
    if alpha < score < beta:
        progress["depth"], progress["score"], progress["window"] = depth, score, _WINDOW
        if depth >= progress["deepest"] or (abs(score) > CERTAIN and WIN - abs(score) <= depth):
            return DONE
        depth, alpha, beta = depth + 1, score, score
    else:
        progress["window"] *= _WIDENING
    wide = depth < _WINDOW_FROM or abs(score) > DECIDED
    low = -INFINITE if wide else score - progress["window"] if score <= alpha else alpha
    high = INFINITE if wide else score + progress["window"] if score >= beta else beta
    ask(root, depth, max(low, -INFINITE), min(high, INFINITE))
    return 0


def _enter(variant: Variant, shape: Shape, search: Search, level: int) -> int:
    frame = search.frames[unsigned(level)]
    board, ply, depth = board_of(frame), signed(frame["ply"]), signed(frame["depth"])
    if not level:
        return _open(search, level, signed(search.progress[0]["move"]), pruning.NO_BAR)
    starters = capturers(variant, board)
    if not starters and not can_step(board):
        return WIN - ply if variant.giveaway else ply - WIN
    if frame["clock"] and leaves.is_drawn(variant, search, frame):
        return 0
    if WIN - ply <= frame["alpha"]:
        return WIN - ply
    guess, tabled, last = 0, leaves.in_tables(search, frame), level >= LEVELS - 2
    if tabled:  # A win that may take too long is searched on, once the game itself has come this far.
        guess = leaves.by_tables(variant, search, frame)
        if guess and (abs(guess) > CERTAIN or depth <= 0 or last or not leaves.in_tables(search, search.frames[0])):
            return guess
    drawn, beta = tabled and not guess, signed(frame["beta"])
    narrow = beta - frame["alpha"] == 1 and not frame["barred"]
    entry = memory.recall(search.entries, signed(frame["key"])) if depth > 0 and not drawn else MISSING
    if narrow and memory.depth_in(entry) >= depth:
        score = shifted(memory.score_in(entry), -ply)
        if memory.bound_in(entry) & (AT_LEAST if score >= beta else AT_MOST):
            return score
    prunes = narrow and abs(beta) < DECIDED and not tabled
    if drawn or last or (not starters and (depth <= 0 or prunes)):
        guess = leaves.by_patterns(variant, shape, search, frame)
        if drawn:
            return min(max(guess >> 5, -TABLE_DRAW), TABLE_DRAW)
        if last or _stands(variant, frame, guess):
            return guess
    frame["count"], frame["forced"] = moves_given(variant, board, starters, search.moves[level * ROOM :]), starters
    rivals = frame["count"] > 1 and not frame["barred"] and ply < 2 * search.frames[0]["depth"]
    outcome = _open(search, level, entry, pruning.singular_bar(entry, depth) if rivals else pruning.NO_BAR)
    if prunes and depth >= pruning.SHALLOW_FROM and frame["count"] > 1 and (starters or guess >= beta):
        return _ask_again(search, level, _SHALLOW, pruning.shallow_depth(depth), pruning.shallow_bar(beta, depth))
    return outcome


def _stands(variant: Variant, frame: np.void, guess: int) -> bool:
    """Whether the evaluation will do. Where the opponent's capture is pending, the mover gets a ply to meet it."""
    board, depth = board_of(frame), signed(frame["depth"])
    if depth < 0 or (depth == 0 and guess <= frame["alpha"]):
        return True
    if depth > 0 and not pruning.is_far_ahead(guess, signed(frame["beta"]), depth):
        return False
    threatened = capturers(variant, passed(board)) != 0
    if threatened and depth == 0:
        frame["depth"], frame["key"] = 1, memory.key_of(variant, board, signed(frame["clock"]))
    return not threatened


def _open(search: Search, level: int, hint: int, bar: int) -> int:
    """Get ready to try the frame's moves, which are listed. A single reply costs no depth."""
    frame = search.frames[unsigned(level)]
    frame["floor"], frame["best"], frame["best_move"], frame["tried"] = frame["alpha"], -INFINITE, 0, 0
    frame["hint"], frame["bar"] = frame["barred"] if frame["barred"] else hint & HINT, bar
    frame["extension"] = frame["count"] == 1 and frame["depth"] > 0 and 0 < frame["ply"] < _LAST_EXTENSION
    return _test_hint(search, level)


def _test_hint(search: Search, level: int) -> int:
    frame = search.frames[unsigned(level)]
    if frame["bar"] == pruning.NO_BAR or not frame["hint"]:
        return _GO_ON
    return _ask_again(search, level, _RIVALS, signed(frame["depth"]) // 2, signed(frame["bar"]))


def _ask_again(search: Search, level: int, stage: int, depth: int, bar: int) -> int:
    """Have a shallower search of the same position say whether it reaches `bar`."""
    frame, below = search.frames[unsigned(level)], search.frames[unsigned(level + 1)]
    place(below, board_of(frame), signed(frame["clock"]), signed(frame["ply"]))
    below["key"], below["before"], frame["stage"] = frame["key"], frame["before"], stage
    below["barred"] = frame["hint"] if stage == _RIVALS else 0
    ask(below, depth, bar - 1, bar)
    return _ASKING


def _hear(search: Search, level: int, heard: int) -> int:
    frame, below = search.frames[unsigned(level)], search.frames[unsigned(level + 1)]
    stage, score, alpha, beta = frame["stage"], -heard, signed(frame["alpha"]), signed(frame["beta"])
    if stage == _SHALLOW:
        if heard >= below["beta"]:
            return heard if heard > DECIDED else heard - (signed(below["beta"]) - beta)
        return _test_hint(search, level)
    if stage == _RIVALS:
        frame["extension"] = heard < frame["bar"]
        return _GO_ON
    if score > alpha and (stage == _REDUCED or (stage == _NARROW and score < beta)):
        frame["stage"] = _NARROW if stage == _REDUCED else _FULL
        ask(below, signed(frame["depth"]) - 1, -alpha - 1 if stage == _REDUCED else -beta, -alpha)
        return _ASKING
    frame["best"] = max(frame["best"], score)
    if score > alpha:
        frame["alpha"], frame["best_move"] = score, below["before"]
        if not level:
            search.progress[0]["move"] = below["before"]
    return _GO_ON


def _try_next(variant: Variant, search: Search, level: int) -> int:
    frame, below = search.frames[unsigned(level)], search.frames[unsigned(level + 1)]
    alpha, beta, ply = signed(frame["alpha"]), signed(frame["beta"]), signed(frame["ply"])
    if alpha >= beta or frame["tried"] == frame["count"]:
        return _conclude(search, level)
    if frame["barred"] and not frame["tried"]:
        pick(search, level)
    board, tried = board_of(frame), signed(frame["tried"])
    move, promise = pick(search, level)
    reached = after(board, move)
    clock = tick(variant, signed(frame["clock"]), board, move, reached)
    place(below, reached, clock, ply + 1)
    below["before"], search.trail[unsigned(search.progress[0]["known"] + ply)] = move, footprint(move)
    depth = signed(frame["depth"]) - 1 + (0 if tried else signed(frame["extension"]))
    if depth > 0:
        below["key"] = memory.key_of(variant, reached, clock)
        prefetch(search.entries, memory.bucket_of(search.entries, signed(below["key"])))
    late = tried > 0 and depth > 1 and not frame["forced"]
    less = pruning.reduction(depth, tried, promise, beta - alpha > 1) if late else 0
    frame["stage"] = _REDUCED if less else _NARROW if tried else _FULL
    ask(below, depth - less, -alpha - 1 if tried else -beta, -alpha)
    return _ASKING


def _conclude(search: Search, level: int) -> int:
    frame = search.frames[unsigned(level)]
    best, depth, move = signed(frame["best"]), signed(frame["depth"]), signed(frame["best_move"])
    if depth <= 0 or frame["barred"]:
        return best
    if move and frame["count"] > 1:
        learn_from(search, level)
    if level:
        bound = (AT_LEAST if best > frame["floor"] else 0) | (AT_MOST if best < frame["beta"] else 0)
        key, score = signed(frame["key"]), shifted(best, signed(frame["ply"]))
        hint, age = move if move else signed(frame["hint"]), signed(search.progress[0]["age"])
        memory.keep(search.entries, key, memory.entry_of(key, hint, score, depth, bound, age))
    return best
