"""What is typed at a real table."""

import queue
import threading
from typing import TextIO

from sparring.util.terminal import is_terminal
from sparring.util.text_input import tidy

_WORDS = {
    "yes": ("y", "yes", "ok", "да", "д"),
    "no": ("n", "no", "нет", "н"),
    "undo": ("<", "u", "undo", "back", "назад"),
    "swap": ("swap", "поменять"),
    "resign": ("resign", "сдаюсь"),
    "quit": ("q", "quit", "exit", "выход"),
    "look": ("", "look", "смотри"),
    "left": ("left", "влево"),
    "right": ("right", "вправо"),
}


def command_in(line: str) -> str | None:
    return next((word for word, forms in _WORDS.items() if line.lower() in forms), None)


class LineReader:
    """Lines of input, as they come. At its end there is None.

    If it is `shared`, a device gives lines too, so it never ends. Input that had lines then ends with quit.
    """

    def __init__(self, stream: TextIO | None, *, shared: bool = False) -> None:
        self.present = is_terminal(stream)
        self.ended = False
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(stream, shared), daemon=True).start()

    def _read(self, stream: TextIO | None, shared: bool) -> None:
        used = self.present
        try:
            # Unbuffered, since a thread that waits in a buffer's lock would crash the interpreter's exit.
            raw = getattr(getattr(stream, "buffer", None), "raw", None)
            for line in (data.decode(stream.encoding, "replace") for data in raw) if raw and stream else stream or ():
                self.put(tidy(line))
                used = True
        except (OSError, ValueError):
            pass
        finally:
            if used or not shared:
                self._lines.put("quit" if shared else None)

    def put(self, line: str) -> None:
        self._lines.put(line)

    def line(self, seconds: float) -> str | None:
        try:
            found = None if self.ended else self._lines.get(timeout=seconds)
        except queue.Empty:
            return None
        self.ended = found is None
        return found
