"""A game on a real board: typed, watched by a camera, or with a robot that sees and speaks."""

import contextlib
import sys
import time
from typing import NamedTuple

from sparring.catalog.agents import HUMAN
from sparring.catalog.lineup import fill_seats
from sparring.cli import output
from sparring.cli.real.request import TableRequest, Transcript, conclude, run
from sparring.cli.terminal.board import draw
from sparring.core.random import combine
from sparring.devices.camera import Source, open_source
from sparring.devices.draughts_board.referee import check_game
from sparring.devices.line_reader import LineReader, command_in
from sparring.devices.nao import player as nao_player
from sparring.devices.nao.link import QiLink
from sparring.devices.nao.player import NaoPlayer
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.own_robots import UserRobot
from sparring.devices.real_board import Camera, RealBoard
from sparring.devices.robot import Address, Robot, Say
from sparring.devices.vision.finder import read_corners
from sparring.devices.voice import Voice
from sparring.table.real_game import RealGame, real_game
from sparring.table.sitting import Began, Event, Moved, Undone
from sparring.util import language
from sparring.util.language import tr

_RELOAD_SECONDS = 5


class CameraOptions(NamedTuple):
    """The camera's options, as they were typed."""

    source: str | None
    corners: str | None
    manual: bool


def play(request: TableRequest, address: Address | None, camera: CameraOptions) -> None:
    game, transcript = request.start.game, Transcript()
    names = fill_seats(game, request.agents) if request.agents or not request.resume else None
    corners = None if camera.corners is None else read_corners(camera.corners)
    reader = LineReader(sys.stdin, shared=address is not None and address.kind == "nao")
    with contextlib.ExitStack() as stack:
        robot = address and _robot(request, address, transcript.show, reader, stack)
        voice = Voice(request.voice, output.note) if request.voice and not robot else None

        def say(line: str) -> None:
            (robot.say if robot else transcript.show)(line)
            if voice:
                voice.say(line)

        source: Source | None = getattr(robot, "source", None)
        if source or camera.source is not None:
            check_game(game)
        if camera.source is not None:
            stack.callback((source := open_source(camera.source, say)).frames.close)
        seed, resume = request.seed, request.resume
        while True:
            with real_game(request.start, names, seed, request.record, resume=resume) as played:
                people = [seat for seat, name in enumerate(played.names) if name == HUMAN]
                board = RealBoard(
                    played.sitting, people, source and Camera(source, corners, camera.manual), reader, say
                )
                if robot:
                    robot.sit(played.sitting, people)
                if isinstance(robot, NaoPlayer):
                    robot.searching = board.searching
                _sit(played, board, watched=source is not None)
            if not (isinstance(robot, NaoPlayer) and played.sitting.scores and _another_game(robot, reader)):
                break
            names, seed, resume = played.names, combine(played.sitting.seed, 1), False
        if speaker := robot if isinstance(robot, NaoPlayer) else voice:
            speaker.finish()
    conclude(played, {"said": transcript.lines, "questions": board.questions})


def _another_game(nao: NaoPlayer, reader: LineReader) -> bool:
    """While its page is open, NAO waits to be asked for one."""
    if not nao.watched():
        return False
    nao.stage, seen_at = "between games", time.monotonic()
    nao.say(tr("For another game, set the pieces up and touch my head."))
    while time.monotonic() - seen_at < _RELOAD_SECONDS:
        if (line := reader.line(0.2)) is not None and (word := command_in(line)) in ("look", "yes", "no", "quit"):
            nao.stage = "playing"
            return word in ("look", "yes")
        seen_at = time.monotonic() if nao.watched() else seen_at
    return False


def _robot(
    request: TableRequest, address: Address, show: Say, reader: LineReader, stack: contextlib.ExitStack
) -> Robot:
    game = request.start.game
    if address.kind == "file":
        return stack.enter_context(contextlib.closing(UserRobot(address.place, game, show, silent=not request.voice)))
    nao_player.check_game(game)
    link = SimulatedNao() if address.simulated else QiLink(address.place)
    nao = stack.enter_context(contextlib.closing(NaoPlayer(link, game, show, lambda: reader.put("look"))))
    nao.wake(request.voice)
    stack.enter_context(language.speaking(nao.language or language.current()))
    stack.enter_context(request.page.of(nao))
    return nao


def _sit(played: RealGame, board: RealBoard, *, watched: bool) -> None:
    console, attended = output.console(), HUMAN in played.names

    def show(event: Event) -> None:
        if isinstance(event, Began | Undone) or (isinstance(event, Moved) and attended and console.is_terminal):
            console.print(draw(event.position, console, spare=console.height))

    if watched:
        output.say(tr("Enter looks now. You can also type a move, yes, no, undo, swap, resign or quit."))
    elif attended:
        output.say(tr("Type each move, or undo, resign or quit."))
    played.sitting.listeners += [show, board.on_event]
    run(played, {HUMAN: board})
    if board.out_of_pictures:
        output.say(tr("The pictures have ended."))
