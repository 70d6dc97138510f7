"""Each level against the one below it, and how close the adaptive level keeps its games."""

from itertools import pairwise

from common import against, begin_table, row

GAMES = {"sticks": 200, "tic-tac-toe": 200, "connect-four": 60, "othello": 40, "draughts": 40, "go:size=7": 20}
LEVELS = [f"level-{number}" for number in range(1, 7)]
STRONGEST = "best:time=100ms"

if __name__ == "__main__":
    pairs = [(upper, lower) for lower, upper in pairwise([*LEVELS, STRONGEST])]
    pairs += [("adaptive", "level-2"), ("adaptive", "level-5")]
    begin_table("Game", "Games", *(f"`{one}` against `{other}`" for one, other in pairs))
    for game, games in GAMES.items():
        row([f"`{game}`", games, *(f"{against(game, *pair, games=games)['score']:.2f}" for pair in pairs)])
