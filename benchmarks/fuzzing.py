"""Fuzzes the parsers that are named, or all, for ten minutes of processor time each. It needs atheris."""

import re
import subprocess
import sys
from pathlib import Path

from common import begin_table, row

FUZZ = Path(__file__).parents[1] / "tools" / "fuzz.py"
PARSERS = {
    "names": "Game and agent names",
    "positions": "Positions",
    "moves": "Moves",
    "pdn": "PDN",
    "records": "Records and episodes",
    "sgf": "SGF",
    "studies": "Files of openings and of puzzles",
    "library": "Imports into the library, and Othello's PGN",
    "pasted": "Class lists, and a board's corners",
    "weights": "TDL2048+ weight files",
    "agents": "Agent files' descriptions and arrays",
    "compact": "Compact and pruned agent files",
    "gtp": "GTP, both ways",
    "links": "DXP, both ways, and a Pybricks hub's lines",
    "hub": "Hub",
    "shell": "The course's shell",
}


def fuzz(target: str) -> list[object]:
    done = subprocess.run([sys.executable, FUZZ, target], capture_output=True, text=True, errors="replace")
    ended = re.search(r"(\d+) runs, (\d+) CPU seconds, (\d+) findings", done.stdout)
    return [
        PARSERS[target],
        *([f"{int(ended[1]):,}", ended[2], ended[3]] if ended else ["", "", "It hung or crashed."]),
    ]


if __name__ == "__main__":
    begin_table("Parser", "Inputs tried", "CPU seconds", "Findings")
    for target in sys.argv[1:] or PARSERS:
        row(fuzz(target))
