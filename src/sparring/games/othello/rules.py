"""Othello, and for three or four players Rolit. Each colour's discs are the bits of one number, one bit a cell."""

import re

import numpy as np

from sparring.core.geometry import Geometry
from sparring.core.random import signed
from sparring.core.rules import OVER, Moves, State
from sparring.games.board import EMPTY, MAX_PLAYERS, BoardGame, check_players, discs, share
from sparring.jit.intrinsics import bit_count, lowest_bit
from sparring.util.errors import PositionError
from sparring.util.language import mark, tr
from sparring.util.text_input import latin

Cells = np.uint64

PASS = 64
# After each colour's discs, a state holds the seat to move, the cells open to it, and whether the game is over.
TURN, OPEN, ENDED = range(MAX_PLAYERS, MAX_PLAYERS + 3)
D4, E4, D5, E5 = 27, 28, 35, 36
NONE, ONE, ALL = Cells(0), Cells(1), ~Cells(0)
NOT_A, NOT_H = Cells(0xFEFEFEFEFEFEFEFE), Cells(0x7F7F7F7F7F7F7F7F)
CORNERS = Cells(0x8100000000000081)
# How far each direction shifts a cell's bit, and where it may land without wrapping round the board.
DIRECTIONS = ((1, NOT_A), (-1, NOT_H), (8, ALL), (-8, ALL), (9, NOT_A), (-9, NOT_H), (7, NOT_H), (-7, NOT_A))

_PACKED = re.compile(r"(?:[a-h][1-8]|pass|pa|ps|--)+")
_BETWEEN_MOVES = re.compile(r" \(?\d\d? ?[-:] ?\d\d?\)?$|[ ,]+|(?<!\S)\d+\.+|(?<=\d)-(?=\w)")  # Or a final score.
_BARE_BOARD = re.compile(r"([-xo*._]{64})([xo*bw]?)(?:;.*)?")  # A problem's solution may follow the semicolon.
_AS_OURS = str.maketrans("x*o-_", "bbw..")


def shifted(cells: Cells, step: int, landing: Cells) -> Cells:
    return (cells << Cells(step) if step > 0 else cells >> Cells(-step)) & landing


def run_from(cells: Cells, others: Cells, step: int, landing: Cells) -> Cells:
    """The unbroken runs of other colours that start next to these cells."""
    run = shifted(cells, step, landing) & others
    for _ in range(5):
        run |= shifted(run, step, landing) & others
    return run


def capturing_cells(mine: Cells, taken: Cells) -> Cells:
    cells = NONE
    for step, landing in DIRECTIONS:
        cells |= shifted(run_from(mine, taken & ~mine, step, landing), step, landing)
    return cells & ~taken


def around(cells: Cells) -> Cells:
    beside = cells | shifted(cells, 1, NOT_A) | shifted(cells, -1, NOT_H)
    return beside | shifted(beside, 8, ALL) | shifted(beside, -8, ALL)


def count(cells: Cells) -> int:
    return bit_count(signed(cells))


def all_discs(state: State) -> Cells:
    return Cells(state[0] | state[1] | state[2] | state[3])


class Othello(BoardGame):
    """Trap discs between yours to turn them, and end with the most."""

    players: int = 2

    max_moves, max_plies, actions = 60, 120, PASS + 1
    _sudden, _ends_are_leaves = False, True

    def __post_init__(self) -> None:
        check_players(self.name, self.players)

    def start(self) -> State:
        centre = {D5: 1, E4: 1, D4: 2, E5: 2} if self.players == 2 else {D5: 1, E5: 2, E4: 3, D4: 4}
        return self.set_up([centre.get(cell, EMPTY) for cell in range(self.area)], 0, {})

    def next_seat(self, state: State) -> int:
        return signed(state[TURN])

    def turn(self, state: State) -> int:
        return OVER if state[ENDED] else self.next_seat(state)

    def moves(self, state: State, out: Moves) -> int:
        out[0], cells = PASS, signed(state[OPEN])
        total = bit_count(cells)
        for index in range(total):
            out[index] = lowest_bit(cells)
            cells &= cells - 1
        return max(total, 1)

    def play(self, state: State, move: int) -> None:
        seat = self.next_seat(state)
        if move != PASS:
            gained = placed = ONE << Cells(move)
            mine, others = state[seat], all_discs(state) & ~state[seat]
            for step, landing in DIRECTIONS:
                run = run_from(placed, others, step, landing)
                gained |= run if shifted(run, step, landing) & mine else NONE
            for colour in range(self.kinds):
                state[colour] &= ~gained
            state[seat] |= gained
        self.hand_to(state, (seat + 1) % self.players)

    def hand_to(self, state: State, seat: int) -> None:
        """A seat must capture if it can. Otherwise it passes in Othello, and in Rolit places beside any disc."""
        taken = all_discs(state)
        state[TURN], state[OPEN] = seat, capturing_cells(state[seat], taken)
        if not state[OPEN] and self.players == 2:
            state[ENDED] = not capturing_cells(state[1 - seat], taken)
        elif not state[OPEN]:
            state[OPEN], state[ENDED] = around(taken) & ~taken, taken == ALL

    def score(self, state: State, seat: int) -> float:
        most = winners = 0
        for one in range(self.players):
            if count(state[one]) > most:
                most, winners = count(state[one]), 0
            winners |= (count(state[one]) == most) << one
        return share(winners, seat) if state[ENDED] else 0.0

    def final_margin(self, state: State, seat: int) -> float:
        """The lead in discs. The empty cells go to the winner, as in tournaments."""
        lead, empty = count(state[seat]) - count(state[1 - seat]), self.area - count(all_discs(state))
        return float(lead + empty if lead > 0 else lead - empty if lead < 0 else 0)

    def estimate(self, state: State, seat: int) -> float:
        total = 0.0
        for one in range(self.players):
            total += self.promise(state, one)
        return self.promise(state, seat) / total

    def promise(self, state: State, seat: int) -> float:
        """Corners and a choice of moves are good, cells beside empty corners are bad, and discs count late on."""
        mine, taken = state[seat], all_discs(state)
        worth = 12.0 * count(mine & CORNERS) - 4.0 * count(mine & around(CORNERS & ~taken))
        worth += 1.5 * count(capturing_cells(mine, taken)) - 0.5 * count(mine & around(~taken))
        return (1 + (worth + count(mine) * max(count(taken) - 44, 0) / 16) / 100) ** 4

    def stone(self, state: State, cell: int) -> int:
        stone = EMPTY
        for colour in range(self.kinds):
            stone += (1 + colour) * signed(state[colour] >> Cells(cell) & ONE)
        return stone

    @property
    def colours(self) -> tuple[str, ...]:
        if self.players == 2:
            return mark("Black"), mark("White")
        return mark("Red"), mark("Yellow"), mark("Green"), mark("Blue")

    @property
    def geometry(self) -> Geometry:
        return Geometry(8, 8, discs(self.colours, "#2e8b57" if self.players == 2 else "#3a3a44"), a1="top")

    def remark(self, state: State) -> str:
        held = ", ".join(f"{tr(self.colours[seat])} {count(state[seat])}" for seat in range(self.players))
        return tr("{discs}.", discs=held)

    @property
    def _unwritten_move(self) -> str:
        return "pass"

    def _split_moves(self, text: str) -> list[str]:
        """A transcript packs its moves without spaces: f5d6c3."""
        words = [word for word in _BETWEEN_MOVES.split(text) if word]
        packed = [
            re.findall(r"[a-h]\d|pass|..", latin(one)) if _PACKED.fullmatch(latin(one)) else [one] for one in words
        ]
        return ["pass" if move in ("pa", "ps", "--") else move for moves in packed for move in moves]

    def read_position(self, text: str) -> State:
        """Other programs write 64 of X, O and -, and then the side to move."""
        bare = re.fullmatch(_BARE_BOARD, re.sub(r"[ /:]", "", latin(text))) if self.players == 2 else None
        return super().read_position(":".join(filter(None, bare.groups())).translate(_AS_OURS) if bare else text)

    def why_illegal(self, state: State, text: str) -> str | None:
        if text == "pass":
            return tr("there is a move to make")
        cell = self.geometry.cell(text)
        if cell is None or self.stone(state, cell):
            return super().why_illegal(state, text)
        if self.players > 2 and not capturing_cells(state[self.next_seat(state)], all_discs(state)):
            return tr("{cell} is not next to a disc", cell=text)
        if self.players > 2:
            return tr("{cell} turns no discs, and a capture is compulsory", cell=text)
        return tr("{cell} turns no discs", cell=text)

    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        if EMPTY in (stones[cell] for cell in (D4, E4, D5, E5)):
            raise PositionError(tr("The four centre cells are never empty. Put discs on d4, e4, d5 and e5."))
        state = np.zeros(ENDED + 1, np.uint64)
        for colour in range(self.kinds):
            state[colour] = sum(1 << cell for cell, stone in enumerate(stones) if stone == 1 + colour)
        joined = ONE << Cells(D4)
        for _ in range(self.area):
            joined = around(joined) & all_discs(state)
        if apart := signed(all_discs(state) & ~joined):
            raise PositionError(
                tr("The disc on {cell} is cut off from the rest. Move it.", cell=self.geometry.name(lowest_bit(apart)))
            )
        self.hand_to(state, (count(joined) - 4) % self.players if seat is None else seat)
        return state
