"""What is known of a position without searching it: the end of the game, the endgame tables and the evaluation."""

import numpy as np

from sparring.core.randomness import signed
from sparring.core.vectors import bit_count
from sparring.games.draughts.draws import king_plies, plies_left, times_seen
from sparring.games.draughts.variants import Variant
from sparring.search.draughts.endgames import DRAWN, is_win, look_up
from sparring.search.draughts.patterns import Shape, evaluate
from sparring.search.draughts.scores import LARGEST_GUESS, LOGIT, TABLE_WIN, WIN
from sparring.search.draughts.stack import Search, board_of


def is_drawn(variant: Variant, search: Search, frame: np.void) -> bool:
    """One repetition within the search is as good as two."""
    clock, ply = signed(frame["clock"]), signed(frame["ply"])
    plies, end = king_plies(clock), signed(search.progress[0]["known"]) + ply
    if plies_left(variant, clock, board_of(frame)) <= 0:
        return True
    again = times_seen(search.trail, end - min(plies, ply), end) > 0
    return again or (plies > ply and times_seen(search.trail, end - plies, end) > 1)


def in_tables(search: Search, frame: np.void) -> bool:
    return bit_count(signed(frame["mine"] | frame["theirs"])) <= search.endgames.pieces


def by_tables(variant: Variant, search: Search, frame: np.void) -> int:
    """The score of a position that is in them. It is certain only if the game ends before any counter runs out."""
    entry = look_up(search.endgames.entries, board_of(frame))
    in_time = entry - 1 <= plies_left(variant, signed(frame["clock"]), board_of(frame))
    score = (WIN if in_time else TABLE_WIN) - signed(frame["ply"]) - (entry - 1)
    return 0 if entry == DRAWN else score if is_win(variant, entry) else -score


def by_patterns(variant: Variant, shape: Shape, search: Search, frame: np.void) -> int:
    """It fades towards a half while only kings move, so that the side ahead makes progress."""
    fade = LOGIT - king_plies(signed(frame["clock"])) * (LOGIT / 2 / variant.king_plies)
    return int(min(max(fade * evaluate(shape, search.tables, board_of(frame)), -LARGEST_GUESS), LARGEST_GUESS))
