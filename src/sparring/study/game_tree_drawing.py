"""Draws a lesson's game tree as SVG, with a small board at each node."""

from html import escape

from sparring.core import drawing
from sparring.core.position import Position
from sparring.core.rules import CHANCE
from sparring.study.game_tree import Node, maximiser_of

_BOARD = 60  # The room for a board, each way.
_GAP, _LEVEL, _TOP, _MARGIN, _NARROWEST = 14, 165, 112, 20, 760
_CAPTION = 12  # The most characters that fit in that room.
_BADGE_WIDTH, _BADGE_HEIGHT = 58, 20
_INK, _MAX, _MIN, _NEUTRAL, _CUT = "#222222", "#1f6fb2", "#b3402f", "#6b6b6b", "#c77700"


def svg(root: Node) -> str:
    nodes, game = list(root.walk()), root.position.game
    name, leaves = game.rules.seat_name(maximiser_of(root.position)), sum(not node.children for node in nodes)
    width = max(_NARROWEST, 2 * _MARGIN + leaves * (_BOARD + _GAP))
    parts: list[str] = []
    _draw(root, (width - leaves * (_BOARD + _GAP)) / 2, _TOP, maximiser_of(root.position), True, parts)
    searched = sum(node.searched for node in nodes)
    title = f"{game}: minimax values for {name}. Alpha-beta searches {searched:,} of {len(nodes):,} positions."
    key = (
        (title, 16, _INK),
        (f"\u25b2 {name} picks the highest value. \u25bc Others pick the lowest. \u25cf Chance averages.", 13, _INK),
        ("A leaf is a final score, or after ~ a guess. The bold line is best as far as the tree can see.", 13, _INK),
        ("Alpha-beta goes from left to right, and cuts off the faded positions below dashed lines.", 13, _CUT),
    )
    header = [
        f'<text x="{_MARGIN}" y="{26 + 20 * line}" font-size="{size}" fill="{colour}">{escape(text)}</text>'
        for line, (text, size, colour) in enumerate(key)
    ]
    height = _TOP + _LEVEL * _depth(root) + _BOARD + _BADGE_HEIGHT + 2 * _MARGIN
    return drawing.frame(width, height, title, ['<rect width="100%" height="100%" fill="#fff"/>', *header, *parts])


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)


def _draw(node: Node, left: float, y: float, maximiser: int, best: bool, parts: list[str]) -> tuple[float, float]:
    """Draws a subtree from `left` on. Returns its root's centre and its right edge."""
    deciding = best and node.position.turn != CHANCE
    chosen = next((child for child in node.children if deciding and child.value == node.value), None)
    centres, right = [], left
    for child in node.children:
        centre, right = _draw(child, right, y + _LEVEL, maximiser, child is chosen, parts)
        centres.append(centre)
    right = max(right, left + _BOARD + _GAP)
    x = (centres[0] + centres[-1]) / 2 if centres else (left + right) / 2
    for child, centre in zip(node.children, centres, strict=True):
        style = f'stroke="{_INK}" stroke-width="3"' if child is chosen else 'stroke="#999"'
        style = style if child.searched else f'stroke="{_CUT}" stroke-dasharray="5 4"'
        ends = f'x1="{x:.0f}" y1="{y + _BOARD + _BADGE_HEIGHT + 4}" x2="{centre:.0f}" y2="{y + _LEVEL - 20}"'
        parts.append(f"<line {ends} {style}/>")
    inside = _board(node.position, x, y) + _badge(node, x, y + _BOARD + 4, maximiser)
    inside += drawing.label(x, y - 10, node.position.game._shown(node.move or ""), 13, _INK)
    parts.append(
        f'<g class="searched">{inside}</g>' if node.searched else f'<g class="cut" opacity="0.35">{inside}</g>'
    )
    return x, right


def _board(position: Position, x: float, y: float) -> str:
    rules = position.game.rules
    tip = f"<title>{escape(position._shown())}</title>"
    if rules.geometry is None:
        text = rules.remark(position._state) or str(position).removeprefix("start ")
        return tip + drawing.label(
            x, y + _BOARD / 2, text if len(text) <= _CAPTION else f"\u2026{text[1 - _CAPTION :]}", 10, _INK
        )
    width, height = drawing.extent(rules.geometry)
    scale = _BOARD / max(width, height)
    if height < width / 3 and len(remark := rules.remark(position._state)) <= _CAPTION:  # A thin board is hard to read.
        tip += drawing.label(x, y + _BOARD - 10, remark, 12, _INK)
    moved = f"translate({x - width * scale / 2:.1f} {y + (_BOARD - height * scale) / 2:.1f}) scale({scale:.3f})"
    return f'{tip}<g transform="{moved}">{"".join(drawing.pieces(rules.geometry, rules.cells(position._state)))}</g>'


def _badge(node: Node, x: float, y: float, maximiser: int) -> str:
    turn = node.position.turn
    sign, colour = (
        ("\u25cf ", _NEUTRAL) if turn == CHANCE else ("\u25b2 ", _MAX) if turn == maximiser else ("\u25bc ", _MIN)
    )
    if not node.children:
        sign, colour = "" if node.position.over else "~", _NEUTRAL
    value = f"{node.value:,.0f}" if abs(node.value) >= 100 else f"{round(node.value, 2):g}"
    box = f'x="{x - _BADGE_WIDTH / 2:.0f}" y="{y}" width="{_BADGE_WIDTH}" height="{_BADGE_HEIGHT}" rx="6"'
    return f'<rect {box} fill="{colour}"/>' + drawing.label(x, y + _BADGE_HEIGHT / 2, sign + value, 12, "#fff")
