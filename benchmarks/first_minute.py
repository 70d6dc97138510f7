"""A newcomer's first minute: from the command to the first prompt, and to the opponent's first reply on a cold cache.

The person moves at once, so the times include the start. Each has the processor's seconds after it in brackets.
"""

import compileall
import contextlib
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import psutil
from common import COMMAND, ROUNDS, Trial, begin_table, row, run_parts, serving

import sparring

GAMES = (
    *("sticks", "hexapawn", "tic-tac-toe", "connect-four", "four-in-a-row", "othello", "go"),
    *("2584:evil=blind", "2048:evil=blind", "draughts"),
)
GALLERY_LEVEL = "level-2"
PAUSE = 1.0  # Seconds that the person takes over each later move.


class Moment(NamedTuple):
    seconds: float
    processor: float

    @classmethod
    def now(cls, began: float, process: psutil.Process) -> "Moment":
        return cls(time.perf_counter() - began, sum(process.cpu_times()[:2]))

    def __str__(self) -> str:
        return f"{self.seconds:.2f} ({self.processor:.2f})"


def newly_installed(trial: Trial) -> dict[str, str]:
    """No kernels and no data. The bytecode is there, as pip leaves it."""
    compileall.compile_dir(Path(sparring.__file__).parent, quiet=2)
    folder = tempfile.mkdtemp(dir=trial.folder)
    return {"NUMBA_CACHE_DIR": f"{folder}/cache", "SPARRING_HOME": f"{folder}/home", "SPARRING_LANGUAGE": "en"}


class Terminal:
    def __init__(self, process: subprocess.Popen[str], began: float) -> None:
        self._process, self._began = process, began

    def screen(self, typed: str | None = None) -> str:
        """What is shown up to the next prompt."""
        if typed:
            print(typed, file=self._process.stdin, flush=True)
        shown = ""
        while not re.search(r"^(Type a move|Took back)", shown, re.MULTILINE):
            shown += next(self._process.stdout)
        return shown

    def now(self) -> Moment:
        return Moment.now(self._began, psutil.Process(self._process.pid))


@contextlib.contextmanager
def playing(game: str, variables: dict[str, str]) -> Iterator[Terminal]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    began = time.perf_counter()
    with subprocess.Popen([*COMMAND, "play", game], env=os.environ | variables, encoding="utf-8", **pipes) as process:
        yield Terminal(process, began)
        process.communicate("quit\n")


def first_game(game: str, variables: dict[str, str]) -> tuple[Moment, Moment]:
    """The first reply, and the first from the compiled search. The person tries one move again and again."""
    with playing(game, variables) as terminal:
        move = re.search(r"Type a move such as (.*), or hint", terminal.screen())[1]
        shown, first = terminal.screen(move), terminal.now()
        while "quick move" in shown.partition("Type a move")[0].rpartition(f" {move}, ")[2]:
            terminal.screen("undo")
            time.sleep(PAUSE)
            shown = terminal.screen(move)
        return first, terminal.now()


def first_prompt(game: str, variables: dict[str, str]) -> Moment:
    with playing(game, variables) as terminal:
        terminal.screen()
        return terminal.now()


def play(trial: Trial) -> None:
    cold = "Cold: to the first reply of `best`, s", "To a reply at full strength, s"
    begin_table("`sparring play`", *cold, f"Warm: to the first prompt, median of {ROUNDS}, s")
    for game in GAMES:
        variables = newly_installed(trial)
        replies = first_game(game, variables)
        prompts = [first_prompt(game, variables) for _ in range(ROUNDS)]
        row([f"`{game}`", *replies, Moment(*map(statistics.median, zip(*prompts, strict=True)))])


def own_turn(http: httpx.Client, table: str) -> dict:
    while (state := http.get(table).json())["thinking"]:
        time.sleep(0.05)
    assert not state["trouble"], state["trouble"]
    return state


def app(trial: Trial) -> None:
    """By the page's requests, without a browser. The processor's time is the server's alone."""
    begin_table("`sparring serve`, cold", "To the list of games, s", f"To the first reply of `{GALLERY_LEVEL}`, s")
    for game in GAMES:
        variables = newly_installed(trial)
        with httpx.Client(timeout=60, trust_env=False) as http:
            began = time.perf_counter()
            with serving(trial.folder, **variables) as links:
                (server,), api = psutil.Process().children(), f"http://{urlsplit(links['link']).netloc}/api/v1"
                http.get(links["link"])
                http.get(f"{api}/games").raise_for_status()
                listed, seats = Moment.now(began, server), len(http.get(f"{api}/games/{game}").json()["seats"])
                order = {"game": game, "seats": ["human", *[GALLERY_LEVEL] * (seats - 1)]}
                table = f"{api}/tables/" + http.post(f"{api}/tables", json=order).raise_for_status().json()["id"]
                move = own_turn(http, table)["position"]["moves"][0]["move"]
                http.post(f"{table}/moves", json={"move": move}).raise_for_status()
                own_turn(http, table)
                row([f"`{game}`", listed, Moment.now(began, server)])


if __name__ == "__main__":
    run_parts({"play": play, "app": app})
