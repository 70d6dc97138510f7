"""MCTS simulations a second beside OpenSpiel's C++ bot, and how long a game takes to compile.

Usage: python benchmarks/search_speed.py [speed] [drafts] [bounds] [first-use]
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import open_spiel.python.games.tic_tac_toe  # noqa: F401  (Importing a game registers it.)
import openspiel_drafts  # noqa: F401
import openspiel_kalah  # noqa: F401
import pyspiel
from common import Trial, begin_table, row, run_parts, whole_command

import sparring

SIMULATIONS = 1000
ROUNDS = 5
SECONDS = 1.0
EXAMPLES = Path(__file__).parents[1] / "examples" / "games"
PAIRS = {
    "tic-tac-toe": "tic_tac_toe",
    "connect-four": "connect_four",
    "othello": "othello",
    "go": "go(board_size=9)",
    "four-in-a-row:players=2": "mnk(m=7,n=7,k=4)",
    "four-in-a-row": "mnk(m=7,n=7,k=4)",
    str(EXAMPLES / "kalah.py"): "python_kalah",
    str(Path(__file__).with_name("own_tic_tac_toe.py")): "python_tic_tac_toe",
}
DRAFTS = Path(__file__).parents[1] / "tests" / "data" / "faults" / "games"


def ours(name: str | sparring.Rules) -> Callable[[], int]:
    game = sparring.game(name)
    agent = sparring.agent(f"mcts:sims={SIMULATIONS},reuse=false", game, seed=1)
    position = game.start()
    while position.turn == sparring.CHANCE or len(position.moves()) == 1:
        position = position.play(position.moves()[-1])

    def search() -> int:
        agent.choose(position)
        return agent.simulations

    return search


def theirs(name: str) -> Callable[[], int]:
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, SIMULATIONS, 1000, False, 1, False)
    return lambda: bot.mcts_search(game.new_initial_state()).explore_count


def rate(search: Callable[[], int]) -> float:
    done, began = 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS:
        done += search()
    return done / (time.perf_counter() - began)


def speed(_: Trial) -> None:
    beside_openspiel(PAIRS)


def drafts(_: Trial) -> None:
    """Two games as they were first written, with lists, generators and whole-array comparisons."""
    beside_openspiel({str(DRAFTS / f"{name}.py"): f"python_{name}" for name in ("breakthrough", "dots")})


def beside_openspiel(pairs: dict[str, str]) -> None:
    begin_table("Game", "Sparring", "OpenSpiel", "Ratio (range)")
    for name, peer in pairs.items():
        searches = ours(name), theirs(peer)
        for search in searches:
            search()
        rounds = [[rate(search) for search in searches] for _ in range(ROUNDS)]
        mine, other = map(statistics.median, zip(*rounds, strict=True))
        ratios = [one / two for one, two in rounds]
        spread = f"{mine / other:.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
        row([f"`{Path(name).name}`", f"{mine:,.0f}", f"{other:,.0f}", spread])


def bounds(_: Trial) -> None:
    """Each game of a user's own, beside a subclass that turns its bounds checks off."""
    begin_table("Game", "With bounds checks", "Without", "Their cost in speed (range)")
    for path in (*sorted(EXAMPLES.glob("*.py")), Path(__file__).with_name("own_tic_tac_toe.py")):
        kind = type(sparring.game(path).rules)
        searches = ours(kind()), ours(type(kind.__name__, (kind,), {"bounds_checks": False, "__module__": __name__})())
        for search in searches:
            search()
        rounds = [[rate(search) for search in searches] for _ in range(ROUNDS)]
        checked, bare = map(statistics.median, zip(*rounds, strict=True))
        costs = [1 - one / two for one, two in rounds]
        spread = f"{statistics.median(costs):.0%} ({min(costs):.0%} to {max(costs):.0%})"
        row([f"`{path.name}`", f"{checked:,.0f}", f"{bare:,.0f}", spread])


def first_use(_: Trial) -> None:
    """Whole commands that open a game and have `best` play it out in every seat, thinking next to nothing."""
    begin_table("Game", "First use", "From then on")
    names = "sticks", "hexapawn", "tic-tac-toe", "connect-four", "four-in-a-row", "othello", "go", "2584", "draughts"
    for name in (*names, *map(str, sorted(EXAMPLES.glob("*.py")))):
        seats = ["best:time=1ms"] * sparring.game(name).seats
        with tempfile.TemporaryDirectory() as folder:
            fresh = {"NUMBA_CACHE_DIR": folder, "SPARRING_HOME": folder}
            seconds = [whole_command("play", name, *seats, **fresh)[0] for _ in range(4)]
        row([f"`{Path(name).name}`", f"{seconds[0]:.1f} s", f"{statistics.median(seconds[1:]):.2f} s"])


if __name__ == "__main__":
    run_parts({"speed": speed, "drafts": drafts, "bounds": bounds, "first-use": first_use})
