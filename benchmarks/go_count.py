"""Go at a table with a person, against GNU Go: the dead stones that are proposed, and the passes that a level asks for.

It needs `gnugo` on the path, or the program that the variable GNUGO names.
"""

import contextlib
import os
import random
import statistics
import subprocess
from collections.abc import Iterator
from itertools import takewhile

from common import Trial, begin_table, row, run_parts

import sparring
from sparring.catalog.agents import HUMAN
from sparring.core.agent import Entrant
from sparring.core.position import Move, Position
from sparring.table.counting import counter_of, passes_in_a_row
from sparring.table.sitting import Sitting

RANDOM_MOVES = 4  # GNU Go plays itself the same game whatever its seed.


class GnuGo:
    """An agent that passes as a person does, with the dead stones still on the board."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def ask(self, command: str) -> str:
        print(command, file=self._process.stdin, flush=True)
        answer = "".join(takewhile(str.strip, self._process.stdout))
        if not answer.startswith("="):
            raise RuntimeError(f"GNU Go refused {command!r}: {answer}")
        return answer[1:].strip().lower()

    def observe(self, position: Position, move: Move) -> None:
        self.ask(f"play {'bw'[position.turn]} {move}")

    def choose(self, position: Position) -> Move:
        return position.move(self.ask(f"reg_genmove {'bw'[position.turn]}"))


@contextlib.contextmanager
def gnu_go(size: int, seed: int) -> Iterator[GnuGo]:
    rules = "--chinese-rules", "--positional-superko", "--never-resign", "--komi", "7.5", "--boardsize", str(size)
    command = [os.environ.get("GNUGO", "gnugo"), "--mode", "gtp", "--level", "1", "--seed", str(seed), *rules]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield GnuGo(process)


def compare(size: int, seed: int) -> tuple[bool, bool, bool]:
    """After GNU Go's own game: whether the proposal has its dead stones and its winner, and the rules do too."""
    position = sparring.game(f"go:size={size}").start()
    rng = random.Random(seed)
    with gnu_go(size, seed) as peer:
        for _ in range(RANDOM_MOVES):
            peer.observe(position, move := rng.choice([move for move in position.moves() if str(move) != "pass"]))
            position = position.play(move)
        while not position.over:
            peer.observe(position, move := peer.choose(position))
            position = position.play(move)
        named = frozenset(map(position.game.rules.geometry.cell, peer.ask("final_status_list dead").split()))
        theirs = (1, 0) if peer.ask("final_score").startswith("b") else (0, 1)
    counter = counter_of(position)
    ours = counter.count(counter.dead())
    return ours.dead == named, ours.scores == theirs, tuple(position.scores) == theirs


def closing_passes(level: str, seed: int) -> int:
    """How often GNU Go, in a person's seat, has to pass in a row to end a game."""
    game, seat = sparring.game("go"), seed % 2
    sitting, seats = Sitting(game.start(), [], seed), [Entrant(level, sparring.agent(level, game))]
    with gnu_go(9, seed) as peer:
        seats.insert(seat, Entrant(HUMAN, peer))
        sitting.run(seats)
    if sitting.forfeit:
        raise RuntimeError(sitting.forfeit)
    return passes_in_a_row(step.move for step in reversed(sitting.steps) if step.position.turn == seat)


def dead(_: Trial) -> None:
    begin_table("Board", "Games", "The same dead stones", "The same winner", "The same winner with no stone taken off")
    for size, games in (9, 200), (13, 10):
        found = [compare(size, seed) for seed in range(1, games + 1)]
        row([f"{size}x{size}", games, *map(sum, zip(*found, strict=True))])


def passes(_: Trial) -> None:
    begin_table("Opponent on 9x9", "Games", "A person's passes in a row at the end: mean", "Most")
    for level in "level-1", "level-2", "level-4":
        found = [closing_passes(level, seed) for seed in range(1, 11)]
        row([level, len(found), f"{statistics.mean(found):.1f}", max(found)])


if __name__ == "__main__":
    run_parts({"dead": dead, "passes": passes})
