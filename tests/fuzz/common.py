"""What the fuzzer's targets share."""

import contextlib
import functools
import random
from pathlib import Path

import sparring

GAMES = (
    "sticks:pile=21,take=3,players=3,misere=true",
    "hexapawn",
    "tic-tac-toe",
    "connect-four",
    "four-in-a-row:rows=4,cols=5,k=3,players=3,gravity=true",
    "four-in-a-row:rows=3,cols=11,k=3,players=2",
    "othello",
    "othello:players=3",
    "go:size=4,players=2,komi=0.5",
    "go:size=3,players=4",
    "2584:rows=2,cols=3,spawn=classic,evil=blind",
    "2048:rows=2,cols=2,evil=sighted",
    "2584",
    "draughts",
    "draughts:variant=english,huffing=true",
    "draughts:variant=brazilian",
    "draughts:variant=pool",
    "draughts:variant=poddavki",
    "draughts:variant=international",
)
# What the fuzzer splices in: digits that `int` refuses, letters whose case changes their length, and extreme numbers.
WORDS = (
    *"\u00b2\u0663\u2460\u0130\u017f\u212a\u00df\u00bd\u00a0\u2013\u2028\u0085\ufeff\u0445\u0434\u2026\u201c",
    *("nan", "NaN", "Infinity", "1e999", "1e308", "1e-320", "-1", "9" * 19, "9" * 60, "\\ud800", "\\u0000"),
    *("null", "true", "[]", "{}", '""'),
)
_PLIES_PLAYED_ON = 4

game_named = functools.cache(sparring.game)


def text_of(data):
    """As Python reads a command line."""
    return data.decode(errors="surrogateescape")


def saved(name, data):
    Path(name).write_bytes(data)
    return Path(name)


def chosen(options, data):
    """The first byte chooses, and the rest is text."""
    return options[sum(data[:1]) % len(options)], text_of(data[1:])


def leads_outside(text):
    """Whether a name could be that of a Python file, or of a file beyond the working folder."""
    return any(mark in text.lower() for mark in (".py", "/", "\\", "~"))


@contextlib.contextmanager
def never_refused():
    """What Sparring wrote itself, it must read."""
    try:
        yield
    except sparring.SparringError as error:
        raise AssertionError(error) from error


@functools.cache
def random_line(name, seed=1):
    rng, positions, moves = random.Random(seed), [game_named(name).start()], []
    while not positions[-1].over:
        moves.append(rng.choice(positions[-1].moves()))
        positions.append(positions[-1].play(moves[-1]))
    return positions, moves


def check_position(position):
    """It reads back, draws itself and can be played on, and so can the next few."""
    with never_refused():
        assert position._repr_svg_()
        for ply in range(_PLIES_PLAYED_ON):
            assert position.game.parse(str(position)) == position
            assert len(position.scores) == position.game.seats
            legal = position.moves()
            assert bool(legal) != position.over
            if position.over:
                break
            move = legal[-ply % len(legal)]
            assert position.move(str(move)) == move
            position = position.play(move)
