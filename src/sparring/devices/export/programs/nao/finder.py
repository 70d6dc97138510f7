"""Finds the board in a picture, and finds it again after it has slid a little."""

from __future__ import division

from .algebra import distance, median, nearest
from .corners import find_corners
from .grid import INNER, Grid, with_lens
from .lattice import largest_lattice

_TRIES = (1, 3), (0, 3), (2, 3), (1, 5), (0, 5), (1, 2)  # A channel, and the ring's radius.
_FEWEST = 10  # Corners.
_POOR, _PLAIN = 0.45, 0.8
_ALL = [(u, v) for v in range(9) for u in range(9)]
_INTO_A_SQUARE = 0.14
_COARSE = [(du, dv) for du in (-0.24, -0.12, 0, 0.12, 0.24) for dv in (-0.24, -0.12, 0, 0.12, 0.24)]
_STRAY = 0.09  # How many squares a corner may be from where the others put it.


def find_board(picture):
    """The grid of the 8x8 squares that look most like a board, or None. It may reach beyond the picture."""
    size, best, found = (picture.width, picture.height), _POOR, None
    for channel, radius in _TRIES:
        lattice = largest_lattice(find_corners(picture.plane(channel), radius), size)
        if len(lattice) < _FEWEST:
            continue
        score, (left, top) = _playing_area(picture, _without_strays(lattice.items(), size), lattice)
        inside = [((u - left, v - top), pixel) for (u, v), pixel in lattice.items() if (u - left, v - top) in INNER]
        if score > best and len(inside) >= _FEWEST:
            best, found = score, _without_strays(inside, size)
        if best > _PLAIN:
            break
    return found


def _without_strays(pairs, size):
    grid = with_lens(pairs, size)
    close = _close_to(grid, pairs)
    return with_lens(close, size) if _FEWEST <= len(close) < len(pairs) else grid


def _close_to(grid, pairs):
    return [(place, pixel) for place, pixel in pairs if distance(grid.at(*place), pixel) < _STRAY * grid.pitch(*place)]


def _playing_area(picture, grid, lattice):
    """How like a board it is, up to 1, and the place of its first corner.

    Inside a board four squares meet at each corner, on its rim the colours still alternate, and beyond they do not.
    """
    us, vs = [range(int(median(axis)) - 8, int(median(axis)) + 9) for axis in zip(*lattice)]
    probes = {(u, v): Probe(picture, grid, u, v) for u in us for v in vs}
    known = [probes[place] for place in lattice if place in probes]
    sign = polarity(picture, known)
    enough = max(median([probe.contrast(picture, sign) for probe in known]) / 2, 4)
    rim = {place: max(-1, min(probe.contrast(picture, sign) / enough, 1)) for place, probe in probes.items()}
    inner = {place: max(0, min(probe.sharpness(picture, sign) / enough, 1)) for place, probe in probes.items()}

    def score(left, top):
        alternating = sum([rim[left + u, top + v] for u, v in _ALL])
        return (alternating + sum([inner[left + u, top + v] for u, v in INNER])) / (len(_ALL) + len(INNER))

    return max((score(left, top), (left, top)) for left in us[:-8] for top in vs[:-8])


class Probe(object):
    """Four pixels about a corner, one in each of its squares."""

    def __init__(self, picture, grid, u, v):
        self.place, self._parity = (u, v), 1 - 2 * ((u + v) % 2)
        self.pixel, self._along, self._across = grid.around(u, v)
        reach = _INTO_A_SQUARE
        self._steps = [self.step(du * reach, dv * reach) for du, dv in ((1, 1), (-1, -1), (1, -1), (-1, 1))]
        points = [(self.pixel[0] + dx, self.pixel[1] + dy) for dx, dy in self._steps]
        self._offsets = [picture.offset(point) for point in points] if picture.holds(self.pixel) else [0] * 4

    def step(self, du, dv):
        return du * self._along[0] + dv * self._across[0], du * self._along[1] + dv * self._across[1]

    def difference(self, picture):
        """Between the two diagonals, in each colour. It has the same signs at all of a board's corners."""
        pixels, (a, b, c, d) = picture.pixels, self._offsets
        return [self._parity * (pixels[a + k] + pixels[b + k] - pixels[c + k] - pixels[d + k]) / 2 for k in range(3)]

    def contrast(self, picture, sign):
        red, green, blue = self.difference(picture)
        return red * sign[0] + green * sign[1] + blue * sign[2]

    def sharpness(self, picture, sign):
        """The least by which a square of the one colour differs from a square of the other: none at a mere edge."""
        pixels, (red, green, blue) = picture.pixels, [self._parity * part for part in sign]
        a, b, c, d = [red * pixels[at] + green * pixels[at + 1] + blue * pixels[at + 2] for at in self._offsets]
        return min(a, b) - max(c, d)

    def locate(self, picture, sign):
        """The contrast and the pixel of the best corner nearby."""
        pixels, (red, green, blue), tried = picture.pixels, [self._parity * part for part in sign], []
        if not picture.holds(self.pixel, 1 + max(abs(part) for du in (-1, 1) for part in self.step(0.4 * du, 0.4))):
            return 0, self.pixel
        line = 3 * picture.width
        for du, dv in _COARSE:
            dx, dy = map(nearest, self.step(du, dv))
            shifted = [at + dy * line + 3 * dx for at in self._offsets]
            a, b, c, d = [red * pixels[at] + green * pixels[at + 1] + blue * pixels[at + 2] for at in shifted]
            tried.append((min(a, b) - max(c, d), dx, dy))
        best = max(tried)[0]
        top = [(score - 0.4 * best, dx, dy) for score, dx, dy in tried if score > 0.4 * best]
        if best <= 0:
            return 0, self.pixel
        total = sum(entry[0] for entry in top)
        return best, tuple(self.pixel[k] + sum(entry[0] * entry[k + 1] for entry in top) / total for k in range(2))


def polarity(picture, probes):
    """The direction in colour in which the two kinds of square differ, as a unit vector."""
    sign = [median(channel) for channel in zip(*[probe.difference(picture) for probe in probes])]
    length = sum(part * part for part in sign) ** 0.5
    return [part / length if length else 0.0 for part in sign]


def follow(picture, grid, probes, sign):
    """The grid that fits the corners near this one's, or None if there are too few."""
    located = [(probe.place,) + probe.locate(picture, sign) for probe in probes]
    usual = sorted(contrast for _, contrast, _ in located)[-_FEWEST]
    pairs = [(place, pixel) for place, contrast, pixel in located if contrast > max(0.4 * usual, 8)]
    for _ in range(2):
        if len(pairs) < 2 * _FEWEST:
            return None
        grid = Grid(pairs, grid.size, grid.bulge)
        pairs = _close_to(grid, pairs)
    return grid
