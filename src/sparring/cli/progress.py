"""A progress bar on a terminal, and an occasional line in a log."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from sparring.cli import output

Show = Callable[[float, str, str], None]


@contextlib.contextmanager
def progress_bar(log_seconds: float = 10.0) -> Iterator[Show]:
    """Gives a function that takes the share done, a short status and a second line of detail."""
    console = output.console(stderr=True)
    if not console.is_terminal or console.is_dumb_terminal:
        yield _logger(log_seconds)
        return
    from rich.console import Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    with Live(console=console, transient=True, refresh_per_second=4, redirect_stdout=sys.stdout.isatty()) as live:

        def show(done: float, status: str, detail: str) -> None:
            line = Table.grid(padding=(0, 1))
            line.add_row(ProgressBar(1.0, done, width=20), f"{done:4.0%}", status)
            live.update(Group(line, detail))

        yield show


def _logger(seconds: float) -> Show:
    due = time.monotonic() + seconds

    def show(done: float, status: str, detail: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            output.note(f"{done:4.0%}  {status}  {detail}")

    return show
