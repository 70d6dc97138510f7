"""How time and memory grow when a job is ten times as large, and how soon what is past a limit is refused."""

import contextlib
import functools
import io
import logging
import os
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from common import Trial, begin_table, row, run_parts, serving

import sparring
from sparring.cli.main import run
from sparring.formats.openings import read_openings
from sparring.games.draughts.pdn.format import Pdn
from sparring.study.replay import replay
from sparring.table.history import History, Seat, Setup
from sparring.util.text_file import TextFile

Job = Callable[[], object]
DRAUGHTS = sparring.game("draughts")
OPENING = "1. c3-d4 f6-e5 2. d4:f6 g7:e5 3. g3-h4 b6-a5"
ROUNDS = 3


def reading(name: str, text: str) -> Job:
    Path(name).write_text(text, "utf-8")
    return lambda: sum(game.plies for game in replay(TextFile(Path(name)), None))


def comment(words: int) -> Job:
    return reading("a.pdn", f"{OPENING} {{{'word ' * words}}}")


def record(games: int) -> Job:
    Path("games.jsonl").unlink(missing_ok=True)
    sparring.match("connect-four", ["random"] * 2, games=games, seed=1, record="games.jsonl")
    return reading("games.jsonl", Path("games.jsonl").read_text())


def openings(count: int) -> Job:
    Path("openings.txt").write_text("c3-d4 f6-e5 d4:f6\n" * count)
    return lambda: read_openings(TextFile(Path("openings.txt")), DRAUGHTS, [Pdn()])


def long_line(plies: int) -> Job:
    return functools.partial(sparring.game("sticks:pile=1000").parse, "start" + " 1" * plies)


def hub_lines(count: int) -> Job:
    def serve() -> None:
        sys.stdin = io.StringIO("hub\ninit\n" + "ping\n" * count)
        with contextlib.redirect_stdout(io.StringIO()):
            run(["engine", "draughts", "first"])

    return serve


def history(games: int) -> Job:
    kept, chance = History(Path(f"{games}.sqlite")), random.Random(1)
    for _ in range(games):
        kept.open(Setup("sticks", [Seat("human"), Seat("best")], 1), f"pupil {chance.randrange(30)}")
    return lambda: kept.latest("a newcomer", 50)


JOBS: dict[str, tuple[int, Callable[[int], Job]]] = {
    "PDN: games": (500, lambda count: reading("a.pdn", f'[Event "a"]\n{OPENING} *\n\n' * count)),
    "PDN: variations of one move": (1000, lambda count: reading("a.pdn", OPENING + " (3... b6-c5)" * count)),
    "PDN: words in one comment": (10_000, comment),
    "PDN: words in one very long comment": (100_000, comment),
    "PDN: words above the first game": (10_000, lambda count: reading("a.pdn", "some_word " * count + OPENING)),
    "PDN: comments never closed": (500, lambda count: reading("a.pdn", f'[Event "a"]\n{OPENING} {{ a\n' * count)),
    "PDN: repeats of one tag": (5000, lambda count: reading("a.pdn", '[Event "a"]\n[Event "b"]\n' * count + OPENING)),
    "A record: games": (50, record),
    "Openings": (100, openings),
    "A position: moves": (99, long_line),
    "Hub: lines": (1000, hub_lines),
    "A match: games": (2000, lambda count: lambda: sparring.match("connect-four", ["random"] * 2, games=count, seed=1)),
    "The history: games, to list a pupil's": (2000, history),
}


def cost(job: Job) -> tuple[float, int]:
    """The least processor seconds of some rounds, and the peak bytes that Python and NumPy allocate."""
    seconds = []
    for _ in range(ROUNDS):
        began = time.process_time()
        job()
        seconds.append(time.process_time() - began)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak


def growth(trial: Trial) -> None:
    os.chdir(trial.folder)
    logging.disable()
    begin_table("Job", "Size", "Time, ms", "Memory, KB", "Ten times the size: time", "Memory")
    for name, (size, make) in JOBS.items():
        (seconds, peak), (more_seconds, higher_peak) = (cost(make(count)) for count in (size, 10 * size))
        ratios = f"{more_seconds / seconds:.1f} times", f"{higher_peak / peak:.1f} times"
        row([name, f"{size:,}", f"{1000 * seconds:,.1f}", f"{peak >> 10:,}", *ratios])


def refusals(trial: Trial) -> None:
    def timed(name: str, refused: Callable[[], bool]) -> None:
        refused()  # Imports and compiling are not counted.
        began = time.perf_counter()
        assert refused(), name
        row([name, f"{1000 * (time.perf_counter() - began):,.0f}"])

    def command(line: str) -> Callable[[], bool]:
        def refused() -> bool:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                return run(line.split()) != 0

        return refused

    os.chdir(trial.folder)
    Path("deep.pdn").write_text(OPENING + " (" * 100_000)
    Path("deep.jsonl").write_text('{"moves": ' + "[" * 100_000)
    Path("large.jpg").write_bytes(bytes(41 << 20))
    begin_table("Past a limit", "Refused in, ms")
    timed("PDN with variations 100,000 deep", command("replay deep.pdn"))
    timed("A record with lists 100,000 deep", command("replay deep.jsonl"))
    timed("A photo of 41 MB", command("see large.jpg"))
    timed("A board of 1,000,000 rows", command("play go:size=1000000"))
    timed("A memory budget of 9,000 GB", command("train 2584 --memory 9000G"))
    timed("A tournament of 200 agents", command("tournament sticks" + " random" * 200))
    timed("A drawn tree of depth 30", command("analyse connect-four --agent greedy --tree tree.svg --depth 30"))
    with serving(trial.folder, "--no-warm-up") as links, httpx.Client(trust_env=False, timeout=60) as http:

        def request(route: str, **body: object) -> Callable[[], bool]:
            return lambda: http.post(f"http://{urlsplit(links['link']).netloc}/api/v1{route}", **body).is_client_error

        timed("A request of 1 MB", request("/tables", json={"game": "x" * (1 << 20)}))
        timed("A PDN upload of 9 MB", request("/pdn/read", content=bytes(9 << 20)))
        timed("A line of 2,000 plies to review", request("/review", json={"game": "sticks", "moves": ["1"] * 2000}))


if __name__ == "__main__":
    run_parts({"growth": growth, "refusals": refusals})
