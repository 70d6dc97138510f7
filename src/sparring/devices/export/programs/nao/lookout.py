"""Turns the head until the board is in view."""

from .finder import find_board
from .head import PLACES
from .language import tr
from .layouts import SET_UP, differing
from .objections import MOST_NAMED, remedy
from .opening import layout_in, oriented, sides_alike
from .referee import SETTLED, Steady
from .sight import Sight, is_whole
from .squares import count

_CORRECTIONS = 4
_PATIENCE = 6  # In pictures, each of which is searched afresh.


def _views(head, turning):
    """Each picture, with the whole board's grid or None. Where a board shows, the head turns to it and stays."""
    while True:
        if turning:
            head.look_elsewhere()
        corrections, misses, turning = _CORRECTIONS, 0, True
        while misses >= 0:
            picture = head.picture()
            grid = find_board(picture)
            if grid and corrections and head.centre_on(grid):
                corrections -= 1
            elif grid and is_whole(picture, grid):
                corrections, misses = 0, 2 * _PATIENCE  # Hands hide it while they set the pieces up.
                yield picture, grid
            else:
                misses -= 1
                yield picture, None


def await_the_start(head, say, turning):
    """The sight of a board that is set up, and whether its two sides are about as light."""
    steady, said, views = Steady(), None, _views(head, turning)
    while True:
        picture, grid = next(views)
        patches = grid and oriented(picture, grid)
        view = grid and patches.view(picture)
        seen = grid and layout_in(view)
        if seen != SET_UP:
            text = _complaint(grid, seen)
            if steady(text, _PATIENCE if grid else 2 * PLACES) and text != said:
                said = text
                say(text)
        elif steady(SET_UP, SETTLED - 1):
            mirrored = not patches.grid.is_clockwise()
            say(
                tr("I can see the board. The corner a1 is on White's right.")
                if mirrored
                else tr("I can see the board.")
            )
            return Sight(picture, patches), sides_alike(view)


def _complaint(grid, seen):
    if not grid:
        return tr("NAO sees no board. Put it on the floor or a low table, straight in front of NAO.")
    if not seen or count(differing(seen, SET_UP)) > MOST_NAMED:
        return tr("Set the pieces up for a new game.")
    return tr("This is not the game's position.") + " " + remedy(seen, SET_UP)


def look_for(head, sight, expected):
    """In the middle of a game, until the board is found with about this layout, or is back where it was."""
    for picture, grid in _views(head, False):
        sight.look(picture)
        if not sight.lost or (grid and sight.find_again(expected)):
            return
