"""Strength at equal time against OpenSpiel's C++ MCTS bot, and blocking in three-player four-in-a-row.

Usage: python benchmarks/search_strength.py [connect-four] [othello] [blocks]
"""

import random
import sys
from collections.abc import Iterator
from functools import partial

import pyspiel
from common import SEARCHES, Timed, Trial, begin_table, row, run_parts, timed_as

import sparring

SECONDS = 0.05
GAMES = 200
TUNING_GAMES = 60
PEER_CONSTANTS = (0.7, 1.4, 2.0)
BLOCK_POSITIONS = 500
PEER_GAMES = {"connect-four": "connect_four", "othello": "othello"}


class Peer:
    """OpenSpiel's bot, with its solver on and one random playout a leaf."""

    def __init__(self, name: str, constant: float) -> None:
        self.game, self.constant = pyspiel.load_game(PEER_GAMES[name]), constant

    def reset(self, seed: int) -> None:
        seed, self.state = seed % 2**31, self.game.new_initial_state()
        playouts = pyspiel.RandomRolloutEvaluator(1, seed)
        self.bot = pyspiel.MCTSBot(
            self.game, playouts, self.constant, 10**9, 1000, True, seed, False, max_wall_clock_time=SECONDS
        )

    def text(self, action: int) -> str:
        columns = self.game.get_type().short_name == "connect_four"
        return str(action + 1) if columns else self.state.action_to_string(action)

    def observe(self, position: sparring.Position, move: sparring.Move) -> None:
        self.state.apply_action(next(action for action in self.state.legal_actions() if self.text(action) == move))

    def choose(self, position: sparring.Position) -> str:
        return self.text(self.bot.step(self.state))


def duels(name: str, _: Trial) -> None:
    begin_table("Game", "Agent", "Peer's constant", "Won, drawn, lost", "Score", "Time a move", "The peer's")
    trials = {
        constant: sparring.match(name, [Peer(name, constant), "mcts:sims=3000"], games=TUNING_GAMES, seed=1)
        for constant in PEER_CONSTANTS
    }
    print({constant: trial.agents[0].score for constant, trial in trials.items()}, file=sys.stderr)
    constant = max(trials, key=lambda constant: trials[constant].agents[0].score)
    for agent in ("mcts", SEARCHES[name]):
        ours, theirs = sparring.agent(timed_as(agent, SECONDS), name), Timed(Peer(name, constant))
        ours.choose(sparring.game(name).start())  # Compiles.
        timed = Timed(ours)
        result = sparring.match(name, [timed, theirs], games=GAMES, random_moves=2, seed=2).agents[0]
        score = "{:.1%} ({:.1%} to {:.1%})".format(result.score, *result.interval)
        counts = f"{result.wins}, {result.draws}, {result.losses}"
        row([f"`{name}`", f"`{agent}`", constant, counts, score, timed, theirs])


def winning_cells(position: sparring.Position, mark: str) -> set[str]:
    """Worked out from the position's text, so that it owes nothing to the search."""
    rows, cells = str(position).split("/"), set()
    for top in range(7):
        for left in range(7):
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                line = [(top + down * far, left + right * far) for far in range(4)]
                marks = [rows[at][col] for at, col in line if 0 <= at < 7 and 0 <= col < 7]
                if sorted(marks) == [".", mark, mark, mark]:
                    at, col = line[marks.index(".")]
                    cells.add(f"{'abcdefg'[col]}{7 - at}")
    return cells


def threats(game: sparring.Game) -> Iterator[tuple[sparring.Position, set[str]]]:
    """From each random game, the first position where only the seat after next has winning cells, and has two."""
    chance = random.Random(1)
    while True:
        position = game.start()
        while not position.over:
            own, following, last = (winning_cells(position, "xoy"[(position.turn + ahead) % 3]) for ahead in range(3))
            if len(last) == 2 and not own and not following:
                yield position, last
                break
            position = position.play(chance.choice(position.moves()))


def blocks(_: Trial) -> None:
    game = sparring.game("four-in-a-row")
    cases = [case for case, _ in zip(threats(game), range(BLOCK_POSITIONS), strict=False)]
    begin_table("Agent", f"Blocks, of {len(cases)}")
    for name in ("best:time=100ms", "best:time=10ms", "mcts:sims=1000", "minimax:depth=3"):
        agent = sparring.agent(name, game, seed=1)
        blocked = sum(str(agent.choose(position)) in cells for position, cells in cases)
        row([f"`{name}`", f"{blocked / len(cases):.1%}"])


if __name__ == "__main__":
    run_parts({name: partial(duels, name) for name in PEER_GAMES} | {"blocks": blocks})
