"""What the benchmarks share: running Sparring as a user would, and printing Markdown tables."""

import json
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

COMMAND = [sys.executable, "-m", "sparring"]


def sparring(*words: object) -> dict[str, Any]:
    """Run a command and return its JSON. Its progress goes to standard error."""
    print("sparring", *words, file=sys.stderr, flush=True)
    done = subprocess.run([*COMMAND, *map(str, words), "--json"], stdout=subprocess.PIPE, text=True, check=True)
    return dict(json.loads(done.stdout))


def settings(**given: object) -> list[str]:
    return [word for key, value in given.items() for word in ("--set", f"{key}={value}")]


def begin_table(*headings: str) -> None:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    cpu = names[0].partition(": ")[2] if names else platform.processor()
    print(f"\n{cpu}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}\n")
    row(headings)
    print("|" + "---|" * len(headings), flush=True)


def row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def score(match: dict[str, Any]) -> str:
    """The first agent's mean score, with half its 95% interval."""
    agent = match["agents"][0]
    return f"{agent['score']:,.0f} ± {(agent['interval'][1] - agent['interval'][0]) / 2:,.0f}"


def reaching(match: dict[str, Any], *tiles: int) -> str:
    return ", ".join(f"{tile}: {match['reached'].get(str(tile), 0):.1%}" for tile in tiles)
