"""The Othello engine beside Egaroucid Light (github.com/Nyanyan/Egaroucid), without its book.

EGAROUCID is that program behind an adapter. It reads lines of `BOARD SIDE LEVEL best` or `... all`, with the board as
64 of X, O and -. It answers with the seconds that it searched, and then the best move or all, each with its score.
"""

import random
import statistics
import subprocess
import time

from common import Timed, Trial, begin_table, mean_ms, needed, outcome, outside, row, run_parts

import sparring

GAME, LEVEL, GAMES, ROUNDS = sparring.game("othello"), 10, 200, 5


class Egaroucid:
    def __init__(self) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process, self.seconds = subprocess.Popen([needed("EGAROUCID")], text=True, **pipes), list[float]()

    def ask(self, board: str, mode: str) -> dict[str, int]:
        print(board, LEVEL, mode, file=self._process.stdin, flush=True)
        seconds, *words = self._process.stdout.readline().split()
        self.seconds.append(float(seconds))
        return dict(zip(words[::2], map(int, words[1::2]), strict=True))

    def choose(self, position: sparring.Position) -> sparring.Move | str:
        if len(moves := position.moves()) == 1:
            return moves[0]
        cells = "".join("-XO"[cell] for cell in GAME.rules.cells(position._state))
        return next(iter(self.ask(f"{cells} {'XO'[position.turn]}", "best")))


def openings() -> list[sparring.Position]:
    lines = outside("othello_xot.txt").read_text().split()
    random.Random(1).shuffle(lines)
    return [GAME.parse(line) for line in lines]


def match(_: Trial, agent: str = "best", games: int = GAMES) -> None:
    """Sparring's limit is the peer's mean time in a few games against itself."""
    peer = Egaroucid()
    sparring.match(GAME, [peer, peer], games=4, openings=openings()[-2:])
    limit, peer.seconds = round(statistics.fmean(peer.seconds), 3), []
    ours = Timed(sparring.agent(f"{agent}:time={limit},book=false", GAME))
    result = sparring.match(GAME, [ours, peer], games=games, openings=openings(), seed=1)
    begin_table(f"Against Egaroucid Light, level {LEVEL}", "Mean ms a move", "The peer's")
    row([outcome(vars(result.agents[0])), *mean_ms(ours, peer)])


def endings(_: Trial, name: str = "best") -> None:
    """Both sides begin each round with empty tables, and keep them from one position to the next."""
    lines = [line.strip("; ").split("; ") for line in outside("othello_ffo_1-19.obf").read_text().splitlines()]
    exact = {board: {one[:2].lower(): int(one[3:]) for one in scores} for board, *scores in lines}
    begin_table("FFO 1 to 19", "Right", "The peer", "Seconds", "The peer's", "Ratio of speeds (range)")
    for mode, title in (("all", "Every move's disc difference"), ("best", "A best move")):
        times = []
        for _ in range(ROUNDS):
            agent, peer, seconds, right = sparring.agent(f"{name}:time=10s", GAME), Egaroucid(), 0.0, [0, 0]
            agent.prepare()
            for board, scores in exact.items():
                position, began = GAME.parse(board), time.perf_counter()
                found = agent.analyse(position) if mode == "all" else agent.choose(position)
                seconds, theirs = seconds + time.perf_counter() - began, peer.ask(board, mode)
                if mode == "all":
                    right[0] += {str(move): agent.expected_margin(position, move) for move, _ in found} == scores
                    right[1] += theirs == scores
                else:
                    right[0] += scores[str(found)] == max(scores.values())
                    right[1] += scores[next(iter(theirs))] == max(scores.values())
            times.append((seconds, sum(peer.seconds)))
        ratios = sorted(theirs / own for own, theirs in times)
        medians = (f"{statistics.median(side):.3f}" for side in zip(*times, strict=True))
        row([title, *right, *medians, f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"])


if __name__ == "__main__":
    run_parts({"match": match, "endings": endings})
