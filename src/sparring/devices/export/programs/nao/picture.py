"""A picture from the camera."""

from __future__ import division

from operator import add

_SHORTER_SIDE = 240  # Of a plane, at least.


class Picture(object):
    """`pixels` has the rows from the top, with a byte each of red, green and blue."""

    def __init__(self, width, height, pixels):
        self.width, self.height, self.pixels = width, height, bytearray(pixels)

    def holds(self, point, margin=0):
        return margin <= point[0] <= self.width - 1 - margin and margin <= point[1] <= self.height - 1 - margin

    def offset(self, point):
        """Of the nearest pixel."""
        x, y = int(point[0] + 0.5), int(point[1] + 0.5)
        if not (0 <= x < self.width and 0 <= y < self.height):
            x, y = min(max(x, 0), self.width - 1), min(max(y, 0), self.height - 1)
        return 3 * (y * self.width + x)

    def plane(self, channel):
        """One colour, smaller and blurred."""
        step, values = max(1, min(self.width, self.height) // _SHORTER_SIDE), []
        width, line = self.width // step, 3 * self.width
        for y in range(0, self.height - step + 1, step):
            upper, lower = y * line + channel, (y + step // 2) * line + 3 * (step // 2) + channel
            rows = [self.pixels[start : start + line : 3 * step][:width] for start in (upper, lower)]
            values += map(add, rows[0], rows[1] + rows[0][len(rows[1]) :])
        for shift in (1, width):
            values = map(add, values, values[shift:] + values[-shift:])
        return Plane(values, width, step, (step + step // 2) / 2)


class Plane(object):
    """Each of the `values` is the sum of eight pixels. They are `step` pixels apart, and the first is at `origin`."""

    def __init__(self, values, width, step, origin):
        self.values, self.width, self.step, self.origin = values, width, step, origin
