"""Where the search looks less deep, or deeper: reverse futility pruning, ProbCut, singular extensions and late move
reductions. The margins are in the units of an evaluation, so each evaluation has its own.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.search.pvs import tt
from sparring.search.pvs.scores import DECIDED, INFINITE

Margins = NDArray[np.int64]
FUTILITY, PROBCUT, PROBCUT_A_PLY = range(3)
USUAL_MARGINS = 45, 20, 6  # They won their matches in draughts. A learner scales them to its evaluation.

NOT_SINGULAR = -INFINITE
PROBCUT_FROM = 3  # A depth.
_FUTILE_UP_TO = 3
_SINGULAR_FROM, _SINGULAR_SLACK = 7, 3
_LOGS = np.rint(16 * np.log(np.maximum(np.arange(256), 1))).astype(np.int64)
_LATENESS, _ONE_PLY = 75, 25_600  # A move's priority counts on this scale too.


def is_futile(margins: Margins, evaluation: int, beta: int, depth: int) -> bool:
    """Whether so short a search is unlikely to bring the evaluation down to beta."""
    return depth <= _FUTILE_UP_TO and evaluation >= beta + signed(margins[FUTILITY]) * depth


def probcut_depth(depth: int) -> int:
    return 2 * depth // 5


def probcut_beta(margins: Margins, beta: int, depth: int) -> int:
    """If the shallow search reaches this, the deep one would very likely reach beta (Buro, 1995)."""
    return beta + signed(margins[PROBCUT]) + signed(margins[PROBCUT_A_PLY]) * depth


def singular_beta(margins: Margins, entry: int, depth: int) -> int:
    """If no other move reaches this score, the entry's move is singular, and is searched deeper."""
    trusted = tt.bound_in(entry) & tt.LOWER != 0 and tt.depth_in(entry) >= depth - _SINGULAR_SLACK
    worthwhile = depth >= _SINGULAR_FROM and abs(tt.score_in(entry)) < DECIDED
    return tt.score_in(entry) - 2 * signed(margins[FUTILITY]) // 3 if trusted and worthwhile else NOT_SINGULAR


def reduction(depth: int, tried: int, priority: int, principal: bool) -> int:
    """How much less than `depth` a late move gets at first. At least one ply is left."""
    lateness = signed(_LOGS[unsigned(depth + 1)]) * signed(_LOGS[unsigned(min(tried + 1, 255))]) * _LATENESS
    return max(min((lateness - priority) // _ONE_PLY - principal, depth - 1), 0)
