"""What `sparring table` was asked for, and the steps that all its sittings share."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sparring.catalog.lineup import lineup
from sparring.cli import output
from sparring.core.agent import Agent, Entrant
from sparring.core.position import Position
from sparring.devices.robot import Robot
from sparring.table.real_game import RealGame
from sparring.util.language import tr


class RobotPage(NamedTuple):
    """Where the app shows a robot."""

    host: str
    port: int | None
    browser: bool

    @contextlib.contextmanager
    def of(self, robot: Robot) -> Iterator[None]:
        from sparring.cli import hosting
        from sparring.web import serving

        with hosting.opened(self.host, self.port) as app, serving.alongside(*app):
            app.site.robot, robot.watched = robot, lambda: app.site.robot_feed.watched
            hosting.announce(app.links("robot"))
            if self.browser:
                app.browse("robot")
            try:
                yield
            finally:
                robot.stage = "closed"


class TableRequest(NamedTuple):
    """`voice` is None for silence."""

    start: Position
    agents: Sequence[str]
    seed: int | None
    record: Path | None
    resume: bool
    voice: str | None
    page: RobotPage


class Transcript:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def show(self, line: str) -> None:
        self.lines.append(line)
        output.say(line)


def run(played: RealGame, own: Mapping[str, Agent]) -> None:
    """`own` has the table's own players, by the names of their seats."""
    sitting, names = played.sitting, played.names
    with lineup(sitting.start.game, [name for name in names if name not in own], sitting.seed) as others:
        sitting.run([Entrant(name, own[name]) if name in own else others.pop(0) for name in names])


def conclude(played: RealGame | None, more: Mapping[str, object]) -> None:
    if played is None:
        output.answer({"plies": 0, "moves": [], "final": None, "over": False, "scores": None, "record": None, **more})
        return
    sitting = played.sitting
    moves = {"plies": len(sitting.steps), "moves": [*map(str, sitting.moves)]}
    result = {
        "final": sitting.position._without_history(),
        "over": sitting.scores is not None,
        "scores": sitting.scores,
    }
    if output.answer({**moves, **result, "record": played.file, **more}):
        return
    if played.file and sitting.steps:
        output.say(tr("The game is in {file}", file=played.file))
    if sitting.scores is None and sitting.steps:
        output.say(tr("The game is kept. To go on with it, add --resume."))
