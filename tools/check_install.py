"""Installs Sparring as a user would, with no extras, and uses it: trains, plays each shipped agent, serves the app.

The installation is outside the checkout and read-only, and every path has a space and Cyrillic in it.
`wheel` builds a wheel from the working tree. `git` installs the last commit from a local git URL.
"""

import argparse
import json
import os
import re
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
    def __init__(self, folder: Path, source: str) -> None:
        self.environment, self.work = folder / "моя среда", folder / "мои игры"
        self.work.mkdir()
        programs = self.environment / ("Scripts" if os.name == "nt" else "bin")
        self.command = [*OBEYING_PERMISSIONS, programs / "sparring"]
        kept = {name: value for name, value in os.environ.items() if not re.match("PYTHON|NUMBA|SPARRING|XDG", name)}
        self.variables = kept | {"HOME": str(folder / "мой дом"), "SPARRING_HOME": str(folder / "мои данные")}

        subprocess.run([sys.executable, "-m", "venv", self.environment], check=True)
        pip, package = [programs / "python", *PIP], f"git+{ROOT.as_uri()}"
        if source == "wheel":
            subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
            package = str(next(folder.glob("*.whl")))
        subprocess.run([*pip, "install", package], check=True)
        self.package = next(self.environment.glob("**/site-packages/sparring"))
        for path in self.environment.rglob("*"):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))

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
    parser.add_argument("source", choices=["wheel", "git"])
    source = parser.parse_args().source
    with tempfile.TemporaryDirectory() as folder:
        installed = Installation(Path(folder), source)
        before = set(installed.environment.rglob("*"))
        for check in (has_every_file, trains, plays, serves):
            check(installed)
        written = set(installed.environment.rglob("*")) - before
        expect(not written, f"it wrote into itself: {sorted(written)[:5]}")
    print(f"Installed from {source}, Sparring trains, plays every shipped agent and serves the app.")


if __name__ == "__main__":
    main()
