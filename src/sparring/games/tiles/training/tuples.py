"""Which tuples a network has: a named set, or the user's own."""

import math
import re

from sparring.games.tiles.layout import MAX_RANK, MAX_SIDE
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.network import FINE, MAX_TUPLE, MAX_TUPLES
from sparring.util.errors import SettingError, unknown

Tuples = tuple[tuple[int, ...], ...]

BLOCKS = "blocks"
OWN = "own"
# For the 4x4 board. 4x6 is Yeh's, 5x6 Jaskowski's, 8x6 Matsuzaki's and 5x4 Szubert and Jaskowski's.
# 8x6p is ours: four pairs of tuples that differ in one cell.
_NAMED = {
    "2x4": "0123/4567",
    "5x4": "0123/4567/0145/1256/569a",
    "4x5": "01234/45678/01245/45689",
    "4x6": "012345/456789/012456/45689a",
    "5x6": "012345/456789/89abcd/012456/45689a",
    "8x6": "012456/456789/012345/234569/01259a/345678/134567/01489a",
    "8x6p": "012345/012456/456789/45689a/234569/123569/01259a/01459a",
}
_BLOCK_SHAPES = (
    ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)),
    ((0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (1, 1)),
)
_SMALL_BLOCK_SHAPES = (((0, 0), (0, 1), (1, 0), (1, 1)), ((0, 0), (0, 1), (0, 2), (1, 0), (2, 0)))


def named(rules: Tiles, names: str) -> str:
    """The tuples of a named network, or of several joined by `+`, as text."""
    found = []
    for name in names.lower().split("+"):
        if name == BLOCKS:
            found.append(write(_blocks(rules)))
        elif name not in _NAMED:
            raise unknown("network", name, [*_NAMED, BLOCKS])
        elif rules.area < MAX_SIDE**2:
            raise SettingError(f"The network {name} is for the 4x4 board. Give network={BLOCKS}, or your own tuples.")
        else:
            found.append(_NAMED[name])
    return "/".join(found)


def read(rules: Tiles, text: str) -> Tuples:
    """Tuples such as `0123/4567`: a hex digit for each cell, counted row by row from the top left."""
    words = re.findall(r"[^\s/+,;]+", text.lower())
    if "," in text and any(len(word) == 1 for word in words):
        raise SettingError(f"The tuples {text} are ambiguous. Write a hex digit for each cell, as in 0123/4567/89ab.")
    if not 1 <= len(words) <= MAX_TUPLES:
        raise SettingError(f"A network cannot have {len(words)} tuples. Give 1 to {MAX_TUPLES}, such as 0123/4567.")
    cells = "0123456789abcdef"[: rules.area]
    for word in words:
        if not set(word) <= set(cells):
            raise SettingError(f"The tuple {word} names a cell that is not on the board. Use 0 to {cells[-1]}.")
        if len(set(word)) < len(word) or len(word) > MAX_TUPLE:
            raise SettingError(
                f"The tuple {word} repeats a cell or is too long. Give up to {MAX_TUPLE} different cells."
            )
    return tuple(tuple(map(cells.index, word)) for word in words)


def write(tuples: Tuples) -> str:
    return "/".join("".join(f"{cell:x}" for cell in cells) for cells in tuples)


def radix(rules: Tiles) -> int:
    """How many ranks a LUT tells apart when it is not hashed."""
    # The largest tile needs every cell to build it. 2048's 65536 is too rare to pay for, and counts as 32768.
    ranks = min(2 * rules.area + 4, MAX_RANK + 1) if rules.fibonacci else min(rules.area + 2, 16)
    return math.ceil(ranks / FINE) * FINE


def _blocks(rules: Tiles) -> Tuples:
    """Every placing of a few compact shapes that no symmetry repeats. Six cells or fewer are one tuple."""
    if rules.small:
        return (tuple(range(rules.area)),)
    found: dict[tuple[int, ...], tuple[int, ...]] = {}
    for shape in _BLOCK_SHAPES + _SMALL_BLOCK_SHAPES:
        for spots in (shape, [(col, row) for row, col in shape]):
            for top in range(rules.rows - max(row for row, _ in spots)):
                for left in range(rules.cols - max(col for _, col in spots)):
                    cells = tuple((top + row) * rules.cols + left + col for row, col in spots)
                    images = [tuple(sorted(image[cell] for cell in cells)) for image in rules.geometry.symmetries()]
                    found.setdefault(min(images), cells)
    return tuple(found.values())
