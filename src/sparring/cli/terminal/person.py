"""The seat of whoever is at the keyboard."""

import re
import sys
from collections.abc import Callable, Mapping

from sparring.cli.terminal import keys
from sparring.cli.terminal.counting import dead_stones, toggle
from sparring.cli.terminal.screen import Screen
from sparring.core.agent import Entrant, ask
from sparring.core.geometry import Geometry
from sparring.core.position import Move, Position
from sparring.table.counting import PASS, Counting
from sparring.table.sitting import Leave, Resign, Undo
from sparring.util.errors import SparringError
from sparring.util.language import tr

_RUSSIAN_H, _RUSSIAN_U, _RUSSIAN_Q = "\u0440", "\u0433", "\u0439"  # What those keys type in a Russian layout.
HINT_WORDS = ("?", "h", "hint", "help", _RUSSIAN_H, "подсказка", "помощь")
_UNDO = ("<", "u", "undo", "back", _RUSSIAN_U, "назад", "отмена", "отменить")
_RESIGN = ("resign", "сдаюсь", "сдаться")
_ACCEPT = ("ok", "yes", "y", "accept", "done", "\u043e\u043a", "да")
QUIT_KEYS = ("q", _RUSSIAN_Q)
QUIT_WORDS = (*QUIT_KEYS, "quit", "exit", "выход", "выйти")
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Person:
    """Takes a move from single keys on a terminal, or a line at a time from anywhere else."""

    def __init__(self, screen: Screen, adviser: Callable[[], Entrant]) -> None:
        self._screen, self._adviser = screen, adviser
        self._cursor: int | None = None

    def choose(self, position: Position) -> Move:
        """Text that is a legal move is played, even if it is also a command."""
        note = self._screen.take_news()
        while True:
            typed = self._ask_move(position, note)
            self._screen.footer, self._screen.cursor = [], None
            try:
                return position.move(typed)
            except SparringError as error:
                note = str(error)
            if typed.lower() in QUIT_WORDS:
                raise Leave
            if typed.lower() in _UNDO:
                raise Undo
            if typed.lower() in _RESIGN:
                raise Resign
            if typed.lower() in HINT_WORDS:
                note = self._hint(position)

    def _review_count(self, position: Position, counting: Counting) -> None:
        """Returns when the count is accepted. Leaving accepts it too."""
        game, note = position.game, self._screen.take_news()
        how = tr("Type ok to accept, a stone's cell to mark it dead or alive, or undo to play on.")
        while True:
            note = f"{note} {dead_stones(game, counting.count)}".strip()
            if keyboard := self._screen.keyboard:
                typed = self._from_keys(keyboard, [note, how], game.rules.geometry, {"<": "<"}, [])
            else:
                typed = self._from_line([note, how])
            self._screen.footer, self._screen.cursor = [], None
            if typed.lower() in (*_ACCEPT, *QUIT_WORDS):
                return
            if typed.lower() in _UNDO:
                raise Undo
            try:
                toggle(game, counting, typed)
                note = ""
            except SparringError as error:
                note = str(error)

    def _hint(self, position: Position) -> str:
        try:
            return tr("Hint: {move}", move=position.game._shown(ask(self._adviser(), position)))
        except SparringError as error:
            return str(error)

    def _ask_move(self, position: Position, note: str) -> str:
        """Arrows make the game's own moves where it has such, and otherwise steer a cursor over the board."""
        rules, moves = position.game.rules, [str(move).lower() for move in position.moves()]
        example = position.game._shown(position.moves()[0])
        if (keyboard := self._screen.keyboard) is None:
            return self._from_line(
                [note or tr("Type a move such as {move}, or hint, undo, resign or quit.", move=example)]
            )
        direct = any(move in rules.shortcuts.values() for move in moves)
        board = None if direct else _pointable(rules.geometry, moves)
        if direct:
            how = tr("Arrow keys slide.")
        elif moves == [PASS]:
            how = tr("Press Enter to pass.")
        elif board:
            how = tr("Type a move such as {move}, or pick with arrows and Enter.", move=example)
        else:
            how = tr("Type a move such as {move}.", move=example)
        commands = ["?", "<", *(("h", _RUSSIAN_H) if direct else ())]
        if not any(move.startswith("q") for move in moves):
            commands += QUIT_KEYS
        at_once = {key: key for key in commands} | (rules.shortcuts if direct else {})
        return self._from_keys(keyboard, [note, f"{how} {tr('? hint, < undo, q quit.')}"], board, at_once, moves)

    def _from_line(self, footer: list[str]) -> str:
        self._screen.footer = footer
        self._screen.show()
        while line := sys.stdin.readline() if sys.stdin else "":
            if typed := line.replace("\ufeff", "").strip():
                return typed
        raise Leave

    def _from_keys(
        self,
        keyboard: keys.Keyboard,
        footer: list[str],
        board: Geometry | None,
        at_once: Mapping[str, str],
        moves: list[str],
    ) -> str:
        """`at_once` has what single keys stand for, and the cursor picks the cells of `moves` on the `board`."""
        screen, shown = self._screen, self._screen.game._shown
        if board and self._cursor is None:
            middle = (board.rows - 1) // 2 * board.cols + (board.cols - 1) // 2
            self._cursor = min(board._cells(), key=lambda cell: abs(cell - middle))
        typed, pointed = "", False
        while True:
            screen.cursor = self._cursor if board else None
            screen.footer = [*footer, f"> {shown(typed) if pointed else typed}"]
            screen.show()
            key = keyboard.next(None) or ""
            if key == keys.END:
                raise Leave
            if key.lower() in at_once and (key == "?" or len(key) > 1 or not typed):
                return at_once[key.lower()]
            if key == keys.ENTER and board and (pointed or not typed.strip()):
                typed, pointed = f"{typed} {board.name(self._cursor or 0)}".strip(), True
                if not _goes_on(typed, moves):
                    return shown(typed)
            elif key == keys.ENTER and (typed.strip() or len(moves) == 1):
                return typed.strip() or moves[0]
            elif board and key in _STEPS:
                self._cursor = _moved(
                    board, self._cursor or 0, *(-far if screen.turned else far for far in _STEPS[key])
                )
            elif key in (keys.BACKSPACE, keys.ESCAPE):
                typed, pointed = typed[:-1] if key == keys.BACKSPACE and not pointed else "", False
            elif len(key) == 1 and key.isprintable():
                typed, pointed = (shown(typed) if pointed else typed) + key, False


def _cells_in(text: str) -> list[str]:
    return re.findall(r"[a-z]\d+|^\d+$", text)


def _pointable(board: Geometry | None, moves: list[str]) -> Geometry | None:
    """The board, if the moves are written with its cells."""
    names = {name for move in moves for name in _cells_in(move)}
    return board if board and any(board.cell(name) is not None for name in names) else None


def _goes_on(typed: str, moves: list[str]) -> bool:
    """Whether the cells picked so far are only the start of a move."""
    picked = _cells_in(typed)
    routes = [_cells_in(move) for move in moves]
    return picked not in routes and any(route[: len(picked)] == picked for route in routes)


def _moved(board: Geometry, cell: int, down: int, right: int) -> int:
    """The next cell that way, round the edge and past any holes. Points run on from row to row, to reach them all."""
    if board.lines and right:
        points = board._cells()
        return points[(points.index(cell) + right) % len(points)]
    row, col = divmod(cell, board.cols)
    ahead = (
        (row + far * down) % board.rows * board.cols + (col + far * right) % board.cols
        for far in range(1, 1 + max(board[:2]))
    )
    return next((one for one in ahead if one not in board.holes), cell)
