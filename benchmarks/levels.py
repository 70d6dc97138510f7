"""Each level against the one below it, and how close the adaptive level keeps its games."""

from itertools import pairwise

from common import against, begin_table, row, run_parts

GAMES = {"sticks": 200, "tic-tac-toe": 200, "connect-four": 60, "othello": 40, "draughts": 40, "go:size=7": 20}
LEVELS = [f"level-{number}" for number in range(1, 7)]
STRONGEST = "best:time=100ms"


def compare(pairs: list[tuple[str, str]]) -> None:
    begin_table("Game", "Games", *(f"`{one}` against `{other}`" for one, other in pairs))
    for game, games in GAMES.items():
        row([f"`{game}`", games, *(f"{against(game, *pair, games=games)['score']:.2f}" for pair in pairs)])


if __name__ == "__main__":
    ladder = [(upper, lower) for lower, upper in pairwise([*LEVELS, STRONGEST])]
    adaptive = [("adaptive", "level-2"), ("adaptive", "level-5")]
    run_parts({"ladder": lambda _: compare(ladder), "adaptive": lambda _: compare(adaptive)})
