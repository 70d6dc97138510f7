"""How tile games number their states and moves, and how their tiles look."""

import colorsys

from sparring.core.geometry import Look

MAX_SIDE = 4
MAX_RANK = 31
OPENING_DROPS = 2

# The end of a state, after the cells.
POINTS = -3
DROPS = -2  # Tiles to be placed before the next slide.
PENDING = -1  # Half a drop: one more than the cell that a blind evil chose, or the rank that a sighted one was shown.

# A move is a direction, a drop (rank * RANK_STEP + cell), or half a drop (CHOICE + what is then pending).
DIRECTIONS = ("up", "right", "down", "left")
SLIDES = len(DIRECTIONS)
RANK_STEP = 16
CHOICE = 512


def tile_looks(values: list[int], fibonacci: bool) -> tuple[Look, ...]:
    """Tiles go from pale yellow through red to deep blue as they grow."""
    looks = [Look("", background="#cdc1b4")]
    for rank, value in enumerate(values[1:]):
        growth = min(rank / (22 if fibonacci else 15), 1.0)
        lightness = 0.88 - 0.62 * growth**0.6
        channels = colorsys.hls_to_rgb((0.14 - 0.55 * growth) % 1, lightness, 0.75)
        background = "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
        looks.append(Look(str(value), "#222222" if lightness > 0.55 else "#ffffff", background))
    return tuple(looks)
