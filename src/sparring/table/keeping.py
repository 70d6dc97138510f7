"""Keeps a game from the terminal in the history."""

import contextlib
import logging
from collections.abc import Iterator, Sequence

from sparring.catalog.agents import HUMAN
from sparring.catalog.games import in_full
from sparring.core.errors import FileError
from sparring.core.language import tr
from sparring.core.position import Position
from sparring.table.history import History, Seat, Setting
from sparring.table.sitting import Event, Listener, Moved

OWNER = "teacher"  # Whoever runs Sparring.


@contextlib.contextmanager
def kept(start: Position, names: Sequence[str], seed: int) -> Iterator[Listener]:
    """A journal for a game that a person plays. It begins with the first move.

    If it fails, the game goes on. That is said at once, and again at the end, since the board may have hidden it.
    """
    journal: Listener | None = None
    stopped, warn = HUMAN not in names, logging.getLogger("sparring").warning
    with contextlib.ExitStack() as stack:

        def write(event: Event) -> None:
            nonlocal journal, stopped
            try:
                if not (journal or stopped) and isinstance(event, Moved):
                    history = stack.enter_context(contextlib.closing(History()))
                    text = None if start == start.game.start() else str(start)
                    setting = Setting(in_full(start.game), [Seat(name) for name in names], seed, text)
                    journal = history.journal(history.open(setting, OWNER))
                if journal:
                    journal(event)
            except FileError as error:
                warn("%s %s", tr("This game cannot be saved, but you can play on."), error)
                last = tr("The end of this game was not saved.") if journal else tr("This game was not saved.")
                stack.callback(warn, "%s", last)
                journal, stopped = None, True

        yield write
