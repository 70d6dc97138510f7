"""How long the tests take: all of them from a cold cache, and the quick tier from a warm one."""

import os
import re
import resource
import subprocess
import sys
import time
from pathlib import Path

from common import Trial, begin_table, row, run_parts


def timed(target: str, **variables: str) -> None:
    before, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    root, environment = Path(__file__).parents[1], os.environ | variables
    done = subprocess.run(["make", target], cwd=root, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stdout)
    seconds, busy = time.monotonic() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    begin_table("Command", "Tests", "Minutes", "Of processor time")
    row([f"`make {target}`", re.findall(r"\d+ passed", done.stdout)[-1], f"{seconds / 60:.1f}", f"{busy / 60:.1f}"])


def cold(trial: Trial) -> None:
    timed("test", NUMBA_CACHE_DIR=str(trial.folder))


def quick(_: Trial) -> None:
    subprocess.run(["make", "quick"], cwd=Path(__file__).parents[1], stdout=subprocess.DEVNULL, check=True)
    timed("quick")


if __name__ == "__main__":
    run_parts({"cold": cold, "quick": quick})
