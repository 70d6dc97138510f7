"""Which move to try next: the hash table's, and then those that have lately been best in like circumstances."""

import numpy as np

from sparring.core.randomness import signed, unsigned
from sparring.core.vectors import bit_count
from sparring.games.draughts.moves import origin_of, removed_by, target_of
from sparring.games.draughts.squares import WAYS
from sparring.search.draughts.memory import HINT
from sparring.search.draughts.stack import KINDS_OF_MOVE, ROOM, SURROUNDINGS, Search

_CENTRE = 10  # The board is shifted so that the move's target is this bit.
_NEIGHBOURS = sum(1 << _CENTRE + way for way in WAYS)
_BEYOND = sum(1 << _CENTRE + 2 * way for way in WAYS)
_SCRAMBLE = 0x3C6EF372F
_RECORD_BITS, _MOST_CREDIT = 13, 2000
_VICTIM = 4 << _RECORD_BITS  # More than any records add up to.


def pick(search: Search, level: int) -> tuple[int, int]:
    """The most promising of a frame's untried moves, and its promise. They are rated only if the hint is not enough."""
    frame, moves, promise = search.frames[unsigned(level)], search.moves, search.promise
    first, end = unsigned(level * ROOM + frame["tried"]), unsigned(level * ROOM + frame["count"])
    best = first
    if frame["tried"] == 0 and frame["hint"]:
        for index in range(first, end):
            best = index if moves[index] & HINT == frame["hint"] else best
    elif frame["count"] > 1:
        if frame["tried"] == (frame["hint"] != 0):
            for index in range(first, end):
                promise[index] = _promise_of(search, frame, signed(moves[index]))
        for index in range(first, end):
            best = index if promise[index] > promise[best] else best
    moves[first], moves[best] = moves[best], moves[first]
    promise[first], promise[best] = promise[best], promise[first]
    frame["tried"] += 1
    return signed(moves[first]), signed(promise[first])


def learn_from(search: Search, level: int) -> None:
    """Credit a frame's best move, and debit the others tried. A large record grows less, so none can overflow."""
    frame = search.frames[unsigned(level)]
    amount = min(24 * frame["depth"] * (frame["depth"] + 4), _MOST_CREDIT)
    for index in range(level * ROOM, level * ROOM + frame["tried"]):
        move = signed(search.moves[unsigned(index)])
        for slot in _slots(frame, move):
            record = signed(search.history[slot])
            change = amount if move == frame["best_move"] else -amount
            search.history[slot] = record + change - (record * amount >> _RECORD_BITS)


def _promise_of(search: Search, frame: np.void, move: int) -> int:
    victims = removed_by(move) & signed(frame["theirs"])
    promise = _VICTIM * (bit_count(victims) + bit_count(victims & signed(frame["kings"])))
    for slot in _slots(frame, move):
        promise += signed(search.history[slot])
    return promise


def _kind(move: int) -> int:
    """Each step has a kind of its own. Longer moves share with them."""
    return 7 * origin_of(move) + target_of(move)


def _slots(frame: np.void, move: int) -> tuple[int, int, int]:
    """A move's records: for its colour, as a reply to the move before, and with these pieces around its target."""
    theirs = signed(frame["theirs"]) << _CENTRE >> target_of(move)
    pieces = signed(frame["mine"] | frame["theirs"]) << _CENTRE >> target_of(move)
    around = ((theirs & _NEIGHBOURS) << 2 ^ pieces & (_NEIGHBOURS | _BEYOND)) * _SCRAMBLE >> 30 & SURROUNDINGS - 1
    colour, reply, local = signed(frame["colour"]), 2 + _kind(signed(frame["before"])), 2 + KINDS_OF_MOVE + around
    return _slot(colour, move), _slot(reply, move), _slot(local, move)


def _slot(context: int, move: int) -> int:
    return unsigned(context * KINDS_OF_MOVE + _kind(move))
