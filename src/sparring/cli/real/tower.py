"""Games of sticks on the LEGO tower."""

import contextlib
import sys

from sparring.catalog.agents import HUMAN
from sparring.catalog.lineup import fill_seats
from sparring.cli import output
from sparring.cli.real.request import TableRequest, Transcript, conclude, run
from sparring.core.random import combine, seed_or_new
from sparring.devices.line_reader import LineReader
from sparring.devices.nxt.connect import brick_at
from sparring.devices.nxt.driver import BrickDriver
from sparring.devices.pybricks.connect import hub_at
from sparring.devices.robot import Address
from sparring.devices.tower.player import TowerPlayer, check_game
from sparring.table.history import History
from sparring.table.lesson import FLAT_OUT
from sparring.table.real_game import RealGame, real_game
from sparring.table.sitting import Leave
from sparring.table.stored_boxes import MATCHBOXES, StoredBoxes
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.settings import require


def play(request: TableRequest, address: Address, pace: float) -> None:
    """Given seats play one game. Otherwise the tower's buttons choose each, until Ctrl-C."""
    game, transcript, seed = request.start.game, Transcript(), seed_or_new(request.seed)
    check_game(game)
    require("--pace", pace, 0, FLAT_OUT)
    if request.start != game.start():
        raise SettingError(tr("The tower starts full. In place of --position, give a game such as sticks:pile=7."))
    names, games = fill_seats(game, request.agents, MATCHBOXES) if request.agents else None, list[RealGame]()
    with contextlib.ExitStack() as stack:
        history = stack.enter_context(contextlib.closing(History()))
        driver = hub_at(address) if address.kind == "pybricks" else BrickDriver(brick_at(address))
        stack.callback(driver.close)
        boxes = StoredBoxes(game, history, seed)
        player = TowerPlayer(driver, boxes, history, LineReader(sys.stdin, shared=True), transcript.show)
        player.silent = request.voice is None
        stack.enter_context(boxes.learning(pace))
        stack.enter_context(request.page.of(player))
        if request.voice and isinstance(driver, BrickDriver) and not (driver.clips or address.simulated):
            output.say(
                tr("The brick has no clips, so it beeps. For speech: sparring clips nxt:{place}", place=address.place)
            )
        with contextlib.suppress(Leave):
            while True:
                resume = request.resume and not games
                seats = names or (None if resume else player.menu(seed))
                with real_game(request.start, seats, seed, request.record, resume=resume) as played:
                    games.append(played)
                    player.take_seat(played.sitting, played.id, played.names)
                    run(played, {HUMAN: player, MATCHBOXES: boxes})
                if names or played.sitting.scores is None or HUMAN not in played.names:
                    break
                player.await_next_game()
                seed = combine(seed, len(games))
    finished = sum(played.sitting.scores is not None for played in games)
    conclude(games[-1] if games else None, {"said": transcript.lines, "games": finished})
