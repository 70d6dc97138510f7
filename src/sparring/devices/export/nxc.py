"""Programs in NXC, for an NXT with LEGO's own firmware."""

import itertools
import textwrap
import zlib
from collections.abc import Iterable, Mapping

from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.devices.export import template
from sparring.devices.export.beads import box_sets, tower_rules
from sparring.devices.export.positions import table_of
from sparring.devices.export.targets import Export
from sparring.games.sticks import Sticks
from sparring.util.language import tr

HUB = "NXT"
# A program's variables share 32 KB. The tower holds its beads twice, and up to 7 bytes for each cube.
ROOM = 8000
# A move takes 2 bytes and a bit, and may lead to a position of its own, which takes 5.
MOST_STEPS = 3500
_WIDTH = 100


def export(game: Game, agent: Agent | None) -> Export:
    if isinstance(game.rules, Sticks):
        name, constants = "tower.nxc", _tower(game, agent)
    else:
        name, constants = "board.nxc", _board(game, agent)
    program = template.filled(name, template.heading(game, "nxc"), constants)
    advice = tr(
        "Plug in the NXT, and load the program with nbc -d -S=usb FILE, or from Bricx Command Center. "
        "The brick needs firmware 1.28 or later."
    )
    return Export({template.file_name(game, name): program.encode()}, advice)


def _tower(game: Game, agent: Agent | None) -> Mapping[str, object]:
    rules = tower_rules(game, HUB, ROOM)
    constants: dict[str, object] = {"PILE": rules.pile, "TAKE": rules.max_moves, "LAST_LOSES": int(rules.misere)}
    constants["START_TAKE"] = rules.max_moves
    if agent is not None:
        # Every box has all the colours. Those that would take more cubes than are left are never drawn.
        boxes = (box for pair in zip(*box_sets(game, agent), strict=True) for box in pair)
        padded = [box + [0] * (rules.max_moves - len(box)) for box in boxes]
        constants["START_BEADS"] = _array(itertools.chain(*padded), row=2 * rules.max_moves)
    return constants


def _board(game: Game, agent: Agent | None) -> Mapping[str, object]:
    table = table_of(game, agent, HUB, MOST_STEPS)
    steps = [step for entry in table.entries for step in entry.steps]
    arrays = {
        "START_CELLS": _array(table.start, row=3),
        "VIEWS": _array(itertools.chain(*table.views), row=len(table.start)),
        "CODES": _array(entry.code for entry in table.entries),
        "RESULTS": _array(entry.result for entry in table.entries),
        "FIRST": _array(itertools.accumulate((len(entry.steps) for entry in table.entries), initial=0)),
        "MOVES": _array(10 * step.origin + step.target for step in steps),
        "BEADS": _array(step.beads for step in steps),
    }
    # Each game has a file of its own, so that one brick can learn several.
    return arrays | {
        "MOVE_COUNT": len(steps),
        "BEADS_FILE": f'"{template.file_name(game, "board.dat")}"',
        "SPARE_FILE": f'"{template.file_name(game, "board.tmp")}"',
        "FINGERPRINT": zlib.crc32("".join(arrays.values()).encode()) >> 1,
    }


def _array(numbers: Iterable[int], row: int | None = None) -> str:
    """An initialiser, with a new line after every `row` numbers."""
    words = [f"{number}," for number in numbers] or ["0,"]
    size = row or len(words)
    rows = (" ".join(words[first : first + size]) for first in range(0, len(words), size))
    lines = "\n".join(textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ") for text in rows)
    return f"{{\n{lines.removesuffix(',')}\n}}"
