"""Tunes the `mcts` that the learners are measured against: each candidate plays a table of one rival.

Usage: python benchmarks/board_baseline.py [GAME ...]
"""

import sys

from common import begin_table, row, shown, sparring

import sparring as library

# For each game: the limit of every search, the rival's settings, and the candidates'.
TRIALS = {
    "four-in-a-row": ("sims=5000", "exploration=1.2", ["exploration=0.8", "exploration=1.8"]),
    "connect-four": ("sims=400", "exploration=1.2", ["exploration=0.5", "exploration=0.8", "playouts=guided"]),
    "othello:players=3": ("time=5ms", "exploration=1.2", ["exploration=0.4", "exploration=0.7"]),
    "go:size=7,players=3": (
        "time=5ms",
        "playouts=guided,exploration=0.4",
        ["exploration=1.2", "playouts=guided,exploration=0.2", "playouts=guided,exploration=0.8"],
    ),
}
GAMES = 300

if __name__ == "__main__":
    begin_table("Game", "Limit", "Rival", "Candidate", "Its score")
    for game in sys.argv[1:] or TRIALS:
        limit, rival, candidates = TRIALS[game]
        rivals = [f"mcts:{limit},{rival}"] * (library.game(game).seats - 1)
        for candidate in candidates:
            match = sparring("match", game, f"mcts:{limit},{candidate}", *rivals, "--games", GAMES, "--seed", 1)
            row([*(f"`{text}`" for text in (game, limit, rival, candidate)), shown(match["agents"][0])])
