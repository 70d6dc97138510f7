"""What the benchmarks share: running Sparring as a user would, and printing Markdown tables."""

import argparse
import contextlib
import functools
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMMAND = [sys.executable, "-m", "sparring"]
# The strongest search that needs no training, in each game.
SEARCHES = {"connect-four": "mcts:playouts=guided", "othello": "minimax"}
ROUNDS = 5
# A virtual machine may call any of them just "AMD EPYC", so they go by family and model.
GENERATIONS = {("25", "1"): "Zen 3", ("26", "2"): "Zen 5"}
# By the flag that Linux reports, the widest first.
VECTORS = {"avx512f": "AVX-512", "avx2": "AVX2", "avx": "AVX", "sse2": "SSE2", "sve": "SVE", "asimd": "NEON"}


def processor(cpuinfo: str) -> str:
    """A processor's model and its widest vector instructions, from the text of Linux's /proc/cpuinfo."""
    facts = dict(re.findall(r"^(\S.*?)\s*: (.*)", cpuinfo, re.MULTILINE))
    flags = facts.get("flags", facts.get("Features", "")).split()
    vectors = next((name for flag, name in VECTORS.items() if flag in flags), "vectors not recorded")
    name = facts.get("model name") or platform.processor() or platform.machine()
    if "cpu family" not in facts:
        return f"{name} ({vectors})"
    family, model = facts["cpu family"], facts["model"]
    return f"{name} {GENERATIONS.get((family, model), f'family {family} model {model}')} ({vectors})"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    cores, python = f"{os.cpu_count()} cores", f"Python {platform.python_version()}"
    return ", ".join([processor(info.read_text() if info.exists() else ""), cores, platform.system(), python])


@functools.cache
def _name_machine() -> None:
    print("Measuring on", machine(), file=sys.stderr, flush=True)


def sparring(*words: object) -> dict[str, Any]:
    """Run a command and return its JSON. Its progress goes to standard error."""
    print("sparring", *words, file=sys.stderr, flush=True)
    done = subprocess.run([*COMMAND, *map(str, words), "--json"], stdout=subprocess.PIPE, text=True, check=True)
    return dict(json.loads(done.stdout))


def whole_command(*words: object, statuses: Sequence[int] = (0,), **variables: object) -> tuple[float, float]:
    """A command's seconds from start to exit, and its peak megabytes. It needs Linux."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    began = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, words)], stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - began, usage.ru_maxrss / 1024


@contextlib.contextmanager
def serving(folder: Path, *words: str, **environment: str) -> Iterator[dict[str, str]]:
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", "--json", *words]
    environment = os.environ | {"SPARRING_HOME": str(folder / "home"), **environment}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        try:
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()


def needed(variable: str) -> str:
    """An environment variable that names a peer, or other people's data."""
    return os.environ.get(variable) or sys.exit(f"Set {variable}, as docs/benchmarks.md explains.")


def outside(*parts: str) -> Path:
    return Path(needed("SPARRING_TEST_DATA"), "outside", *parts)


def settings(**given: object) -> list[str]:
    return [word for key, value in given.items() for word in ("--set", f"{key}={value}")]


def timed_as(agent: str, seconds: float) -> str:
    return f"{agent}{',' if ':' in agent else ':'}time={seconds}s"


def begin_table(*headings: str) -> None:
    _name_machine()
    print()
    row(headings)
    print("|" + "---|" * len(headings), flush=True)


def row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """A row with two speeds, taken in turn, and their ratio."""
    pairs = [(ours(), theirs()) for _ in range(ROUNDS)]
    ratios, medians = [one / other for one, other in pairs], map(statistics.median, zip(*pairs, strict=True))
    spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    row([name, *(f"{speed / 1e6:.1f}M" for speed in medians), spread])


def score(match: dict[str, Any]) -> str:
    """The first agent's mean score, with half its 95% interval."""
    agent = match["agents"][0]
    return f"{agent['score']:,.0f} ± {(agent['interval'][1] - agent['interval'][0]) / 2:,.0f}"


def reaching(match: dict[str, Any], *tiles: int) -> str:
    return ", ".join(f"{tile}: {match['reached'].get(str(tile), 0):.1%}" for tile in tiles)


def shown(result: dict[str, Any]) -> str:
    """A share of the point, with its 95% interval."""
    return "{:.3f} ({:.3f} to {:.3f})".format(result["score"], *result["interval"])


def against(game: object, agent: object, *opponents: object, games: int = 600, options: Sequence[object] = ()) -> Any:
    """The first agent's result in a match."""
    return sparring("match", game, agent, *opponents, "--games", games, "--seed", 1, *options)["agents"][0]


def outcome(result: dict[str, Any]) -> str:
    return f"{shown(result)}; {result['wins']} won, {result['draws']} drawn, {result['losses']} lost"


def run_parts(parts: Mapping[str, Callable[["Trial"], None]]) -> None:
    """Run the parts that the command line names, or all."""
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--threads", type=int, default=2, help="for training")
    parser.add_argument("--time", help="train for this long, in place of each part's own time")
    parser.add_argument("--keep", type=Path, help="a folder for the agents; those already in it are not trained again")
    given = parser.parse_args()
    if unknown := [part for part in given.parts if part not in parts]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as folder:
        for part in given.parts or parts:
            parts[part](Trial(given.keep or Path(folder), given.threads, given.time))


@dataclass(frozen=True)
class Trial:
    folder: Path
    threads: int
    time: str | None

    def train(self, game: str, learner: str, time: str, seed: int = 1, **given: object) -> tuple[Path, str]:
        """An agent with the default settings but for those given, and how it was trained."""
        time = self.time or time
        file = self.folder / re.sub(
            r"[:=,/]", "-", f"{'-'.join([game, learner, *given, time])}-{self.threads}-{seed}.safetensors"
        )
        if not file.exists():
            budget = "--time", time, "--threads", self.threads
            sparring("train", game, "--learner", learner, *budget, *settings(**given), "--seed", seed, "--out", file)
        games = sparring("info", file)["games"]
        return file, f"{time} on {self.threads} thread{'s' * (self.threads > 1)}, {games:,} games"


class Timed:
    """Wraps an agent, and notes how long it thinks where it has a choice. Preparing does not count."""

    def __init__(self, agent: Any) -> None:
        self.agent, self.seconds = agent, list[float]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.agent, name)

    def spawn(self) -> "Timed":
        """Another, for a game at the same time, whose thinking is noted here too."""
        other = Timed(self.agent.spawn())
        other.seconds = self.seconds
        return other

    def choose(self, position: Any) -> Any:
        if len(position.moves()) == 1:
            return position.moves()[0]
        getattr(self.agent, "prepare", lambda: None)()
        began, move = time.perf_counter(), self.agent.choose(position)
        self.seconds.append(time.perf_counter() - began)
        return move

    def __str__(self) -> str:
        return f"{mean_ms(self)[0]} ms"


def mean_ms(*agents: Any) -> list[str]:
    return [f"{1000 * sum(one.seconds) / len(one.seconds):.1f}" for one in agents]
