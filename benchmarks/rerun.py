"""Reruns the benchmarks that docs/benchmarks/ lists, and writes each one's tables into its page as it ends.

The pages are the list: each table stands between `<!-- alone: COMMAND -->` and `<!-- end -->`. A command that keeps to
one core and reports no speed says `one core` in place of `alone`, and two such run at once. The headline figures in
docs/benchmarks.md and the README are then brought up to date by hand.
"""

import argparse
import datetime
import re
import shlex
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from common import machine

ROOT = Path(__file__).parents[1]
PAGES = ROOT / "docs" / "benchmarks"
BLOCK = re.compile(r"<!-- (alone|one core): (.*?) -->\n(.*?)<!-- end -->", re.DOTALL)
DATE = re.compile(r"\d{4}-\d\d-\d\d")
_writing = threading.Lock()


class Benchmark(NamedTuple):
    page: Path
    command: str
    alone: bool
    measured: str  # A date, or nothing.


def listed() -> list[Benchmark]:
    return [
        Benchmark(page, command, kind == "alone", "".join(DATE.findall(figures)[-1:]))
        for page in sorted(PAGES.glob("*.md"))
        for kind, command, figures in BLOCK.findall(page.read_text("utf-8"))
    ]


def with_figures(page: str, command: str, figures: str) -> str:
    def renewed(block: re.Match[str]) -> str:
        return f"<!-- {block[1]}: {command} -->\n\n{figures}\n\n<!-- end -->" if block[2] == command else block[0]

    return BLOCK.sub(renewed, page)


def measure(benchmark: Benchmark) -> bool:
    """Whether it ran to its end. If not, the page keeps its last figures, with their date."""
    print("Running", benchmark.command, flush=True)
    began = time.monotonic()
    words = [sys.executable, *shlex.split(benchmark.command)[1:]]
    done = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    print(done.stdout, flush=True)
    if done.returncode:
        return False
    minutes = max(1, round((time.monotonic() - began) / 60))
    company = "" if benchmark.alone else ", beside another run"
    origin = f"*`{benchmark.command}`: {minutes} min{company}. {machine()}, {datetime.date.today()}.*"
    with _writing:
        page = with_figures(benchmark.page.read_text("utf-8"), benchmark.command, f"{done.stdout.strip()}\n\n{origin}")
        benchmark.page.write_text(page, "utf-8", newline="\n")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the commands that contain one of these")
    parser.add_argument("--since", metavar="YYYY-MM-DD", help="leave those that were measured on that day or later")
    parser.add_argument("--list", action="store_true", help="only show what would run")
    given = parser.parse_args()
    chosen = [
        one
        for one in listed()
        if any(word in one.command for word in given.words or [""])
        and not (given.since and one.measured >= given.since)
    ]
    if given.list:
        print("\n".join(one.command for one in chosen))
        return
    failed = [one for one in chosen if one.alone and not measure(one)]
    paired = [one for one in chosen if not one.alone]
    with ThreadPoolExecutor(2) as threads:
        failed += [one for one, ended in zip(paired, threads.map(measure, paired), strict=True) if not ended]
    if failed:
        sys.exit("\n  ".join(["These failed, and keep their earlier figures:", *(one.command for one in failed)]))


if __name__ == "__main__":
    main()
