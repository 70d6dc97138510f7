"""A game on a real board: typed, watched by a camera, or with a robot that sees and speaks."""

import contextlib
import sys
import time
from typing import NamedTuple

from sparring.catalog.agents import HUMAN
from sparring.catalog.lineup import fill_seats
from sparring.cli import output
from sparring.cli.real.order import Order, Transcript, conclude, run
from sparring.cli.terminal.board import draw
from sparring.core import language
from sparring.core.errors import SettingError
from sparring.core.language import tr
from sparring.core.randomness import combine
from sparring.devices.camera import Source, open_source
from sparring.devices.nao.link import QiLink
from sparring.devices.nao.player import NaoPlayer
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.own_robots import OwnRobot
from sparring.devices.real_board import Camera, RealBoard
from sparring.devices.robot import Address, Robot, Say
from sparring.devices.typist import Typist, command_in
from sparring.devices.voice import Voice
from sparring.games.draughts.rules import Draughts
from sparring.table.referee import check_game
from sparring.table.sitting import Began, Event, Moved, Undone
from sparring.table.visit import Visit, visiting
from sparring.vision.finder import read_corners

_RELOAD_SECONDS = 5


class Sight(NamedTuple):
    """The camera's options, as they were typed."""

    source: str | None
    corners: str | None
    manual: bool


def play(order: Order, address: Address | None, sight: Sight) -> None:
    game, transcript = order.start.game, Transcript()
    names = fill_seats(game, order.agents) if order.agents or not order.resume else None
    corners = None if sight.corners is None else read_corners(sight.corners)
    typist = Typist(sys.stdin, shared=address is not None and address.kind == "nao")
    with contextlib.ExitStack() as stack:
        robot = address and _robot(order, address, transcript.show, typist, stack)
        voice = Voice(order.voice, output.note) if order.voice and not robot else None

        def say(line: str) -> None:
            (robot.say if robot else transcript.show)(line)
            if voice:
                voice.say(line)

        source: Source | None = getattr(robot, "source", None)
        if source or sight.source is not None:
            check_game(game)
        if sight.source is not None:
            stack.callback((source := open_source(sight.source, say)).frames.close)
        seed, resume = order.seed, order.resume
        while True:
            with visiting(order.start, names, seed, order.record, resume=resume) as visit:
                people = [seat for seat, name in enumerate(visit.names) if name == HUMAN]
                board = RealBoard(visit.sitting, people, source and Camera(source, corners, sight.manual), typist, say)
                if robot:
                    robot.sit(visit.sitting, people)
                if isinstance(robot, NaoPlayer):
                    robot.searching = board.searching
                _sit(visit, board, watched=source is not None)
            if not (isinstance(robot, NaoPlayer) and visit.sitting.scores and _another_game(robot, typist)):
                break
            names, seed, resume = visit.names, combine(visit.sitting.seed, 1), False
        if speaker := robot if isinstance(robot, NaoPlayer) else voice:
            speaker.finish()
    conclude(visit, {"said": transcript.lines, "questions": board.questions})


def _another_game(nao: NaoPlayer, typist: Typist) -> bool:
    """While its page is open, NAO waits to be asked for one."""
    if not nao.watched():
        return False
    nao.stage, seen_at = "between games", time.monotonic()
    nao.say(tr("For another game, set the pieces up and touch my head."))
    while time.monotonic() - seen_at < _RELOAD_SECONDS:
        if (line := typist.line(0.2)) is not None and (word := command_in(line)) in ("look", "yes", "no", "quit"):
            nao.stage = "playing"
            return word in ("look", "yes")
        seen_at = time.monotonic() if nao.watched() else seen_at
    return False


def _robot(order: Order, address: Address, show: Say, typist: Typist, stack: contextlib.ExitStack) -> Robot:
    game = order.start.game
    if address.kind == "file":
        return stack.enter_context(contextlib.closing(OwnRobot(address.place, game, show, silent=not order.voice)))
    if not isinstance(game._rules, Draughts):
        raise SettingError(tr("NAO plays only draughts. Give the game as draughts."))
    link = SimulatedNao() if address.simulated else QiLink(address.place)
    nao = stack.enter_context(contextlib.closing(NaoPlayer(link, game, show, lambda: typist.put("look"))))
    nao.wake(order.voice)
    stack.enter_context(language.speaking(nao.language or language.current()))
    stack.enter_context(order.showing.of(nao))
    return nao


def _sit(visit: Visit, board: RealBoard, *, watched: bool) -> None:
    console, played = output.console(), HUMAN in visit.names

    def show(event: Event) -> None:
        if isinstance(event, Began | Undone) or (isinstance(event, Moved) and played and console.is_terminal):
            console.print(draw(event.position, console, spare=console.height))

    if watched:
        output.say(tr("Enter looks now. You can also type a move, yes, no, undo, swap, resign or quit."))
    elif played:
        output.say(tr("Type each move, or undo, resign or quit."))
    visit.sitting.listeners += [show, board.hear]
    run(visit, {HUMAN: board})
    if board.out_of_pictures:
        output.say(tr("The pictures have ended."))
