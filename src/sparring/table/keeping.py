"""Keeps a game from the terminal in the history."""

import contextlib
import logging
from collections.abc import Iterator, Sequence

from sparring.catalog.agents import HUMAN
from sparring.catalog.games import in_full
from sparring.core.errors import FileError
from sparring.core.position import Position
from sparring.table.history import History, Seat, Setting
from sparring.table.sitting import Event, Listener, Moved

OWNER = "teacher"  # Whoever runs Sparring.


@contextlib.contextmanager
def kept(start: Position, names: Sequence[str], seed: int) -> Iterator[Listener]:
    """A journal for a game that a person plays. It begins with the first move. If it fails, the game goes on."""
    journal: Listener | None = None
    failed = HUMAN not in names
    with contextlib.ExitStack() as stack:

        def write(event: Event) -> None:
            nonlocal journal, failed
            try:
                if not (journal or failed) and isinstance(event, Moved):
                    history = stack.enter_context(contextlib.closing(History()))
                    text = None if start == start.game.start() else str(start)
                    setting = Setting(in_full(start.game), [Seat(name) for name in names], seed, text)
                    journal = history.journal(history.open(setting, OWNER))
                if journal:
                    journal(event)
            except FileError as error:
                journal, failed = None, True
                logging.getLogger("sparring").warning("%s", error)

        yield write
