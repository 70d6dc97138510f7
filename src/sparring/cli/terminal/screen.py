"""Shows a sitting: redrawn in place on a terminal, and as plain lines anywhere else."""

import contextlib
import sys
import time
from collections.abc import Iterator, Sequence

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from sparring.catalog.agents import HUMAN
from sparring.cli import output
from sparring.cli.terminal.board import draw
from sparring.cli.terminal.keys import Keyboard, open_keyboard
from sparring.games.registry import profile_of
from sparring.table.sitting import STAND_IN, Ended, Event, Sitting, Step, Undone
from sparring.table.status import on_passing, seat_name, standing
from sparring.util.language import tr, trn
from sparring.util.terminal import is_terminal

_FRAME_SECONDS = 1 / 30
_MOVES_SHOWN = 4
_TEXT_LINES, _STATUS_LINES = 8, 3


class Screen:
    """A listener that draws the board. Seats add a note, a prompt and a cursor to it."""

    def __init__(
        self, sitting: Sitting, console: Console, live: Live | None, keyboard: Keyboard | None, names: Sequence[str]
    ) -> None:
        self.game, self.keyboard = sitting.start.game, keyboard
        self.animated = live is not None
        self.footer: list[str] = []
        self.cursor: int | None = None
        self._sitting, self._console, self._live, self._names = sitting, console, live, names
        self._news = ""
        self._attended = HUMAN in names
        self._drawn = 0.0

    def on_event(self, event: Event) -> None:
        if isinstance(event, Undone):
            self._news = (
                trn("Took back {count} move.", "Took back {count} moves.", event.plies)
                if event.plies
                else tr("There is nothing to undo.")
            )
        if isinstance(event, Ended):
            self.footer, self.cursor = [], None
            self.show()
            if self._live:
                self._live.stop()
            if event.forfeit:
                output.say(event.forfeit)
            if not event.result.final:
                text = event.position._shown(history=True)
                output.say(tr('To go on from here, add --position "{position}"', position=text))
        elif self.animated and (self._attended or time.monotonic() - self._drawn > _FRAME_SECONDS):
            self.show()

    @property
    def turned(self) -> bool:
        """Whether all the people sit at the top of the board."""
        people = [seat for seat, name in enumerate(self._names) if name == HUMAN]
        return bool(people) and all(map(profile_of(self.game).sits_opposite, people))

    def take_news(self) -> str:
        """What the person to move has not been told yet."""
        news, self._news = self._news, ""
        return news or on_passing(self._sitting, self._agents)

    @property
    def _agents(self) -> list[str]:
        """The name of the agent in each seat. People have none here."""
        return ["" if name == HUMAN else name for name in self._names]

    def show(self) -> None:
        """Draw the latest position."""
        sitting, console = self._sitting, self._console
        position, steps = sitting.position, sitting.steps[-_MOVES_SHOWN:]
        names = [STAND_IN if seat in sitting.result.gone else name for seat, name in enumerate(self._names)]
        seats = ", ".join(f"{seat_name(position.game, seat)}: {name}" for seat, name in enumerate(names))
        before = steps[-1].position if steps else None
        board = draw(
            position,
            console,
            spare=_TEXT_LINES,
            cursor=self.cursor,
            before=before,
            turned=self.turned,
            count=sitting.count,
        )
        title = Text(f"{position.game}  ({seats})\n", "bold")
        recent = Text(", ".join(map(_told, steps)), "dim")
        status = [Text(standing(sitting, self._agents), "bold"), *map(Text, self.footer)]
        view = Group(title, board, recent, *status)
        if self._live and len(console.render_lines(view)) > console.height:
            view = self._squeezed(board, status)
        if self._live:
            self._live.update(view, refresh=True)
        else:
            console.print(view, soft_wrap=True)
        self._drawn = time.monotonic()

    def _squeezed(self, board: Text, status: list[Text]) -> Group:
        """For a low window: no title, and if need be fewer rows of the board. The status and the prompt stay."""
        status = [line for line in status if line]
        if len(status) > _STATUS_LINES:  # A note takes the place of the help.
            del status[-2]
        rows, room = list(board.split()), self._console.height - len(self._console.render_lines(Group(*status)))
        if len(rows) > room:
            rows = [*rows[: max(room - 1, 0)], Text(tr("Enlarge the window to see the whole board."), "dim")]
        return Group(*rows, *status)


def _told(step: Step) -> str:
    game = step.position.game
    return f"{seat_name(game, step.position.turn)} {game._shown(step.move)}" + (step.note and f" ({step.note})")


@contextlib.contextmanager
def open_screen(sitting: Sitting, names: Sequence[str]) -> Iterator[Screen]:
    """A screen for a sitting with these seats. It takes single keys only if both ends are a terminal."""
    console = output.console()
    with contextlib.ExitStack() as stack:
        live = keyboard = None
        if console.is_terminal and not console.is_dumb_terminal:
            live = stack.enter_context(Live(console=console, auto_refresh=False))
        if console.is_terminal and is_terminal(sys.stdin):
            keyboard = stack.enter_context(open_keyboard())
        yield Screen(sitting, console, live, keyboard, names)
