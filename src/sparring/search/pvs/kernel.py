"""Principal-variation search, with iterative deepening in an aspiration window.

A frame is entered, and is then resumed with the score of each frame that it calls below itself, until it has its own.
At depth 0 and below is the quiescence search, which follows only forcing moves.
"""

import numpy as np

from sparring.core.random import signed, unsigned
from sparring.core.rules import Rules
from sparring.jit.intrinsics import borrowed, prefetch
from sparring.search.pvs import pruning, tt
from sparring.search.pvs.board import Evaluator, SearchBoard
from sparring.search.pvs.ordering import first_of, pick, update_history
from sparring.search.pvs.scores import CERTAIN, DECIDED, INFINITE, TABLEBASE_DRAW, UNKNOWN, WIN, shifted
from sparring.search.pvs.stack import DONE, LEVELS, NEW, NO_MOVE, START, Search, call

# What a frame waits for: a shallow search of its position, the same without its best move, or a search of one move.
_PROBCUT, _SINGULAR, _REDUCED, _NULL_WINDOW, _FULL = range(NEW + 1, NEW + 6)
_CALLING = UNKNOWN + 1  # In place of a score: the frame below has been called.
_WINDOW, _WIDENING, _WINDOW_FROM = 25, 3, 4
_LAST_EXTENSION = LEVELS // 3  # In plies from the root.


def search_on(rules: Rules, board: SearchBoard, evaluator: Evaluator, search: Search, nodes: int) -> None:
    """Go on for so many nodes, or until the search is done."""
    search = borrowed(search)
    progress = search.progress[0]
    if progress["level"] == START:
        board.set_root(rules, search, search.frames[0])
        evaluator.refresh(search)
        stored = tt.probe(search.entries, board.key(rules, search, search.frames[0]), evaluator.exact)
        progress["level"], progress["tt_move"] = 0, stored & tt.TAG
    level, score, end = signed(progress["level"]), signed(progress["returned"]), progress["nodes"] + nodes
    while level != DONE and progress["nodes"] < end:
        frame, below = search.frames[unsigned(level)], search.frames[unsigned(level + 1)]
        if frame["stage"] == NEW:
            progress["nodes"] += 1
            score = _enter(rules, board, evaluator, search, frame, below)
        else:
            score = _resume(rules, board, search, frame, below, score)
        if score == UNKNOWN:
            score = _next_move(rules, board, evaluator, search, frame, below)
        level = level + 1 if score == _CALLING else level - 1 if level else _deepen(evaluator, search, score)
    progress["level"], progress["returned"] = level, score


def _deepen(evaluator: Evaluator, search: Search, score: int) -> int:
    """The root has its score. Search it again, in a wider window or one ply deeper."""
    progress, root = search.progress[0], search.frames[0]
    depth, alpha, beta = signed(root["depth"]), signed(root["first_alpha"]), signed(root["beta"])
    if evaluator.exact or alpha < score < beta:
        progress["depth"], progress["score"], progress["window"] = depth, score, _WINDOW
        if depth >= progress["deepest"] or (abs(score) > CERTAIN and WIN - abs(score) <= depth):
            return DONE
        depth, alpha, beta = depth + 1, score, score
    else:
        progress["window"] *= _WIDENING
    wide = depth < _WINDOW_FROM or abs(score) > DECIDED
    low = -INFINITE if wide else score - progress["window"] if score <= alpha else alpha
    high = INFINITE if wide else score + progress["window"] if score >= beta else beta
    call(root, depth, max(low, -INFINITE), min(high, INFINITE))
    return 0


def _enter(
    rules: Rules, board: SearchBoard, evaluator: Evaluator, search: Search, frame: np.void, below: np.void
) -> int:
    if not frame["level"]:
        _prepare_moves(frame, board.tag(signed(search.progress[0]["move"])), pruning.NOT_SINGULAR)
        return UNKNOWN
    score = board.outcome(rules, search, frame)
    if score != UNKNOWN:
        return score
    if evaluator.exact:
        frame["depth"] = board.plies_left(frame)
    ply, depth, beta = signed(frame["ply"]), signed(frame["depth"]), signed(frame["beta"])
    if WIN - ply <= frame["alpha"]:  # Mate distance pruning.
        return WIN - ply
    guess, probed, last = 0, board.in_tablebase(search, frame), frame["level"] >= LEVELS - 2
    if probed:  # A win that may take too long is searched on, once the game itself has come this far.
        guess = board.tablebase_score(rules, search, frame)
        if guess and (abs(guess) > CERTAIN or depth <= 0 or last or not board.in_tablebase(search, search.frames[0])):
            return guess
    drawn, null_window = probed and not guess, beta - frame["alpha"] == 1 and not frame["excluded"]
    entry = tt.probe(search.entries, signed(frame["key"]), evaluator.exact) if depth > 0 and not drawn else tt.MISSING
    if null_window and tt.depth_in(entry) >= depth:
        score = shifted(tt.score_in(entry), -ply)
        if tt.bound_in(entry) & (tt.LOWER if score >= beta else tt.UPPER):
            return score
    prunes = not evaluator.exact and null_window and abs(beta) < DECIDED and not probed
    if drawn or last or (not frame["forcing"] and (depth <= 0 or prunes)):
        guess = evaluator.evaluate(rules, board, search, frame)
        if drawn:
            return min(max(guess >> 5, -TABLEBASE_DRAW), TABLEBASE_DRAW)
        if last or _stands_pat(rules, board, search, frame, guess):
            return guess
    frame["count"] = board.list_moves(rules, search, frame, search.moves[first_of(rules, frame) :])
    singular = (
        not evaluator.exact and frame["count"] > 1 and not frame["excluded"] and ply < 2 * search.frames[0]["depth"]
    )
    bar = pruning.singular_beta(search.margins, entry, depth) if singular else pruning.NOT_SINGULAR
    _prepare_moves(frame, entry & tt.TAG, bar)
    if prunes and depth >= pruning.PROBCUT_FROM and frame["count"] > 1 and (frame["forcing"] or guess >= beta):
        bar = pruning.probcut_beta(search.margins, beta, depth)
        return _search_again(rules, board, search, frame, below, _PROBCUT, pruning.probcut_depth(depth), bar)
    return _test_singular(rules, board, search, frame, below)


def _stands_pat(rules: Rules, board: SearchBoard, search: Search, frame: np.void, guess: int) -> bool:
    """Whether the evaluation will do. A side that is threatened at the horizon gets a ply to meet the threat."""
    depth = signed(frame["depth"])
    if depth < 0 or (depth == 0 and guess <= frame["alpha"]):
        return True
    if depth > 0 and not pruning.is_futile(search.margins, guess, signed(frame["beta"]), depth):
        return False
    threatened = board.threatened(rules, frame)
    if threatened and depth == 0:
        frame["depth"], frame["key"] = 1, board.key(rules, search, frame)
    return not threatened


def _prepare_moves(frame: np.void, tt_move: int, singular_beta: int) -> None:
    """Get ready to try the frame's moves, which are listed. A single reply is extended."""
    frame["first_alpha"], frame["best"], frame["best_index"], frame["tried"] = frame["alpha"], -INFINITE, NO_MOVE, 0
    frame["tt_move"], frame["singular_beta"] = frame["excluded"] if frame["excluded"] else tt_move, singular_beta
    frame["extension"] = frame["count"] == 1 and frame["depth"] > 0 and 0 < frame["ply"] < _LAST_EXTENSION


def _test_singular(rules: Rules, board: SearchBoard, search: Search, frame: np.void, below: np.void) -> int:
    if frame["singular_beta"] == pruning.NOT_SINGULAR or not frame["tt_move"]:
        return UNKNOWN
    depth, beta = signed(frame["depth"]) // 2, signed(frame["singular_beta"])
    return _search_again(rules, board, search, frame, below, _SINGULAR, depth, beta)


def _search_again(
    rules: Rules, board: SearchBoard, search: Search, frame: np.void, below: np.void, stage: int, depth: int, beta: int
) -> int:
    """Have a shallower search of the same position say whether it reaches `beta`."""
    board.copy(rules, search, frame, below)
    below["key"], below["ply"], below["last_move"] = frame["key"], frame["ply"], frame["last_move"]
    below["excluded"], frame["stage"] = frame["tt_move"] if stage == _SINGULAR else 0, stage
    call(below, depth, beta - 1, beta)
    return _CALLING


def _call_child(board: SearchBoard, below: np.void, depth: int, alpha: int, beta: int) -> int:
    """The window is that of the side that has moved."""
    if not board.alternates and below["again"]:
        call(below, depth, alpha, beta)
    else:
        call(below, depth, -beta, -alpha)
    return _CALLING


def _child_depth(board: SearchBoard, frame: np.void, below: np.void) -> int:
    """A move after which its seat moves again costs no depth."""
    free = not board.alternates and below["again"] != 0 and frame["ply"] < _LAST_EXTENSION and not frame["extension"]
    return signed(frame["depth"]) - 1 + free


def _resume(rules: Rules, board: SearchBoard, search: Search, frame: np.void, below: np.void, returned: int) -> int:
    stage, alpha, beta = frame["stage"], signed(frame["alpha"]), signed(frame["beta"])
    if stage == _PROBCUT:
        if returned >= below["beta"]:
            return returned if returned > DECIDED else returned - (signed(below["beta"]) - beta)
        return _test_singular(rules, board, search, frame, below)
    if stage == _SINGULAR:
        frame["extension"] = returned < frame["singular_beta"]
        return UNKNOWN
    score = returned if not board.alternates and below["again"] else -returned
    if score > alpha and (stage == _REDUCED or (stage == _NULL_WINDOW and score < beta)):
        frame["stage"] = _NULL_WINDOW if stage == _REDUCED else _FULL
        return _call_child(
            board, below, _child_depth(board, frame, below), alpha, alpha + 1 if stage == _REDUCED else beta
        )
    frame["best"] = max(frame["best"], score)
    if score > alpha:
        frame["alpha"], frame["best_index"] = score, frame["tried"] - 1
        if not frame["level"]:
            search.progress[0]["move"] = below["last_move"]
    return UNKNOWN


def _next_move(
    rules: Rules, board: SearchBoard, evaluator: Evaluator, search: Search, frame: np.void, below: np.void
) -> int:
    alpha, beta = signed(frame["alpha"]), signed(frame["beta"])
    if alpha >= beta or frame["tried"] == frame["count"]:
        return _conclude(rules, board, evaluator, search, frame)
    if frame["excluded"] and not frame["tried"]:
        frame["tried"] = _set_aside(rules, board, search, frame)
    tried = signed(frame["tried"])
    if tried:
        frame["extension"] = 0
    move, priority = pick(rules, board, search, frame)
    board.make(rules, search, frame, move, below)
    below["last_move"], below["ply"], below["excluded"] = move, frame["ply"] + 1, 0
    depth = _child_depth(board, frame, below) + signed(frame["extension"])
    if depth > 0 or evaluator.exact:
        below["key"] = board.key(rules, search, below)
        prefetch(search.entries, tt.bucket_of(search.entries, signed(below["key"]), evaluator.exact))
    late = not evaluator.exact and tried > 0 and depth > 1 and not frame["forcing"]
    less = pruning.reduction(depth, tried, priority, beta - alpha > 1) if late else 0
    frame["stage"] = _REDUCED if less else _NULL_WINDOW if tried else _FULL
    return _call_child(board, below, depth - less, alpha, alpha + 1 if tried else beta)


def _set_aside(rules: Rules, board: SearchBoard, search: Search, frame: np.void) -> int:
    """Bring the excluded move to the front of the list, as if it had been tried."""
    first = best = first_of(rules, frame)
    for index in range(first, first + signed(frame["count"])):
        best = index if board.tag(signed(search.moves[index])) == frame["excluded"] else best
    search.moves[first], search.moves[best] = search.moves[best], search.moves[first]
    return 1


def _conclude(rules: Rules, board: SearchBoard, evaluator: Evaluator, search: Search, frame: np.void) -> int:
    best, depth, tag = signed(frame["best"]), signed(frame["depth"]), signed(frame["tt_move"])
    if depth <= 0 or frame["excluded"]:
        return best
    if frame["best_index"] != NO_MOVE:
        tag = board.tag(signed(search.moves[unsigned(first_of(rules, frame) + frame["best_index"])]))
        if frame["count"] > 1:
            update_history(rules, board, search, frame)
    if frame["level"]:
        bound = (tt.LOWER if best > frame["first_alpha"] else 0) | (tt.UPPER if best < frame["beta"] else 0)
        key, score, age = signed(frame["key"]), shifted(best, signed(frame["ply"])), signed(search.progress[0]["age"])
        tt.store(search.entries, key, tt.entry_of(key, tag, score, depth, bound, age), evaluator.exact)
    return best
