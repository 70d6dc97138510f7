"""Any agent's play as beads that fit in bytes, and the tower's two sets of boxes."""

import logging
import time
from collections import Counter
from collections.abc import Sequence

from sparring.core.agent import Agent, optionally
from sparring.core.position import Game, Position
from sparring.games.sticks import Sticks
from sparring.learn.tabular.matchbox import Boxes
from sparring.search.levels import Adaptive, Careless
from sparring.util.errors import SettingError
from sparring.util.language import tr

MOST_BEADS = 255
_SURE = 100  # The beads of a move that an agent without boxes would choose.
_TRIES = 50  # How often an agent is asked, if it values no moves or does not always play its best.
_WARM_UP, _PATIENCE = 5, 10.0  # The positions that may be spent on compiling, and the seconds that need no notice.

BoxSets = list[list[list[int]]]


def beads_in(agent: Agent | None, positions: Sequence[Position]) -> list[list[int]]:
    """For each position and legal move. If the agent thinks for long, the user is told."""
    found = []
    for done, position in enumerate(positions):
        began = time.monotonic()
        found.append(_box(agent, position))
        seconds = (time.monotonic() - began) * (len(positions) - done)
        if done == _WARM_UP and seconds > _PATIENCE:
            notice = tr(
                "The agent has {count} positions to think about. This may take {seconds:.0f} s.",
                count=len(positions),
                seconds=seconds,
            )
            logging.getLogger("sparring").warning("%s", notice)
    return found


def _box(agent: Agent | None, position: Position) -> list[int]:
    """For each legal move, 0 to 255 beads, and at least one in all. With no agent, each move has one."""
    moves = position.moves()
    if agent is None or len(moves) < 2:
        return [1] * len(moves)
    if isinstance(agent, Boxes):
        counts = _from_boxes(agent, position)
    elif not isinstance(agent, Careless | Adaptive) and (values := optionally(agent, "analyse", position)):
        best = {move for move, value in values if value == values[0].value}
        counts = [_SURE * (move in best) for move in moves]
    else:
        chosen = Counter(position.move(str(optionally(agent, "choose", position))) for _ in range(_TRIES))
        counts = [_SURE * chosen[move] / _TRIES for move in moves]
    if not any(counts):
        return [1] * len(moves)
    scale = min(1, MOST_BEADS / max(counts))
    return [max(1, round(count * scale)) if count else 0 for count in counts]


def _from_boxes(boxes: Boxes, position: Position) -> list[float]:
    """Mirrored moves share a colour, and so its chance of being drawn."""
    chances, most = dict(boxes.analyse(position)), max(boxes.beads(position))
    return [chances[move] * most / (max(chances.values()) or 1) for move in position.moves()]


def tower_rules(game: Game, hub: str, room: int) -> Sticks:
    """The rules, if the tower has a side for each player, and `room` bytes hold a bead count for every move."""
    rules = game.rules
    assert isinstance(rules, Sticks)
    if rules.players != 2:
        raise SettingError(
            tr(
                "The tower has two sides, and {game} has {count} players. Leave out players.",
                game=game,
                count=rules.players,
            )
        )
    if (size := 2 * rules.pile * rules.max_moves) > room:
        raise SettingError(
            tr(
                "The beads of {game} take {size} bytes, and {hub} has room for {limit}. Lower pile or take.",
                game=game,
                size=size,
                hub=hub,
                limit=room,
            )
        )
    return rules


def box_sets(game: Game, agent: Agent | None) -> BoxSets:
    """The beads by seat, by the cubes left less one, and by the cubes taken less one. Small piles have fewer moves."""
    assert isinstance(game.rules, Sticks)
    piles = range(1, game.rules.pile + 1)
    boxes = beads_in(agent, [game.parse(f"{left}:{seat}") for seat in range(2) for left in piles])
    return [boxes[: len(piles)], boxes[len(piles) :]]
