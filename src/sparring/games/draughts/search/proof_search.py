"""Proves that one side can force a win within so many plies, under all the draw rules, or that it cannot.

It is IDA* on an AND/OR tree. The tablebases ignore the draw rules, which can only put a win off or take it away, so
their distance is a lower bound. A frame's answer is a number of plies: one within its allowance is a win in at most
so many, and a larger one is a lower bound, up to `NEVER`.

A position that the game has had twice is a draw. One that repeats within the line is not looked for, since no
shortest win goes round in a circle, and so an answer does not depend on the path.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import combine, signed, unsigned
from sparring.core.rules import Moves
from sparring.games.draughts.draws import SHORT_ENDING, clock_after, plies_left
from sparring.games.draughts.moves import Board, after, can_move, legal_moves
from sparring.games.draughts.search.board import ROOM, board_of, key_of
from sparring.games.draughts.tablebase.index import DRAWN, Tablebase, is_win, look_up
from sparring.games.draughts.variants import Variant
from sparring.jit.intrinsics import bit_count
from sparring.search.pvs import tt
from sparring.search.pvs.stack import DONE

LONGEST = 300  # In plies.
NEVER = 1 << 14
_SPARE = (LONGEST + 1) * ROOM  # Where a list begins that belongs to no frame.
_NEW = -1  # In place of the count of moves tried.
_GO_ON = -1  # In place of an answer.

BOUNDS = np.dtype([("key", np.uint64), ("low", np.int32), ("high", np.int32)])
_FRAME = np.dtype([(name, np.int64) for name in (*Board._fields, "clock", "count", "tried", "best")])
_QUESTION = np.dtype([(name, np.int64) for name in ("attacker", "within", "salt", "repeated", "level", "answer")])


class ProofSearch(NamedTuple):
    question: NDArray[np.void]  # One record. `attacker` is the colour that is to win.
    frames: NDArray[np.void]
    moves: Moves  # ROOM for each frame.
    urgency: NDArray[np.int64]  # Of each listed move. The most urgent is tried first.
    repeated: NDArray[np.int64]  # The keys of the boards that the game has had twice.
    bounds: NDArray[np.void]  # A transposition table of what is known, whose length is a power of two.
    entries: tt.Entries  # The engine's transposition table, for its best moves.
    tablebase: Tablebase


def new_proof_search(bounds: NDArray[np.void], entries: tt.Entries, tablebase: Tablebase) -> ProofSearch:
    moves, urgency = np.zeros((2, _SPARE + ROOM), np.int64)
    records = np.zeros(1, _QUESTION), np.zeros(LONGEST + 1, _FRAME)
    return ProofSearch(*records, moves, urgency, np.zeros(LONGEST, np.int64), bounds, entries, tablebase)


def board_key(board: Board) -> int:
    return signed(combine(combine(2 * board.mine + board.colour, board.theirs), board.kings) >> unsigned(1))


def begin(search: ProofSearch, board: Board, clock: int, attacker: int, within: int) -> None:
    search.question[["attacker", "within", "level"]] = attacker, within, 0
    search.frames[0] = *board, clock, 0, _NEW, 0


def prove_on(variant: Variant, search: ProofSearch, nodes: int) -> int:
    """Go on for so many positions, or until the question has its answer. Returns how many were listed."""
    question, done = search.question[0], 0
    level, answer = signed(question["level"]), signed(question["answer"])
    while level != DONE and done < nodes:
        frame = search.frames[unsigned(level)]
        if frame["tried"] == _NEW:
            answer = _enter(variant, search, level)
            done += 1 if answer != _GO_ON else signed(frame["count"])
        else:
            answer = _hear(search, level, answer)
        if answer == _GO_ON:
            _descend(variant, search, level)
        level += 1 if answer == _GO_ON else -1
    question["level"], question["answer"] = level, answer
    return min(done, nodes)


def _key_of(search: ProofSearch, board: Board, clock: int) -> int:
    question = search.question[0]
    return combine(board_key(board) ^ signed(question["salt"]), 2 * clock + signed(question["attacker"]))


def _known(variant: Variant, search: ProofSearch, board: Board, clock: int) -> tuple[int, int]:
    """The fewest and the most plies that the attacker needs, as far as that is known without searching."""
    question = search.question[0]
    attacks, left = board.colour == question["attacker"], plies_left(variant, clock, board)
    if not can_move(variant, board):
        return (0, 0) if attacks == variant.giveaway else (NEVER, NEVER)
    for index in range(question["repeated"]):
        left = 0 if search.repeated[index] == board_key(board) else left
    if left <= 0:
        return NEVER, NEVER
    low = 1
    if bit_count(board.mine | board.theirs) <= search.tablebase.pieces:
        entry = look_up(variant, search.tablebase, board, search.moves[_SPARE:])
        if entry == DRAWN or is_win(variant, entry) != attacks:
            return NEVER, NEVER
        low = entry - 1
        may_be_cut_short = low > SHORT_ENDING and (variant.counts_endings or variant.counts_thirteen)
        if low <= left and not may_be_cut_short and not question["repeated"]:
            return low, low
    key = _key_of(search, board, clock)
    slot = search.bounds[key & unsigned(search.bounds.size - 1)]
    return (max(low, signed(slot["low"])), signed(slot["high"])) if slot["key"] == key else (low, NEVER)


def _enter(variant: Variant, search: ProofSearch, level: int) -> int:
    """The attacker first tries the engine's move and the shortest wins, and the defender the longest."""
    question, frame, first = search.question[0], search.frames[unsigned(level)], level * ROOM
    board, clock, allowance = board_of(frame), signed(frame["clock"]), signed(question["within"]) - level
    low, high = _known(variant, search, board, clock)
    if high <= allowance or low > allowance:
        return high if high <= allowance else low
    attacks = board.colour == question["attacker"]
    frame["count"], frame["tried"] = legal_moves(variant, board, search.moves[first:]), 0
    frame["best"] = NEVER if attacks else 0
    guided = attacks and bit_count(board.mine | board.theirs) > search.tablebase.pieces
    hint = tt.probe(search.entries, key_of(variant, board, clock), False) & tt.TAG if guided else 0
    for index in range(first, first + frame["count"]):
        move = signed(search.moves[index])
        reached = after(variant, board, move)
        low, high = _known(variant, search, reached, clock_after(variant, clock, board, move, reached))
        settles = 2 if high < allowance else 1 if move & tt.TAG == hint else 0
        search.urgency[index] = NEVER * settles - low if attacks else low
    return _GO_ON


def _descend(variant: Variant, search: ProofSearch, level: int) -> None:
    frame, below = search.frames[unsigned(level)], search.frames[unsigned(level + 1)]
    chosen = turn = level * ROOM + signed(frame["tried"])
    for index in range(turn + 1, level * ROOM + frame["count"]):
        chosen = index if search.urgency[index] > search.urgency[chosen] else chosen
    board, move = board_of(frame), signed(search.moves[chosen])
    search.moves[chosen], search.urgency[chosen] = search.moves[turn], search.urgency[turn]
    reached = after(variant, board, move)
    below["mine"], below["theirs"], below["kings"], below["colour"] = reached
    below["clock"], below["tried"] = clock_after(variant, signed(frame["clock"]), board, move, reached), _NEW
    frame["tried"] += 1


def _hear(search: ProofSearch, level: int, heard: int) -> int:
    question, frame = search.question[0], search.frames[unsigned(level)]
    attacks, plies = frame["colour"] == question["attacker"], min(heard + 1, NEVER)
    frame["best"] = best = min(signed(frame["best"]), plies) if attacks else max(signed(frame["best"]), plies)
    wins = best <= question["within"] - level
    if wins != attacks and frame["tried"] < frame["count"]:
        return _GO_ON
    key = _key_of(search, board_of(frame), signed(frame["clock"]))
    slot = search.bounds[key & unsigned(search.bounds.size - 1)]
    if slot["key"] != key:
        slot["key"], slot["low"], slot["high"] = key, 0, NEVER
    if wins:
        slot["high"] = best
    else:
        slot["low"] = best
    return best
