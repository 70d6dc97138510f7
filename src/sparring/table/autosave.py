"""Keeps a game from the terminal in the history."""

import contextlib
import logging
from collections.abc import Iterator, Sequence

from sparring.catalog.agents import HUMAN
from sparring.core.position import Position
from sparring.table.history import History, Seat, Setup
from sparring.table.sitting import Event, Listener, Moved
from sparring.util.errors import FileError
from sparring.util.language import tr

OWNER = "teacher"  # Whoever runs Sparring.


@contextlib.contextmanager
def autosaving(start: Position, names: Sequence[str], seed: int) -> Iterator[Listener]:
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
                    journal = history.journal(history.open(Setup.of(start, [*map(Seat, names)], seed), OWNER))
                if journal:
                    journal(event)
            except FileError as error:
                warn("%s %s", tr("This game cannot be saved, but you can play on."), error)
                last = tr("The end of this game was not saved.") if journal else tr("This game was not saved.")
                stack.callback(warn, "%s", last)
                journal, stopped = None, True

        yield write
