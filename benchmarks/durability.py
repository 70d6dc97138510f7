"""Kills, a full disk, and two programs on one folder. Whatever was acknowledged must be there afterwards.

It needs Linux. `full-disk` and `full-club` mount a small disk in memory, in a namespace of their own, by `unshare`.
"""

import contextlib
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
from club_work import CLERKS, GAME, NAMES, opens_whole, record
from common import COMMAND, Trial, begin_table, row, run_parts

from sparring.formats import agent_file

KILLS, CLUB_KILLS, GAMES = 100, 30, 300
RUNS = {
    "tiles": "2584:rows=3,cols=3 --set weights=6000000",
    "table": "tic-tac-toe --learner q-table",
    "boxes": "sticks --learner matchbox",
}
PLAYERS, LONGEST_LIFE = 3, 0.6  # Of a server, in seconds.
SAVING = 0.1  # Seconds. Few moments fall in a save, so every second kill comes this soon after one begins.
IMPORTS, IMPORTED = 30, 2500  # The games of each file are more than the library adds at once.
DISK, SPARE = "8m", range(0, 400_000, 8192)  # With so many bytes left, it fills at another point each time.
OLD_HISTORY = Path(__file__).parents[1] / "tests" / "data" / "format-1" / "home" / "history.sqlite"
Acknowledged = dict[str, list[str]]


def start(*words: object, home: Path, **variables: object) -> subprocess.Popen[str]:
    given = {name: str(value) for name, value in {"SPARRING_HOME": home, "PYTHONUNBUFFERED": 1, **variables}.items()}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, words)], env=os.environ | given, text=True, **pipes)


def finish(process: subprocess.Popen[str]) -> tuple[int, str, str]:
    out, error = process.communicate()
    assert "Traceback" not in error, error
    return process.returncode, out, error


def games_in(file: Path) -> int:
    """Opening verifies the checksum."""
    return agent_file.load(file).header.games


def training(trial: Trial) -> None:
    """Each run resumes the last."""
    chance, moments, lives = random.Random(1), Counter[str](), {}

    def begin(name: str) -> subprocess.Popen[str]:
        file = trial.folder / f"{name}.safetensors"
        words = *RUNS[name].split(), "--games", GAMES, "--out", file, *["--resume"] * file.exists()
        (process := start("train", *words, home=trial.folder)).stdout.readline()
        return process

    for name in [*RUNS] * 2:  # The second time, nothing is compiled.
        process, began = begin(name), time.monotonic()
        next(line for line in process.stdout if "Saved" in line)
        lives[name] = 1.1 * (time.monotonic() - began)
        assert finish(process)[0] == 0
    for name in itertools.cycle(RUNS):
        before, process = games_in(file := trial.folder / f"{name}.safetensors"), begin(name)
        temporary = f".sparring-*-{process.pid}-*"
        if moments.total() % 2:
            time.sleep(chance.uniform(0, lives[name]))
        else:
            while process.poll() is None and not any(trial.folder.glob(temporary)):
                time.sleep(0.001)
            time.sleep(chance.uniform(0, SAVING) ** 2 / SAVING)
        process.kill()
        (status, out, _), gained = finish(process), games_in(file) - before
        assert gained == GAMES or (gained == 0 and "Saved" not in out)
        if status:
            moments["during" if any(trial.folder.glob(temporary)) else "after" if gained else "before"] += 1
        if moments.total() == KILLS:
            break
    begin_table("Training killed", "Before its save", "During it", "After it", "Files that opened whole")
    row([moments.total(), moments["before"], moments["during"], moments["after"], moments.total()])


@contextlib.contextmanager
def server(home: Path) -> Iterator[tuple[subprocess.Popen[str], httpx.Client]]:
    process = start("serve", "--port", 0, "--no-browser", "--no-warm-up", "--json", home=home)
    address = f"http://{urlsplit(json.loads(process.stdout.readline())['link']).netloc}/api/v1"
    try:
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as http:
            yield process, http
    finally:
        process.kill()
        finish(process)


def play(http: httpx.Client, seed: int, most: int = 10**9) -> tuple[Acknowledged, int | None]:
    """Makes moves until the server is gone or refuses. Returns those that it acknowledged, and the refusal's status."""
    chance, made = random.Random(seed), Acknowledged()
    with contextlib.suppress(httpx.TransportError):
        while sum(map(len, made.values())) < most:
            answer = http.post("/tables", json={"game": "connect-four", "seats": ["human", "human"]})
            while answer.is_success and not (state := answer.json())["over"]:
                moves, move = made.setdefault(state["id"], []), chance.choice(state["position"]["moves"])["move"]
                answer = http.post(f"/tables/{state['id']}/moves", json={"move": move})
                moves += [move] * answer.is_success
            if not answer.is_success:
                return made, answer.status_code
    return made, None


def lost(http: httpx.Client, made: Acknowledged) -> int:
    missing = 0
    for table, moves in made.items():
        stored = [one["move"] for one in http.get(f"/tables/{table}").json().get("moves", ())]
        missing += sum(stored[ply : ply + 1] != [move] for ply, move in enumerate(moves))
        http.post(f"/tables/{table}/resign")  # Open games have a limit.
    return missing


def killed_server(trial: Trial) -> None:
    chance, made, counts = random.Random(1), Acknowledged(), Counter[str]()
    for kills in range(KILLS + 1):
        with server(trial.folder) as (process, http), ThreadPoolExecutor(PLAYERS) as players:
            counts.update(moves=sum(map(len, made.values())), lost=lost(http, made))
            if kills < KILLS:
                playing = [players.submit(play, http, chance.getrandbits(32)) for _ in range(PLAYERS)]
                time.sleep(chance.uniform(0, LONGEST_LIFE))
                process.kill()
                made = {table: moves for one in playing for table, moves in one.result()[0].items()}
    begin_table("Server killed", "Moves acknowledged", "Lost")
    row([KILLS, f"{counts['moves']:,}", counts["lost"]])


def killed_club(trial: Trial) -> None:
    """All the clerks work at once, so their changes share commits."""
    home, chance, wrong, cut, whole = trial.folder / "club", random.Random(1), Counter[str](), 0, 0
    clerks = {name: kind(home) for name, kind in CLERKS.items()}
    for kills in range(CLUB_KILLS + 1):
        with server(home) as (process, http), ThreadPoolExecutor(len(clerks)) as workers:
            wrong.update({name: clerk.wrong(http) for name, clerk in clerks.items()})
            whole += bool(kills) and opens_whole(home)
            if kills < CLUB_KILLS:
                assert not any(clerk.work(http, 1) for clerk in clerks.values())  # Now nothing is left to load.
                working = [workers.submit(clerk.work, http) for clerk in clerks.values()]
                time.sleep(chance.uniform(0, LONGEST_LIFE))
                while kills % 2 and not any(home.glob("*-journal")):
                    time.sleep(0.0005)
                process.kill()
                assert not any(one.result() for one in working)
                cut += any(home.glob("*-journal"))
    begin_table(
        f"Server killed {CLUB_KILLS} times, {cut} in a transaction", "Changes acknowledged", "Lost or half made"
    )
    for name, clerk in clerks.items():
        row([name, f"{clerk.acknowledged:,}", wrong[name]])
    print(f"\nBoth files passed SQLite's checks {whole} times of {CLUB_KILLS}.")


def killed_import(trial: Trial) -> None:
    """Each kill comes soon after a batch's transaction begins."""
    home, chance, left, files = trial.folder / "imports", random.Random(1), Counter[int](), list[Path]()

    def ask(*words: object) -> Any:
        return json.loads(finish(start("library", *words, "--json", home=home))[1])

    def found() -> int:
        answer = ask("find", GAME, "--most", 0)
        assert answer["count"] == sum(move["games"] for move in answer["moves"])  # By the tags, and by the index.
        assert opens_whole(home)
        return int(answer["count"])

    before, journal, cut = found(), home / "library.sqlite-journal", 0
    for number in range(IMPORTS):
        files.append(file := trial.folder / f"games-{number}.jsonl")
        file.write_text(record(f"n{number}", IMPORTED))
        process = start("library", "add", file, home=home)
        for wanted in [True, False, True][: 1 + number % 2 * 2]:
            while process.poll() is None and journal.exists() != wanted:
                time.sleep(0.0005)
        time.sleep(chance.uniform(0, SAVING))
        process.kill()
        out, cut = finish(process)[1], cut + journal.exists()
        left[gained := found() - before] += 1
        assert gained == IMPORTED or "added" not in out
        before += gained
    ask("add", *files)
    kept = ", ".join(f"{games:,} ({times} times)" for games, times in sorted(left.items()))
    begin_table("Import killed", "In a transaction", f"Games kept, of {IMPORTED:,}", "Games after running it again")
    row([IMPORTS, cut, kept, f"{found():,} of {IMPORTS * IMPORTED:,}"])


def fill(disk: Path, spare: int = 0) -> Path:
    with contextlib.suppress(OSError), (ballast := disk / "ballast").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    os.truncate(ballast, max(ballast.stat().st_size - spare, 0))
    return ballast


def small_disk(trial: Trial, part: str) -> Path | None:
    """It is None in the first process, once a second has run the part with the disk mounted."""
    if "SMALL_DISK" in os.environ:
        return Path(os.environ["SMALL_DISK"])
    inside = f'mount -t tmpfs -o size={DISK} none "$SMALL_DISK" && exec "$@"'
    words = "unshare", "--map-root-user", "--mount", "sh", "-c", inside, "-", sys.executable, __file__, part
    subprocess.run(words, env=os.environ | {"SMALL_DISK": str(trial.folder)}, check=True)
    return None


def full_disk(trial: Trial) -> None:
    if not (disk := small_disk(trial, "full-disk")):
        return
    begin_table("On a full disk", "What happened", "Afterwards")
    with server(disk) as (_, http):
        ballast = fill(disk, 200_000)
        made, status = play(http, 1)
        ballast.unlink()
        moves, went_on = sum(map(len, made.values())), play(http, 2, 1)[1] is None
    with server(disk) as (_, http):
        afterwards = f"{lost(http, made)} lost. With room again, it {'went on' if went_on else 'stayed stuck'}."
    row(["The server", f"{moves} moves acknowledged, then status {status}", afterwards])

    words = "train", "sticks", "--games", 100, "--out", (file := disk / "boxes.safetensors")
    finish(start(*words, home=disk))
    fill(disk)
    status, _, error = finish(start(*words, "--resume", home=disk))
    row(["Training", f"Exit status {status}, and {len(error.splitlines())} line", f"{games_in(file)} of 100 games"])
    fill(disk, 20_000)
    words = "match", "sticks", "random", "random", "--games", 10_000, "--record", (file := disk / "games.jsonl")
    status, out, _ = finish(start(*words, "--json", home=disk))
    games = json.loads(finish(start("replay", file, "--json", home=disk))[1])["games"]
    whole = f"{sum(not game['error'] for game in games)} whole games in the record"
    row(["A recorded match", f"Exit status {status}, with {json.loads(out)['games']} games reported", whole])
    status, out, _ = finish(start("perft", "sticks", 3, "--json", home=disk, NUMBA_CACHE_DIR=disk / "cache"))
    row(["Compiling", f"Exit status {status}", f"perft 3 is {json.loads(out)['nodes']} of 8"])


def full_club(trial: Trial) -> None:
    """A refusal is clear if it has status 507 and says to free some space. What is stored is read while it is full."""
    if not (disk := small_disk(trial, "full-club")):
        return
    begin_table("The disk fills", "Changes acknowledged", "Refusals", "Clear ones", "Lost or half made", "Afterwards")
    for name, kind in CLERKS.items():
        clerk, clear, wrong = kind(home := disk / "club"), 0, 0
        with server(home) as (_, http):
            for spare in SPARE:
                assert not clerk.work(http, 1)
                ballast = fill(disk, spare)
                if not (refusal := clerk.work(http, 2)):
                    fill(disk)
                    refusal = clerk.work(http, 1)
                clear += refusal.status_code == HTTPStatus.INSUFFICIENT_STORAGE and "Free some" in refusal.text
                wrong += clerk.wrong(http)
                ballast.unlink()
        with server(home) as (_, http):
            wrong += clerk.wrong(http)
        row([name, f"{clerk.acknowledged:,}", len(SPARE), clear, wrong, "Whole" if opens_whole(home) else "Damaged"])
        shutil.rmtree(home)
    full_commands(trial.folder, disk)


def full_commands(folder: Path, disk: Path) -> None:
    """The first finds a history of the first format, which it must bring up to date."""
    (names := folder / "names.txt").write_text("\n".join(NAMES))
    (games := folder / "games.jsonl").write_text(record("Ann", IMPORTED))
    shutil.copy(OLD_HISTORY, disk)
    begin_table("On a full disk", "Exit status", "Its error", "The files", "Exit status with room again")
    for words in (
        ("pupils", "add", names, "--class", "5B"),
        ("club", "new", "Cup", GAME, "--class", "5B"),
        ("club", "result", "Cup", "1=1-0"),
        ("pupils", "erase", "Ann", "--yes"),
        ("library", "add", games),
        ("puzzles", "sticks", "--self-play", "--count", 1, "--keep"),
    ):
        before, ballast = stored_in(disk), fill(disk, 20_000 * (words[1] == "add"))
        status, _, error = finish(start(*words, home=disk))
        ballast.unlink()
        said, same = "Says to free some space" if "Free some" in error else error, stored_in(disk) == before
        again = finish(start(*words, home=disk))[0]
        row([f"`{words[0]} {words[1]}`", status, said, "As before" if same else "Changed", again])


def stored_in(home: Path) -> list[bytes]:
    return [content for path in sorted(home.glob("*.sqlite")) if (content := path.read_bytes())]


def two_programs(trial: Trial) -> None:
    home, cache = trial.folder / "home", trial.folder / "cache"
    begin_table("Two at once, on one data folder and one empty cache", "Result")
    words = "train", "sticks", "--games", 2000, "--seed", 1, "--json"
    runs = [finish(one) for one in [start(*words, home=home, NUMBA_CACHE_DIR=cache) for _ in range(2)]]
    files = {json.loads(out)["file"] for _, out, _ in runs}
    compiled = finish(start(*words, home=home, NUMBA_CACHE_DIR=cache))[2].count("Compiling")
    kept = [games_in(Path(file)) for file in files]
    row(["Trainings of 2,000 games", f"Files of {kept} games. A third run compiled {compiled} kernels."])

    words = "train", "sticks", "--time", "2s", "--out", (file := min(files)), "--resume", "--json"
    runs = [finish(one) for one in [start(*words, home=home, NUMBA_CACHE_DIR=cache) for _ in range(2)]]
    grown = sum(games_in(one) > 2000 for one in Path(file).parent.iterdir())
    row(["Trainings that resume one file", f"Exit statuses {sorted(one[0] for one in runs)}, and {grown} files kept."])

    with server(home) as (_, one), server(home) as (_, other), ThreadPoolExecutor(2) as players:
        (first, _), (second, _) = players.map(play, (one, other), (1, 2), (500, 500))
        moves = sum(map(len, (first | second).values()))
        row(["Servers", f"Of {moves:,} moves, the other server lacked {lost(other, first) + lost(one, second)}."])


if __name__ == "__main__":
    kills = {"training": training, "server": killed_server, "club": killed_club, "import": killed_import}
    run_parts(kills | {"full-disk": full_disk, "full-club": full_club, "two": two_programs})
