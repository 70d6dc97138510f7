"""A position in pure black and white, so that a copier loses nothing: dark squares are hatched, and not grey."""

from html import escape

from sparring.core import drawing
from sparring.core.drawing import DISC, Mark
from sparring.core.geometry import Geometry, Look
from sparring.core.position import Game, Position
from sparring.games.registry import profile_of

_KING = "\u265b"
_MARGIN, _RADIUS = 26, 20
_HATCHING = "M-28-14l14-14M-28 0l28-28M-28 14l42-42M-28 28l56-56M-14 28l42-42M0 28l28-28M14 28l14-14"
_CROWN = "M-11 8v-14l6 6 5-10 5 10 6-6v14z"


def diagram(position: Position) -> str:
    """As SVG, or as text for a game without a board."""
    rules, style = position.game.rules, profile_of(position.game).style
    if (board := rules.geometry) is None:
        return f"<p>{escape(position._shown())}</p>"
    looks = {
        cell: board.looks[kind] for cell, kind in enumerate(rules.cells(position._state)) if cell not in board.holes
    }
    width, height = drawing.extent(board)
    parts = [] if style in ("lines", "chequered") else [*map(drawing.element, _marks(board, looks))]
    for cell, look in looks.items():
        if board._part(cell) in ("box", "point"):
            (x, y), inside = drawing.centre(board, cell), _ground(board, cell, look, style) + _piece(board, look)
            parts.append(f'<g transform="translate({x:g} {y:g})">{inside}</g>' * bool(inside))
    parts += [
        _owner(board, side, board.looks[kind]) for side, kind, _ in board._sides() if kind not in board.sides[:side]
    ]
    if style == "chequered":
        parts.append(f'<rect width="{width:g}" height="{height:g}" fill="none" stroke="#000" stroke-width="3"/>')
    top = 12 if board.sides else 3
    box = f"{-_MARGIN} {-top} {width + 2 * _MARGIN:g} {height + _MARGIN + top:g}"
    title = f"<title>{escape(position._shown())}</title>"
    return f'<svg viewBox="{box}" role="img">{title}{"".join(parts + _labels(board))}</svg>'


def seat_symbol(game: Game, seat: int) -> str:
    """The seat's piece, for a caption."""
    board, pieces = game.rules.geometry, profile_of(game).seat_pieces()
    if not (board and pieces):
        return ""
    return f'<svg class="seat" viewBox="-25 -25 50 50">{_piece(board, board.looks[pieces[seat]])}</svg>'


def _marks(board: Geometry, looks: dict[int, Look]) -> list[Mark]:
    """The board without its pieces. Sides of the darkest colour are solid, and any other hollow."""
    colours = {side: board._side_colour(kind) for side, kind, _ in board._sides()}
    darkest = min(colours.values(), key=_brightness, default="")
    found = [
        Mark(drawing.band(board, side), "#000" if colour == darkest else "#fff", border="#000")
        for side, colour in colours.items()
    ]
    if board.sides and (board.lines or board.shape == "edges"):
        found += [Mark(drawing.corners(board, cell), "#fff") for cell in range(board.rows * board.cols)]
    found += [Mark([drawing.centre(board, cell) for cell in link], "#000", 2) for link in board._links()]
    for cell, look in looks.items():
        part, spot, filled = board._part(cell), [drawing.centre(board, cell)], bool(look.label.strip())
        if part == "point":
            found.append(Mark(spot, "#fff", 2 * _RADIUS) if filled else Mark(spot, "#000", 10))
        elif part == "dot":
            found.append(Mark(spot, "#000", 15))
        elif part != "box" and filled:
            found.append(Mark(drawing.ends(board, cell), "#000", 7))
        elif board.shape != "edges":
            found.append(Mark(drawing.corners(board, cell), "#fff", border="#000"))
    return found


def _owner(board: Geometry, side: int, look: Look) -> str:
    """A small piece in the middle of a coloured side."""
    x, y = ((one + other) / 2 for one, other in zip(*drawing.band(board, side)[:2], strict=True))
    piece = _piece(board, look)
    return piece and f'<g transform="translate({x:g} {y:g}) scale(.4)"><circle r="27" fill="#fff"/>{piece}</g>'


def _ground(board: Geometry, cell: int, look: Look, style: str) -> str:
    if style == "chequered" and look.background == board.looks[0].background:
        return f'<path d="{_HATCHING}" stroke="#000" stroke-width="1.6"/>'
    if style != "lines":
        return ""
    ways = ((0, 1), (1, 0), (0, -1), (-1, 0))
    arms = [
        f"M0 0l{right * drawing.CELL / 2:g} {down * drawing.CELL / 2:g}"
        for down, right in ways
        if board.step(cell, down, right) >= 0
    ]
    return f'<path d="{"".join(arms)}" stroke="#000" stroke-width="1.6"/>'


def _piece(board: Geometry, look: Look) -> str:
    """The darkest colour is solid, and any other hollow."""
    colours = {one.colour for one in board.looks if one.label == look.label}
    if not look.label.strip():
        return ""
    if look.label not in (DISC, _KING) and len(colours) == 1:
        return drawing.label(0, 0, look.label, 40 if len(look.label) == 1 else 22, "#000")
    fill, ink = ("#000", "#fff") if look.colour == min(colours, key=_brightness) else ("#fff", "#000")
    disc = (
        f'<circle r="{_RADIUS + 5}" fill="#fff"/><circle r="{_RADIUS}" fill="{fill}" stroke="#000" stroke-width="3.5"/>'
    )
    sign = {DISC: "", _KING: f'<path d="{_CROWN}" fill="{ink}"/>'}
    return disc + sign.get(look.label, drawing.label(0, 0, look.label, 24, ink))


def _brightness(colour: str) -> float:
    digits = colour.removeprefix("#")
    try:
        red, green, blue = bytes.fromhex(digits if len(digits) > 4 else "".join(2 * one for one in digits))[:3]
    except ValueError:
        return 0.0
    return 0.3 * red + 0.6 * green + 0.1 * blue


def _labels(board: Geometry) -> list[str]:
    """Where squares have numbers, those at the two sides stand in the margins, as in books."""
    found, width, (left, below) = [], drawing.extent(board)[0], drawing.clearance(board)
    for row in range(board.rows):
        x, y = drawing.centre(board, row * board.cols)
        numbers = [*filter(None, board.numbers[row * board.cols :][: board.cols])]
        found.append(
            drawing.label(
                x - drawing.CELL * 0.75 - left, y, str(numbers[0]) if numbers else board.row_name(row), 19, "#000"
            )
        )
        found.append(drawing.label(width + drawing.CELL / 4, y, str(numbers[-1]) if numbers else "", 19, "#000"))
    for col in range(0 if board.numbers else board.cols):
        x, y = drawing.centre(board, (board.rows - 1) * board.cols + col)
        found.append(drawing.label(x, y + drawing.CELL * 0.73 + below, board.col_name(col), 19, "#000"))
    return found
