"""Runs Windows' Python under Wine, with this checkout installed in it. The arguments are that Python's.

    python tools/wine.py -X utf8 -m pytest tests/windows
    python tools/wine.py --extras -X utf8 -m pytest tests/formats

The first run sets it up in .venv/windows. That needs x86-64 Linux, micromamba, and Debian's wine, wine64, binutils and
locales. The Windows is a Russian school's: its code pages are 1251 and 866, and its user has a Cyrillic name.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv" / "windows"
PREFIX, BASE, ENVIRONMENT, LOCALES = (FOLDER / name for name in ("prefix", "python", "environment", "locales"))
PYTHON = ENVIRONMENT / "Scripts" / "python.exe"
EXTRAS = "test,onnx,rl,openspiel,cluster,lego"
# Windows' clock ticks 64 times a second. Dask waits to see it stand still, which Wine's never does.
COARSE_CLOCK = """import functools, time
time.time = functools.partial(lambda fine: int(fine() * 64) / 64, time.time)
"""
VARIABLES = os.environ | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # Wine's C library lacks functions that NumPy calls, so Python's own copy comes first. .NET and HTML are not needed.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
    "LOCPATH": str(LOCALES),
    "LC_ALL": "ru_RU.UTF-8",
    "USER": "Анна Ли",
    "NUMBA_CACHE_DIR": r"C:\numba",  # Not beside the source, where Linux keeps its own.
}


def status_of(*words: object, **options: Any) -> int:
    """Under Wine, Python cannot start if its output is a file. So unless it is a terminal, it goes through a pipe."""
    command = list(map(str, words))
    if sys.stdout.isatty() and sys.stderr.isatty():
        return subprocess.call(command, env=VARIABLES, **options)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay:
        return subprocess.call(command, env=VARIABLES, stdout=relay.stdin, stderr=relay.stdin, **options)


def run(*words: object) -> None:
    if status := status_of(*words, cwd=ROOT, stdin=subprocess.DEVNULL):
        sys.exit(f"{' '.join(map(str, words))} ended with status {status}.")


def as_windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def make_windows() -> None:
    LOCALES.mkdir(parents=True)
    run("localedef", "--inputfile", "ru_RU", "--charmap", "UTF-8", LOCALES / VARIABLES["LC_ALL"])
    run("wine", "winecfg", "/v", "win10")
    # Wheels built with Rust ask for random bytes by a name that Wine 8 lacks. This library forwards it to the old one.
    exports = FOLDER / "random.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
    library = PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    run("ld", "-m", "i386pep", "--shared", "--entry", 0, "--output", library, exports)


def make_python() -> None:
    """3.11, since later ones fail under Wine 8 in `platform`."""
    conda = "--platform", "win-64", "--channel", "conda-forge", "--prefix", BASE
    run("micromamba", "create", "--yes", "--quiet", *conda, "python=3.11")
    shutil.rmtree(BASE / "lib")  # Linux's micromamba puts pip here, which Windows would take for `Lib`.
    run("wine", BASE / "python.exe", "-m", "venv", as_windows_path(ENVIRONMENT))
    (ENVIRONMENT / "Lib" / "site-packages" / "sitecustomize.py").write_text(COARSE_CLOCK, encoding="ascii")


def install(stamp: Path, *packages: str) -> None:
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        options = "--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"
        run("wine", PYTHON, "-m", "pip", "install", *options, "--editable", *packages)
        stamp.touch()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--extras", action="store_true", help="install what the rest of the tests need, too")
    options, arguments = parser.parse_known_args()
    if not (made := FOLDER / ".made").exists():
        shutil.rmtree(FOLDER, ignore_errors=True)
        make_windows()
        make_python()
        made.touch()
    install(FOLDER / ".runtime", ".", "pytest", "httpx")
    if options.extras:
        install(FOLDER / ".extras", f".[{EXTRAS}]")
    return status_of("wine", PYTHON, *arguments)


if __name__ == "__main__":
    sys.exit(main())
