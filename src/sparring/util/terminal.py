"""Whether a stream leads to a person."""

import sys
from typing import IO, Any


def is_terminal(stream: IO[Any] | None) -> bool:
    """On Windows `isatty` holds for NUL and serial ports too, so there it must also have a console's mode."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True
