"""The people at a real board, as a seat and a listener. Their moves come from a camera, or are typed."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from sparring.core.position import Move, Position
from sparring.devices.camera import Frame, Source
from sparring.devices.draughts_board.referee import Referee
from sparring.devices.line_reader import LineReader, command_in
from sparring.devices.vision.grid import Points
from sparring.table import commentary
from sparring.table.sitting import Began, Ended, Event, Leave, Left, Moved, Resign, Sitting, Undo, Undone
from sparring.table.status import describe, standing
from sparring.util.errors import SparringError
from sparring.util.language import tr

_PIPE_SECONDS = 0.3


class Camera(NamedTuple):
    """With `manual`, it looks only when it is told to."""

    source: Source
    corners: Points | None = None
    manual: bool = False


class RealBoard:
    def __init__(
        self, sitting: Sitting, people: list[int], camera: Camera | None, reader: LineReader, say: Callable[[str], None]
    ) -> None:
        self._sitting, self._people, self._camera, self._reader, self._say = sitting, people, camera, reader, say
        self._referee = Referee(sitting, people, say) if camera else None
        self._found: deque[Move] = deque()
        self._frame: Frame | None = None
        self._awaited: Move | None = None
        self.questions, self.out_of_pictures = 0, False

    def searching(self) -> bool:
        return self._referee is not None and self._referee.state == "searching"

    def choose(self, position: Position) -> Move:
        while not self._found:
            self._attend()
        return self._found.popleft()

    def on_event(self, event: Event) -> None:
        steps = self._sitting.steps
        if isinstance(event, Began):
            self._say(describe(event.position))
        elif isinstance(event, Moved):
            self._say(commentary.on_a_move(*steps[-1][:2], own=event.seat not in self._people))
        elif isinstance(event, Undone):
            self._found.clear()
            self._say(
                tr("The move is taken back. Put the pieces back as they were.")
                if event.plies
                else tr("There is nothing to undo.")
            )
        elif isinstance(event, Left):
            self._say(standing(self._sitting))
        elif isinstance(event, Ended):
            if event.result.final:
                self._say(standing(self._sitting))
            return
        agents_turn = event.position.turn >= 0 and event.position.turn not in self._people
        typed_in = isinstance(event, Moved) and event.seat in self._people
        while self._referee and agents_turn and not typed_in and not self._referee.in_sync:
            try:
                self._attend()
            except (Undo, Resign):
                self._say(tr("Make my move on the board first."))

    def _attend(self) -> None:
        """One picture, or one typed line."""
        camera, referee, reader = self._camera, self._referee, self._reader
        if not (camera and referee):
            if (line := reader.line(_PIPE_SECONDS)) is None and reader.ended:
                raise Leave
            self._obey(line)
            return
        asking = referee.question is not None and referee.question != self._awaited
        if asking:
            self._awaited, self.questions = referee.question, self.questions + 1
        if camera.source.live:
            line = reader.line(0)
        else:  # A recording does not run away while someone answers, or is yet to say "look now".
            while (
                line := reader.line(_PIPE_SECONDS * (asking or camera.manual))
                if reader.present or asking or camera.manual
                else None
            ) is None:
                if reader.ended or not (camera.manual or (asking and reader.present)):
                    break
        if line is not None:
            self._obey(line)
        elif camera.manual and reader.ended:
            raise Leave
        else:
            self._look(camera, referee, now=False)

    def _look(self, camera: Camera, referee: Referee, *, now: bool) -> None:
        if not (now and camera.source.live and self._frame):
            try:
                frame = next(camera.source.frames)
            except StopIteration:
                if (line := self._reader.line(0 if self._reader.present else _PIPE_SECONDS)) is None:
                    self.out_of_pictures = True
                    raise Leave from None
                self._obey(line or None)
                return
            if frame and self._frame is None and camera.corners is not None:
                referee.tracker.place(camera.corners / frame.scale)
            self._frame = frame or self._frame
            if frame is None or (camera.manual and not now):
                return
        assert self._frame
        self._found.extend(referee.look(self._frame.image, self._frame.seconds, settled=now or self._frame.settled))

    def _obey(self, line: str | None) -> None:
        """Text that is a legal move is played, even if it is also a command."""
        if line is None:
            return
        position, referee = self._sitting.position, self._referee
        word = command_in(line)
        try:
            if position.turn in self._people and (word in (None, "left", "right") or line in position.moves()):
                self._found.append(position.move(line))
            elif word in ("quit", "undo", "resign"):
                raise {"quit": Leave, "undo": Undo, "resign": Resign}[word]
            elif word in (None, "left", "right"):
                self._say(tr("Make my move on the board first."))
            elif referee and self._camera and word == "look":
                self._look(self._camera, referee, now=True)
            elif referee and word == "swap":
                referee.swap_sides()
            elif referee:
                self._found.extend(referee.answer(word == "yes"))
            elif word != "look":
                self._say(tr("That is for a camera. Type a move, or undo, resign or quit."))
        except SparringError as error:
            self._say(str(error))
