"""Lists a set of matchboxes, and lays out labels for real ones."""

from collections import deque
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from sparring.core.position import Game, Move, Position
from sparring.learn.tabular.matchbox import Boxes

COLOURS = {
    "red": "#d62839",
    "yellow": "#f2c500",
    "blue": "#2470e0",
    "green": "#12a150",
    "white": "#ffffff",
    "black": "#111111",
    "orange": "#f07f16",
    "purple": "#8a4fbf",
    "pink": "#f49ac1",
    "brown": "#7b4a21",
}
_STYLE = """
body { font: 7.5pt sans-serif; margin: 10mm; }
.label { display: inline-flex; gap: 1mm; box-sizing: border-box; width: 52mm; min-height: 35mm; padding: 2mm;
  margin: 1mm; border: 1px dashed #888; vertical-align: top; break-inside: avoid; }
.label > svg { width: 23mm; height: 23mm; flex: none; }
.bead { display: inline-block; width: 3mm; height: 3mm; border: 1px solid #444; border-radius: 50%;
  print-color-adjust: exact; -webkit-print-color-adjust: exact; }
"""


class Box(NamedTuple):
    position: Position
    beads: dict[Move, int]


def list_boxes(game: Game, boxes: Boxes) -> Iterator[Box]:
    """A box for every choice that a seat can meet, the earliest first."""
    waiting, seen = deque([game.start()]), set[object]()
    while waiting:
        position = waiting.popleft()
        key, beads = boxes.box(position) if position.turn >= 0 else (position, {})
        if position.over or key in seen:
            continue
        seen.add(key)
        if position.turn >= 0 and len(position.moves()) > 1:
            yield Box(position, beads)
        waiting.extend(map(position.play, beads or position.moves()))


def labels(game: Game, boxes: Sequence[Box]) -> str:
    """A page to print and cut up. Each label fits a matchbox, and says which beads to put in."""
    rules, cards = game.rules, []
    for number, (position, beads) in enumerate(boxes, 1):
        lines = [f"<b>{number}. {escape(rules.seat_name(position.turn))}</b>", escape(rules.remark(position._state))]
        for (move, count), (name, code) in zip(beads.items(), list(COLOURS.items()) * len(beads), strict=False):
            lines.append(f'<span class="bead" style="background:{code}"></span> {escape(str(move))}: {count:,} {name}')
        cards.append(f'<div class="label">{position._repr_svg_()}<div>{"<br>".join(filter(None, lines))}</div></div>')
    title = escape(f"Matchboxes for {game}")
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    return f"{head}<h1>{title}</h1><p>Each line is a move, and the beads that stand for it.</p>{''.join(cards)}</html>"
