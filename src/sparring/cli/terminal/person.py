"""The seat of whoever is at the keyboard."""

import sys

from sparring.cli.terminal import keys
from sparring.cli.terminal.screen import Screen
from sparring.core.agent import Entrant, ask
from sparring.core.errors import SparringError
from sparring.core.position import Move, Position
from sparring.table.sitting import Leave

_HINT, _QUIT = ("?", "h", "hint"), ("q", "quit", "exit")
_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Person:
    """Takes a move from single keys on a terminal, or a line at a time from anywhere else."""

    def __init__(self, screen: Screen, adviser: Entrant) -> None:
        self._screen, self._adviser = screen, adviser
        self._cursor = 0

    def choose(self, position: Position) -> Move:
        note = ""
        while True:
            keyboard = self._screen.keyboard
            typed = self._from_keys(keyboard, position, note) if keyboard else self._from_line(position, note)
            self._screen.footer, self._screen.cursor = [], None
            if typed.lower() in _QUIT:
                raise Leave
            try:
                if typed.lower() not in _HINT:
                    return position.move(typed)
                note = f"Hint: {ask(self._adviser, position)}"
            except SparringError as error:
                note = str(error)

    def _from_line(self, position: Position, note: str) -> str:
        self._screen.footer = [note or f"Type a move such as {position.moves()[0]}, or hint, or quit."]
        self._screen.show()
        while line := sys.stdin.readline() if sys.stdin else "":
            if typed := line.replace("\ufeff", "").strip():
                return typed
        raise Leave

    def _from_keys(self, keyboard: keys.Keyboard, position: Position, note: str) -> str:
        """Arrows make the game's own moves where it has such, and otherwise steer a cursor over the board."""
        rules, screen = position.game._rules, self._screen
        direct = any(str(move) in rules.shortcuts.values() for move in position.moves())
        board = None if direct else rules.geometry
        how = (
            "Arrow keys slide" if direct else "Arrows and Enter pick a cell, or type a move" if board else "Type a move"
        )
        typed = ""
        while True:
            screen.cursor = self._cursor if board else None
            screen.footer = [note, f"{how}. ? gives a hint, q quits.", f"> {typed}"]
            screen.show()
            key = keyboard.next(None) or ""
            if key == keys.END:
                raise Leave
            if direct and key in rules.shortcuts:
                return rules.shortcuts[key]
            if key == "?" or (key.lower() == "q" and (direct or not typed)) or (key == "h" and direct and not typed):
                return key
            if key == keys.ENTER and (typed.strip() or board):
                return typed.strip() or (board.name(self._cursor) if board else "")
            if board and key in _STEPS:
                row, col = divmod(self._cursor, board.cols)
                self._cursor = (row + _STEPS[key][0]) % board.rows * board.cols + (col + _STEPS[key][1]) % board.cols
            elif key in (keys.BACKSPACE, keys.ESCAPE):
                typed = typed[:-1] if key == keys.BACKSPACE else ""
            elif len(key) == 1 and key.isprintable():
                typed += key
