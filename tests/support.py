"""Helpers, and a game unlike the built-in ones."""

import ctypes
import json
import os
import random
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import sparring
from sparring.core.position import Game
from sparring.core.rules import CHANCE, OVER, Rules

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "sparring"]
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
SMALL_BOARDS = json.loads((DATA / "small_boards.json").read_text())["tables"]

TURN, DIE, LEFT = -3, -2, -1


class Race(Rules):
    """Three seats. Step one, or roll a loaded die: a 3 moves three and rolls again, a 0 stays. Ten turns in all."""

    goal: int = 5

    seats = 3

    def start(self):
        return np.array([0, 0, 0, 0, 0, 10], np.int16)

    def turn(self, state):
        if state[LEFT] == 0 or max(state[0], state[1], state[2]) >= self.goal:
            return OVER
        return CHANCE if state[DIE] else state[TURN]

    def moves(self, state, out):
        out[0], out[1] = (0, 3) if state[DIE] else (1, 7000)
        return 2

    def odds(self, state, move):
        return 3.0 if move == 0 else 1.0

    def play(self, state, move):
        state[DIE] = move == 7000
        if not state[DIE]:
            state[state[TURN]] += move
            state[LEFT] -= 1
            state[TURN] = next_seat(state[TURN], again=move == 3)

    def score(self, state, seat):
        if self.turn(state) != OVER:
            return 0.0
        lead = state[:3].max()
        return (state[seat] == lead) / (state[:3] == lead).sum()


def next_seat(seat, again):
    return seat if again else (seat + 1) % 3


RACE = Game(Race())


def random_game(game, seed):
    """Every position of one random game."""
    rng, positions = random.Random(seed), [sparring.game(game).start()]
    while not positions[-1].over:
        positions.append(positions[-1].play(rng.choice(positions[-1].moves())))
    return positions


def outside(*parts):
    """A path in the folder of other people's files, which is no part of the project."""
    folder = Path(os.environ.get("SPARRING_TEST_DATA", ROOT / "nowhere")) / "outside"
    if not folder.is_dir():
        pytest.skip("SPARRING_TEST_DATA does not name a folder with the outside test data")
    return folder.joinpath(*parts)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def example(name, settings=""):
    return f"{EXAMPLES / 'games' / name}.py{settings}"


def board_text(tiles, cols=4):
    return "/".join(",".join(map(str, tiles[start : start + cols])) for start in range(0, len(tiles), cols))


def small_game(table, evil="off"):
    spawn = {"2048": "", "2584": ",spawn=hard" if "3" in table["spawn"] else ",spawn=classic"}[table["game"]]
    return sparring.game(f"{table['game']}:rows={table['rows']},cols={table['cols']},evil={evil}{spawn}")


def tic_tac_toe_values():
    """Each position's text, and X's score under best play."""
    rows = [line.split("\t") for line in (DATA / "tictactoe_values.tsv").read_text().splitlines()[1:]]
    return {board: (float(value) + 1) / 2 for board, value, _ in rows}
