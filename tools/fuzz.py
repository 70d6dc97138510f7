"""Fuzzes one of the parsers in tests/fuzz/targets.py. It needs `pip install atheris`.

    python tools/fuzz.py pdn --seconds 600

It works in build/fuzz/TARGET, and goes on from the corpus there. The shortest input for each place that raises is kept
in `findings`, with its traceback. One that hangs or crashes the interpreter ends the run, and is kept there too.
"""

import argparse
import functools
import inspect
import logging
import os
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType

ROOT = Path(__file__).resolve().parents[1]
sys.path[:1] = [str(ROOT / "src"), str(ROOT / "tests")]  # In place of this folder, where `fuzz` means this file.

from fuzz.common import WORDS  # noqa: E402
from fuzz.targets import TARGETS  # noqa: E402

from sparring import SparringError  # noqa: E402
from sparring.catalog import own_games  # noqa: E402

_KERNELS = ("play_parsed", "add_table")  # Numba compiles from bytecode, so it must find theirs as it was.
_HANG_SECONDS = 120  # Enough to compile a kernel.
_MOST_BYTES, _MOST_MEGABYTES = 4096, 4096


def functions_in(watched: str) -> Iterator[FunctionType]:
    """The functions and methods of these modules and packages of Sparring."""
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(tuple(f"sparring.{one}." for one in watched.split())):
            own = [thing for thing in vars(module).values() if getattr(thing, "__module__", None) == name]
            members = [member for kind in own if isinstance(kind, type) for member in vars(kind).values()]
            for thing in own + members:
                function = inspect.unwrap(thing) if callable(thing) else thing
                if isinstance(function, FunctionType) and function.__name__ not in _KERNELS:
                    yield function


class Run:
    """Tries inputs for so many seconds of CPU time."""

    def __init__(self, target: Callable[[bytes], None], findings: Path, seconds: float) -> None:
        self._target, self._findings = target, findings
        self._end = time.process_time() + seconds
        self._began, self._runs, self._shortest = time.process_time(), 0, dict[str, int]()
        self._data = b""

    def attempt(self, data: bytes) -> None:
        self._runs, self._data = self._runs + 1, data
        try:
            self._target(data)
        except SparringError:
            pass
        except Exception as error:
            self.keep(error)
        if time.process_time() >= self._end:
            spent = time.process_time() - self._began
            print(f"{self._runs} runs, {spent:.0f} CPU seconds, {len(self._shortest)} findings", flush=True)
            os._exit(bool(self._shortest))  # libFuzzer counts only the clock's time, and never returns.

    def keep(self, error: BaseException) -> None:
        data, frames = self._data, traceback.extract_tb(error.__traceback__)
        place = [frame for frame in frames if frame.filename.startswith(str(ROOT))][-1]
        name = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if len(data) < self._shortest.get(name, sys.maxsize):
            self._shortest[name] = len(data)
            (self._findings / name).write_bytes(data)
            report = "".join(traceback.format_exception(error))
            (self._findings / f"{name}.txt").write_text(report, encoding="utf-8", errors="backslashreplace")


def main() -> None:
    import atheris

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "fuzz")
    given = parser.parse_args()
    target, folder = TARGETS[given.target], given.folder.resolve() / given.target
    corpus, findings, scratch = folder / "corpus", folder / "findings", folder / "scratch"
    for part in (corpus, findings, scratch):
        part.mkdir(parents=True, exist_ok=True)
    os.chdir(scratch)
    os.environ |= {"SPARRING_HOME": str(scratch), "SPARRING_LANGUAGE": "en"}
    logging.disable()
    own_games.installed = functools.cache(own_games.installed)  # Each unknown name would list every package.
    for number, seed in enumerate(target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
        target.run(seed)  # This imports and compiles what the target needs.
    for function in set(functions_in(target.watched)):
        atheris.instrument_func(function)
    run = Run(target.run, findings, given.seconds)
    warnings.simplefilter("error")
    threading.excepthook = lambda raised: run.keep(raised.exc_value)
    words = folder / "words"
    words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS))
    limits = (
        f"-dict={words}",
        f"-timeout={_HANG_SECONDS}",
        f"-max_len={_MOST_BYTES}",
        f"-rss_limit_mb={_MOST_MEGABYTES}",
    )
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={findings}{os.sep}", *limits], run.attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
