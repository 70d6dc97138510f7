"""Slides a second on 2048 with the 4x6 network, alternating with TDL2048+ (github.com/moporgic/TDL2048).

TDL2048 names the peer's program, or several builds of it separated as in PATH. Builds that were profiled for
temporal coherence or for 2-ply search may be given in TDL2048_TC and TDL2048_2PLY. Every build runs in every
round, with huge pages, and the one with the best median is reported.

With --avx2, Sparring is compiled for a Zen 3, which has no AVX-512. TDL2048_AVX2 then names the peer, built likewise.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from common import begin_table, needed, row, settings, sparring

Run = Callable[[int], tuple[float, float]]  # From a seed to slides a second and an average score.
_BUILDS = "TDL2048", "TDL2048_TC", "TDL2048_2PLY"


def builds(variable: str) -> list[str]:
    return (os.environ.get(variable) or needed("TDL2048")).split(os.pathsep)


def peer_log(program: str, words: str, seed: int, files: Sequence[object] = ()) -> str:
    command = [program, "-%", "none", "-s", str(seed), *words.split(), *map(str, files)]
    print(*command, file=sys.stderr, flush=True)
    environment = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def peer(program: str, words: str, seed: int, files: Sequence[object] = ()) -> tuple[float, float]:
    """The peer's own figures: its speed, added up over its threads, and its last block's average."""
    log = peer_log(program, f"-n 4x6patt {words}", seed, files)
    threads: dict[str, list[tuple[float, float]]] = {}
    for milliseconds, speed, thread in re.findall(r"^\d+/\d+ (\d+)ms ([\d.]+)ops(.*)$", log, re.MULTILINE):
        threads.setdefault(thread, []).append((float(speed), float(milliseconds)))
    total = sum(statistics.fmean(*zip(*blocks, strict=True)) for blocks in threads.values())
    return total, float(re.findall(r"local: +avg=(\d+)", log)[-1])


def train(out: Path, rule: str, games: int, threads: int, seed: int) -> tuple[float, float]:
    method = settings(preset="plain", network="4x6", rule=rule, alpha=1.0 if rule == "tc" else 0.1)
    run = sparring(
        "train", "2048", "--games", games, "--threads", threads, *method, "--seed", seed, "--out", out, "--force"
    )
    return run["moves_per_second"], run["average_score"]


def two_ply(agent: Path, games: int, seed: int) -> tuple[float, float]:
    match = sparring("match", "2048", f"{agent}:depth=2", "--games", games, "--seed", seed)
    slides = match["plies"] / 2 - games  # A drop follows each slide, and two open the game.
    return slides / match["seconds"], match["agents"][0]["score"]


def compare(title: str, ours: Run, theirs: Sequence[Run], rounds: int) -> None:
    results = [[run(seed) for run in (ours, *theirs)] for seed in range(1, rounds + 1)]
    mine, *others = zip(*results, strict=True)
    best = max(others, key=lambda runs: statistics.median(speed for speed, _ in runs))
    speeds = [statistics.median(speed for speed, _ in runs) for runs in (mine, best)]
    ratios = sorted(one[0] / other[0] for one, other in zip(mine, best, strict=True))
    spread = f" ({ratios[0]:.2f} to {ratios[-1]:.2f})" if rounds > 1 else ""
    scores = [f"{statistics.fmean(score for _, score in runs):,.0f}" for runs in (mine, best)]
    row([title, *(f"{speed:,.0f}" for speed in speeds), f"{speeds[0] / speeds[1]:.2f}{spread}", *scores])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--avx2", action="store_true")
    given = parser.parse_args()
    if given.avx2:
        os.environ.update(NUMBA_CPU_NAME="znver3", NUMBA_CPU_FEATURES="-avx512f")
    rounds = given.rounds
    td, tc, search = [needed("TDL2048_AVX2").split(os.pathsep)] * 3 if given.avx2 else map(builds, _BUILDS)
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.safetensors"), Path(folder, "theirs.w")
        sparring("train", "2048", "--games", 1, *settings(preset="plain"), "--out", ours)
        sparring("match", "2048", ours, "--games", 1)  # So that no match's time includes compiling.
        begin_table("Run", "Sparring", "TDL2048+", "Ratio (range)", "Sparring's score", "TDL2048+'s score")
        peers = [partial(peer, build, "-a 0.1 -t 20") for build in td]
        compare("TD(0), 20,000 games", partial(train, ours, "td", 20_000, 1), peers, rounds)
        peers = [partial(peer, build, "-a 1.0 coherence -t 8") for build in tc]
        compare("Temporal coherence, 8,000 games", partial(train, ours, "tc", 8_000, 1), peers, rounds)
        peers = [partial(peer, build, f"-a 0.1 -t 20 -p 2 {mode}") for build in td for mode in ("", "noshm")]
        compare("TD(0), two threads, 20,000 games", partial(train, ours, "td", 20_000, 2), peers, rounds)
        two, one = (partial(train, ours, "td", 20_000, threads) for threads in (2, 1))
        compare("The same, with our own one thread as the peer", two, [one], rounds)
        peers = [partial(peer, build, "-a 0.1 -t 50", files=["-o", theirs]) for build in td]
        compare("TD(0), 50,000 games", partial(train, ours, "td", 50_000, 1), peers, 1)
        peers = [partial(peer, build, "-d 2p -e 1x100", files=["-i", theirs]) for build in search]
        compare("Those networks at 2-ply, 100 games", partial(two_ply, ours, 100), peers, rounds)


if __name__ == "__main__":
    main()
