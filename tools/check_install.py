"""Installs Sparring as a user would, with no extras, and uses it: trains, plays each shipped agent, serves the app.

The installation is outside the checkout and read-only, and every path has a space and Cyrillic in it.
`wheel` is pip with a wheel of the working tree, and `git` is pip with the last commit, from a local git URL.
`pipx` and `uv` install that wheel as a tool. Ways that are named together share their compiled code.
"""

import argparse
import json
import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

ROOT = Path(__file__).resolve().parents[1]
PIP = "-m", "pip", "--quiet", "--disable-pip-version-check"
# Root writes anywhere, unless it gives up that power.
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
OBEYING_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * IS_ROOT


class Installation:
    """Every way installs to the same path, since Numba finds compiled code by its source's path and content."""

    def __init__(self, folder: Path, way: str) -> None:
        self._folder, self._tools = folder, folder / "моя среда"
        self.environment, self.work = self._tools / "venvs" / "sparring", folder / f"мои игры {way}"
        self.work.mkdir()
        self.is_first = not (home := folder / "мой дом").exists()
        kept = {name: value for name, value in os.environ.items() if not re.match("PYTHON|NUMBA|SPARRING|XDG", name)}
        self.variables = kept | {"HOME": str(home), "SPARRING_HOME": str(folder / f"мои данные {way}")}

        programs = self._as_tool(way) if way in ("pipx", "uv") else self._by_pip(way)
        self.command = [*OBEYING_PERMISSIONS, programs / "sparring"]
        self.package = next(self.environment.glob("**/site-packages/sparring"))
        self._set_writable(False)

    def _wheel(self) -> Path:
        if not any(self._folder.glob("*.whl")):
            subprocess.run([sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", self._folder, ROOT], check=True)
        return next(self._folder.glob("*.whl"))

    def _by_pip(self, way: str) -> Path:
        programs = self.environment / ("Scripts" if os.name == "nt" else "bin")
        package = self._wheel() if way == "wheel" else f"git+{ROOT.as_uri()}"
        subprocess.run([sys.executable, "-m", "venv", self.environment], check=True)
        subprocess.run([programs / "python", *PIP, "install", package], check=True)
        return programs

    def _as_tool(self, way: str) -> Path:
        programs = self._tools / "bin"
        places = {"PIPX_HOME": self._tools, "PIPX_BIN_DIR": programs, "PIPX_MAN_DIR": self._tools / "man"}
        places |= {"UV_TOOL_DIR": self.environment.parent, "UV_TOOL_BIN_DIR": programs}
        # Were uv to link to its cache's files, those would become read-only too.
        words = {"pipx": "install --backend pip", "uv": "tool install --link-mode copy --compile-bytecode"}[way]
        command = [sys.executable, "-m", way, *words.split(), "--quiet", "--python", sys.executable, self._wheel()]
        subprocess.run(command, env=os.environ | {name: str(path) for name, path in places.items()}, check=True)
        return programs

    def _set_writable(self, writable: bool) -> None:
        for path in self.environment.rglob("*"):
            if not path.is_symlink():
                mode = path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
                path.chmod(mode | stat.S_IWUSR * writable)

    def remove(self) -> None:
        self._set_writable(True)
        shutil.rmtree(self._tools)

    def start(self, *words: object, **options: Any) -> subprocess.Popen[str]:
        command = [*self.command, *map(str, words), "--json"]
        return subprocess.Popen(
            command, cwd=self.work, env=self.variables, stdout=subprocess.PIPE, encoding="utf-8", **options
        )

    def run(self, *words: object) -> tuple[Any, str]:
        """A command's JSON, and what it said besides."""
        print("sparring", *words, flush=True)
        process = self.start(*words, stderr=subprocess.PIPE)
        answer, notices = process.communicate()
        expect(process.returncode == 0, f"it failed: {answer} {notices}")
        return json.loads(answer), notices


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"The installation is faulty: {otherwise}")


def has_every_file(installed: Installation) -> None:
    listing = subprocess.check_output(["git", "ls-files"], cwd=ROOT / "src" / "sparring", encoding="utf-8")
    missing = [name for name in listing.splitlines() if not (installed.package / name).is_file()]
    expect(not missing, f"it lacks {missing}")


def trains(installed: Installation) -> None:
    words = "train", "2584", "--games", 2000, "--seed", 1, "--out", "мой агент.safetensors"
    _, notices = installed.run(*words, "--plot", "моя кривая.png")
    if installed.is_first:
        expect("Compiling" in notices, f"the first training did not say that it compiles: {notices}")
    expect((installed.work / "моя кривая.png").read_bytes().startswith(b"\x89PNG"), "the plot is no picture")
    _, notices = installed.run(*words, "--resume")
    expect("Compiling" not in notices, f"the second training compiled again: {notices}")
    learned, blind = (
        installed.run("match", "2584", agent, "--games", 20, "--seed", 1)[0]["agents"][0]["score"]
        for agent in ("мой агент.safetensors:depth=1", "random")
    )
    expect(learned > 2 * blind, f"the trained agent scores {learned}, and random play {blind}")


def plays(installed: Installation) -> None:
    for file in sorted(installed.package.glob("games/shipped/*.safetensors")):
        game = installed.run("info", file)[0]["game"]
        seats = 0 if game.startswith("2") else 3 if re.search("^four-in-a-row$|players=3", game) else 2
        agents = ["best:time=10ms", *["random"] * (seats - 1)] if seats else ["best:depth=1"]
        score = installed.run("match", game, *agents, "--games", 6, "--seed", 1)[0]["agents"][0]["score"]
        expect(score > (1 / seats if seats else 5000), f"best scores only {score} in {game}")


def serves(installed: Installation) -> None:
    print("sparring serve", flush=True)
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    server = installed.start("serve", "--port", 0, "--no-browser")
    try:
        link = json.loads(server.stdout.readline())["link"]

        def get(path: str, **body: object) -> str:
            data = json.dumps(body).encode() if body else None
            request = urllib.request.Request(urljoin(link, path), data, {"Content-Type": "application/json"})
            with browser.open(request, timeout=120) as answer:
                return answer.read().decode()

        parts = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css))"', get(link))
        expect(parts and all(map(get, parts)), "the page lacks its scripts or styles")
        table = (
            "/api/v1/tables/" + json.loads(get("/api/v1/tables", game="connect-four", seats=["best", "human"]))["id"]
        )
        deadline = time.monotonic() + 120
        while json.loads(get(table))["position"]["turn"] == 0:
            expect(time.monotonic() < deadline, "the app's opponent does not move")
            time.sleep(0.2)
    finally:
        server.terminate()
        server.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="+", choices=["wheel", "git", "pipx", "uv"])
    ways = dict.fromkeys(parser.parse_args().ways)
    with tempfile.TemporaryDirectory() as folder:
        for way in ways:
            installed = Installation(Path(folder), way)
            before = set(installed.environment.rglob("*"))
            for check in (has_every_file, trains, plays, serves):
                check(installed)
            written = set(installed.environment.rglob("*")) - before
            expect(not written, f"it wrote into itself: {sorted(written)[:5]}")
            installed.remove()
            print(f"{way}: Sparring trains, plays every shipped agent and serves the app.", flush=True)


if __name__ == "__main__":
    main()
