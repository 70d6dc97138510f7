"""Games of sticks on the LEGO tower."""

import contextlib
import sys

from sparring.catalog.agents import HUMAN
from sparring.catalog.lineup import fill_seats
from sparring.cli import output
from sparring.cli.real.order import Order, Transcript, conclude, run
from sparring.core.errors import SettingError
from sparring.core.language import tr
from sparring.core.randomness import combine, seed_or_new
from sparring.core.settings import require
from sparring.devices.nxt.opening import brick_at
from sparring.devices.nxt.player import TowerPlayer, check_game
from sparring.devices.robot import Address
from sparring.devices.typist import Typist
from sparring.table.history import History
from sparring.table.kept_boxes import MATCHBOXES, KeptBoxes
from sparring.table.lesson import FLAT_OUT
from sparring.table.sitting import Leave
from sparring.table.visit import Visit, visiting


def play(order: Order, address: Address, pace: float) -> None:
    """Given seats play one game. Otherwise the brick's buttons choose each, until Ctrl-C."""
    game, transcript, seed = order.start.game, Transcript(), seed_or_new(order.seed)
    check_game(game)
    require("--pace", pace, 0, FLAT_OUT)
    if order.start != game.start():
        raise SettingError(tr("The tower starts full. In place of --position, give a game such as sticks:pile=7."))
    names, visits = fill_seats(game, order.agents, MATCHBOXES) if order.agents else None, list[Visit]()
    with contextlib.ExitStack() as stack:
        history, brick = stack.enter_context(contextlib.closing(History())), brick_at(address)
        stack.callback(brick.close)
        boxes = KeptBoxes(game, history, seed)
        player = TowerPlayer(brick, boxes, history, Typist(sys.stdin, shared=True), transcript.show)
        stack.callback(player.close)
        player.silent = order.voice is None
        stack.enter_context(boxes.learning(pace))
        stack.enter_context(order.showing.of(player))
        if order.voice and not (player.tower.clips or address.simulated):
            output.say(
                tr("The brick has no clips, so it beeps. For speech: sparring clips nxt:{place}", place=address.place)
            )
        with contextlib.suppress(Leave):
            while True:
                resume = order.resume and not visits
                seats = names or (None if resume else player.menu(seed))
                with visiting(order.start, seats, seed, order.record, resume=resume) as visit:
                    visits.append(visit)
                    player.take_seat(visit.sitting, visit.id, visit.names)
                    run(visit, {HUMAN: player, MATCHBOXES: boxes})
                if names or visit.sitting.scores is None or HUMAN not in visit.names:
                    break
                player.await_next_game()
                seed = combine(seed, len(visits))
    finished = sum(visit.sitting.scores is not None for visit in visits)
    conclude(visits[-1] if visits else None, {"said": transcript.lines, "games": finished})
