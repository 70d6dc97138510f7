"""Whether a stream leads to a person, and the mode of a Windows console."""

import sys
from typing import IO, Any

if sys.platform == "win32":
    import ctypes
    import msvcrt

    _VIRTUAL_TERMINAL_PROCESSING = 4

    def _handle(stream: IO[Any]) -> ctypes.c_void_p:
        return ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))

    def _console_mode(stream: IO[Any]) -> int | None:
        mode = ctypes.c_ulong()
        found = stream.isatty() and ctypes.windll.kernel32.GetConsoleMode(_handle(stream), ctypes.byref(mode))
        return mode.value if found else None

    def is_terminal(stream: IO[Any] | None) -> bool:
        """`isatty` holds for NUL and serial ports too."""
        return stream is not None and _console_mode(stream) is not None

    def enable_escape_codes(stream: IO[Any]) -> None:
        """A console starts without them and with 16 colours, in which black pieces have the colour of their squares."""
        if (mode := _console_mode(stream)) is not None:
            ctypes.windll.kernel32.SetConsoleMode(_handle(stream), mode | _VIRTUAL_TERMINAL_PROCESSING)

else:

    def is_terminal(stream: IO[Any] | None) -> bool:
        return stream is not None and stream.isatty()
