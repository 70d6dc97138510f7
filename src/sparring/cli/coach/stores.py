"""Opens the history and the library for a command."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sparring.study.library.library import Library
    from sparring.table.history import History


def opened_history() -> contextlib.closing[History]:
    from sparring.table.history import History

    return contextlib.closing(History())


@contextlib.contextmanager
def opened_library() -> Iterator[Library]:
    from sparring.study.library.library import Library

    with opened_history() as history, contextlib.closing(Library(history)) as library:
        yield library
