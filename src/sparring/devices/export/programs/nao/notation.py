"""Squares and moves as players write them, and as a voice must be given them."""

import re

from .language import tr
from .settings import CAPTURE_SIGN, NAMES
from .squares import squares_of

_ROUTE = re.compile(r"\b[a-h][1-8](?:[-:][a-h][1-8])*\b|(?<![\w-])\d\d?(?:-\d\d?|(?:x\d\d?)+)(?![\w-])")


def route_name(route, captures):
    return (CAPTURE_SIGN if captures else "-").join(NAMES[square] for square in route)


def move_name(board, move):
    return route_name(move[0], move[1] & board[1])


def _each(bits):
    return sorted((NAMES[square] for square in squares_of(bits)), key=lambda name: (len(name), name))


def named(bits):
    return ", ".join(_each(bits))


def listed(bits):
    names = _each(bits)
    return tr("{rest} and {last}", rest=", ".join(names[:-1]), last=names[-1]) if names[1:] else names[0]


def side_name(colour):
    return tr("Black") if colour else tr("White")


def pronounced(text):
    """A voice would read 11-15 as a subtraction, and a1 as an article and a number."""
    return _ROUTE.sub(_spoken_route, text).replace(":", ",")


def _spoken_square(name):
    if name.isdigit():
        return name
    letters = tr("A B C D E F G H J K L M N O P Q R S T").split(" ")
    return tr("{letter}{number}", letter=letters[ord(name[0]) - ord("a")], number=name[1])


def _spoken_route(found):
    names = [_spoken_square(name) for name in re.split("[-:x]", found.group())]
    if len(names) == 1:
        return names[0]
    if "-" in found.group():
        return tr("{origin} to {target}", origin=names[0], target=names[-1])
    return tr("{origin} captures to {targets}", origin=names[0], targets=tr(", then ").join(names[1:]))
