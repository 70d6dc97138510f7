"""`sparring table`."""

from __future__ import annotations

import contextlib
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.core import language
from sparring.core.errors import SettingError, unknown
from sparring.core.language import tr

if TYPE_CHECKING:
    from collections.abc import Callable

    from sparring.core.position import Game
    from sparring.devices.real_board import Camera
    from sparring.table.sitting import Event
    from sparring.table.visit import Visit

_SILENT = ("off", "none", "no")


def table(
    game: options.GameName,
    agents: options.Seats = None,
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE", help="A camera's number, a stream's address, a video file or a folder of pictures."
        ),
    ] = None,
    corners: options.Corners = None,
    manual: Annotated[bool, typer.Option("--manual", help="Look only when Enter is pressed.")] = False,
    voice: Annotated[
        str | None, typer.Option(metavar="en|ru|off", help="By default the language of the messages.")
    ] = None,
    text: options.PositionText = None,
    record: options.RecordFile = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the last unfinished game of this kind.")] = False,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Play on a real board, by camera and voice."""
    from sparring.catalog.lineup import fill_seats
    from sparring.table import visit as visits

    silent = voice is not None and voice.lower() in _SILENT
    if (spoken := language.current() if voice is None or silent else language.known(voice)) is None:
        raise unknown("voice", voice or "", [*language.LANGUAGES, _SILENT[0]])
    if resume and text is not None:
        raise SettingError("--resume goes on from a stored game, and --position starts one. Give only one of them.")
    if camera is None and (corners is not None or manual):
        raise SettingError("--corners and --manual are for a camera. Add --camera 0, or leave them out.")
    position, said = options.position(game, text), list[str]()
    names = fill_seats(position.game, agents or ()) if agents or not resume else None
    with language.speaking(spoken), contextlib.ExitStack() as stack:
        from sparring.devices.voice import Voice

        speaker = None if silent else Voice(spoken, lambda warning: print(warning, file=sys.stderr, flush=True))

        def say(line: str) -> None:
            said.append(line)
            output.say(line)
            if speaker:
                speaker.say(line)

        eye = None if camera is None else _camera(position.game, camera, corners, manual, say, stack)
        with visits.visiting(position, names, seed, record, resume=resume) as visit:
            questions = _sit(visit, eye, say)
        _conclude(visit, {"said": said, "questions": questions})
        if speaker:
            speaker.finish()


def _camera(
    game: Game, source: str, corners: str | None, manual: bool, say: Callable[[str], None], stack: contextlib.ExitStack
) -> Camera:
    from sparring.devices.camera import open_source
    from sparring.devices.real_board import Camera
    from sparring.table.referee import check_game
    from sparring.vision.finder import read_corners

    check_game(game)
    given = None if corners is None else read_corners(corners)
    opened = open_source(source, say)
    stack.callback(opened.frames.close)
    return Camera(opened, given, manual)


def _sit(visit: Visit, camera: Camera | None, say: Callable[[str], None]) -> int:
    """Play, and return how many questions were asked."""
    from sparring.catalog.agents import HUMAN
    from sparring.catalog.lineup import lineup
    from sparring.cli.terminal.board import draw
    from sparring.core.agent import Entrant
    from sparring.devices.real_board import RealBoard, Typist
    from sparring.table.sitting import Began, Moved, Undone

    sitting, names, console = visit.sitting, visit.names, output.console()
    people = [seat for seat, name in enumerate(names) if name == HUMAN]
    board = RealBoard(sitting, people, camera, Typist(sys.stdin), say)

    def show(event: Event) -> None:
        if isinstance(event, Began | Undone) or (isinstance(event, Moved) and people and console.is_terminal):
            console.print(draw(event.position, console, spare=console.height))

    if camera:
        output.say(tr("Enter looks now. You can also type a move, yes, no, undo, swap, resign or quit."))
    elif people:
        output.say(tr("Type each move, or undo, resign or quit."))
    with lineup(sitting.start.game, [name for name in names if name != HUMAN], sitting.seed) as machines:
        sitting.listeners += [show, board.hear]
        sitting.run([Entrant(name, board) if name == HUMAN else machines.pop(0) for name in names])
    return board.questions


def _conclude(visit: Visit, more: dict[str, object]) -> None:
    sitting = visit.sitting
    result = {
        "plies": len(sitting.steps),
        "moves": [*map(str, sitting.moves)],
        "final": sitting.position._without_history(),
    }
    if output.answer(
        result | {"over": sitting.scores is not None, "scores": sitting.scores, "record": visit.file, **more}
    ):
        return
    if visit.file and sitting.steps:
        output.say(tr("The game is in {file}", file=visit.file))
    if sitting.scores is None and sitting.steps:
        output.say(tr("The game is kept. To go on with it, add --resume."))
