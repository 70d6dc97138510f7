"""Where the search looks less deep, or deeper. The numbers come from matches between versions of the engine."""

import numpy as np

from sparring.core.randomness import signed, unsigned
from sparring.search.draughts import memory
from sparring.search.draughts.scores import DECIDED, INFINITE
from sparring.search.draughts.stack import ROOM

NO_BAR = -INFINITE
SHALLOW_FROM = 3  # The depth from which a shallow search may cut a deep one off.
_FUTILE_UP_TO, _FUTILE_A_PLY = 3, 45
_SHALLOW_MARGIN, _SHALLOW_A_PLY = 20, 6
_SINGULAR_FROM, _SINGULAR_MARGIN, _SINGULAR_SLACK = 7, 30, 3
_LOGS = np.rint(16 * np.log(np.maximum(np.arange(ROOM), 1))).astype(np.int64)
_LATENESS, _ONE_PLY = 75, 25_600  # A move's promise counts on this scale too.


def is_far_ahead(guess: int, beta: int, depth: int) -> bool:
    """Whether so short a search is unlikely to bring the evaluation down to beta."""
    return depth <= _FUTILE_UP_TO and guess >= beta + _FUTILE_A_PLY * depth


def shallow_depth(depth: int) -> int:
    return 2 * depth // 5


def shallow_bar(beta: int, depth: int) -> int:
    """If the shallow search reaches this, the deep one would very likely reach beta."""
    return beta + _SHALLOW_MARGIN + _SHALLOW_A_PLY * depth


def singular_bar(entry: int, depth: int) -> int:
    """If no other move reaches this score, the entry's move stands alone and is searched deeper."""
    trusted = memory.bound_in(entry) & memory.AT_LEAST != 0 and memory.depth_in(entry) >= depth - _SINGULAR_SLACK
    worthwhile = depth >= _SINGULAR_FROM and abs(memory.score_in(entry)) < DECIDED
    return memory.score_in(entry) - _SINGULAR_MARGIN if trusted and worthwhile else NO_BAR


def reduction(depth: int, tried: int, promise: int, principal: bool) -> int:
    """How much less than `depth` a late move gets at first. At least one ply is left."""
    lateness = signed(_LOGS[unsigned(depth + 1)]) * signed(_LOGS[unsigned(tried + 1)]) * _LATENESS
    return max(min((lateness - promise) // _ONE_PLY - principal, depth - 1), 0)
