"""The browser app: how soon its gallery is up, how it answers a whole class, and its memory over a class's day."""

import asyncio
import json
import random
import re
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
from common import Trial, begin_table, row, run_parts, serving, sparring
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

from sparring import game as game_named

PUPILS, LEVEL, SECONDS = 30, "level-4", 30
PAUSE = 0.5, 1.5  # Seconds that a pupil takes over a move.
CLASSES = {
    "Six games mixed": ["draughts", "connect-four", "othello", "four-in-a-row", "go", "2584:evil=blind"],
    "All draughts": ["draughts"],
    "All Go": ["go"],
}
DAY, AT_ONCE, DAYS_MOVES, LEFT_UNFINISHED = 1000, 30, 3, 0.15
DAYS_LEVELS = [f"level-{level}" for level in range(1, 8)]
DAYS_GAMES = [
    *["draughts"] * 3,
    *("draughts:variant=english", "connect-four", "othello", "four-in-a-row", "go"),
    *("2584:evil=blind", "2048", "tic-tac-toe", "sticks", "hexapawn"),
]


def start(trial: Trial) -> None:
    """From the command to the gallery in a browser that is already open, and to the first answer at the usual level."""
    begin_table("Start", "To the gallery, s", "To the opponent's first move in Connect Four, s", "The page said")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name, runs in (("Cold cache", 1), ("Warm, the median of 5", 5)):
            galleries, answers, said = [], [], ""
            for _ in range(runs):
                page, began = browser.new_page(), time.perf_counter()
                with serving(trial.folder, NUMBA_CACHE_DIR=str(trial.folder / "cache")) as links:
                    page.goto(links["link"])
                    page.locator(".gallery").wait_for()
                    galleries.append(time.perf_counter() - began)
                    page.get_by_role("button", name="Play Connect Four").click()
                    page.locator('[aria-label$="can be picked"]').first.click()
                    while page.locator(".moves button").count() < 2:
                        said = page.locator(".notice").text_content() or said
                        time.sleep(0.05)
                    answers.append(time.perf_counter() - began)
                page.close()
            row([name, *(f"{statistics.median(times):.2f}" for times in (galleries, answers)), said.partition(".")[0]])


@dataclass
class Times:
    acknowledged: list[float] = field(default_factory=list)
    answered: list[float] = field(default_factory=list)
    lost: int = 0


async def enter(http: httpx.AsyncClient, link: str) -> None:
    """By the class's link, or by the one on a pupil's card."""
    code = urlsplit(link).query.partition("code=")[2]
    await (http.post("/sign-in", json={"code": code}) if code else http.get(link))


async def pupil(link: str, game: str, until: float, times: Times, seed: int) -> None:
    """Plays as the page does: moves by requests, and news by a socket. After a game it checks what is stored."""
    chance, place = random.Random(seed), urlsplit(link).netloc
    async with httpx.AsyncClient(base_url=f"http://{place}/api/v1", timeout=120, trust_env=False) as http:
        await enter(http, link)
        seats = len((await http.get(f"/games/{game}")).json()["seats"])
        cookies = {"Cookie": "; ".join(map("=".join, http.cookies.items()))}
        made = {}
        while not made or time.perf_counter() < until:
            opened = await http.post("/tables", json={"game": game, "seats": ["human", *[LEVEL] * (seats - 1)]})
            table, made = f"/tables/{opened.raise_for_status().json()['id']}", {}
            async with connect(f"ws://{place}/api/v1{table}/events", additional_headers=cookies, proxy=None) as socket:
                state = await own_turn(socket, -1)
                while not state["position"]["over"] and (not made or time.perf_counter() < until):
                    await asyncio.sleep(chance.uniform(*PAUSE))
                    move, ply = chance.choice(state["position"]["moves"])["move"], state["plies"]
                    began = time.perf_counter()
                    (await http.post(f"{table}/moves", json={"move": move, "ply": ply})).raise_for_status()
                    times.acknowledged.append(time.perf_counter() - began)
                    state, made[ply] = await own_turn(socket, ply), move
                    times.answered.append(time.perf_counter() - began)
            if state["count"] and not state["over"]:
                (await http.post(f"{table}/count/accept")).raise_for_status()
            stored = (await http.get(table)).json()["moves"]
            times.lost += sum(ply >= len(stored) or stored[ply]["move"] != move for ply, move in made.items())


async def own_turn(socket, after: int) -> dict:
    while (state := json.loads(await socket.recv()))["plies"] <= after or state["thinking"]:
        pass
    return state


async def lesson(link: str, games: list[str], pupils: int, seconds: float) -> Times:
    times, until = Times(), time.perf_counter() + seconds
    await asyncio.gather(*(pupil(link, games[seat % len(games)], until, times, seat) for seat in range(pupils)))
    return times


def spread(times: list[float]) -> str:
    figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
    return ", ".join(f"{1000 * seconds:.0f}" for seconds in figures)


def classroom(trial: Trial) -> None:
    begin_table("Class", "Moves", "Acknowledged, ms", "Answered, ms", "Lost", "Training, moves a second")
    for game in CLASSES["Six games mixed"]:  # The app would answer before it has compiled, so this fills the cache.
        sparring("match", game, *[LEVEL] * game_named(game).seats, "--games", 1)
    with (
        serving(trial.folder, "--classroom", "--no-warm-up") as links,
        httpx.Client(timeout=120, trust_env=False) as teacher,
    ):
        api = f"http://{urlsplit(links['link']).netloc}/api/v1"
        teacher.get(links["link"])
        job = f"{api}/jobs/" + teacher.post(f"{api}/trainings", json={"game": "2584", "seconds": 3600}).json()["id"]
        for name, games in CLASSES.items():
            asyncio.run(lesson(links["class_link"], games, len(games), 0))  # The server loads the kernels.
            while not (before := teacher.get(job).json())["moves"]:
                time.sleep(1)
            times = asyncio.run(lesson(links["class_link"], games, PUPILS, SECONDS))
            after = teacher.get(job).json()
            assert after["state"] == "running"
            speed = (after["moves"] - before["moves"]) / (after["spent"] - before["spent"])
            row(
                [
                    name,
                    len(times.answered),
                    spread(times.acknowledged),
                    spread(times.answered),
                    times.lost,
                    f"{speed:,.0f}",
                ]
            )


def patiently(http: httpx.Client, path: str) -> None:
    """While the judges compile, the queue for them may be full."""
    while (answer := http.get(path)).status_code == httpx.codes.TOO_MANY_REQUESTS:
        time.sleep(1)
    answer.raise_for_status()


def one_of_the_day(link: str, number: int) -> None:
    """A few moves against some level, and then it is resigned or left. Some get a hint, or a review."""
    chance = random.Random(number)
    game, level = DAYS_GAMES[number % len(DAYS_GAMES)], chance.choice(DAYS_LEVELS)
    with httpx.Client(base_url=f"http://{urlsplit(link).netloc}/api/v1", timeout=300, trust_env=False) as http:
        http.get(link)
        seats = ["human", *[level] * (len(http.get(f"/games/{game}").json()["seats"]) - 1)]
        table = "/tables/" + http.post("/tables", json={"game": game, "seats": seats}).raise_for_status().json()["id"]
        for turn in range(DAYS_MOVES + 1):
            while (state := http.get(table).json())["thinking"]:
                time.sleep(0.02)
            assert not state["trouble"], state["trouble"]
            if state["position"]["over"] or turn == DAYS_MOVES:
                break
            if not turn and chance.random() < 0.1:
                patiently(http, f"{table}/hint")
            http.post(f"{table}/moves", json={"move": chance.choice(state["position"]["moves"])["move"]})
        if not state["over"] and chance.random() > LEFT_UNFINISHED:
            http.post(f"{table}/resign").raise_for_status()
            if chance.random() < 0.1:
                patiently(http, f"{table}/review")


def day(trial: Trial) -> None:
    """The cache is empty at first, so the figures include what compiling leaves behind."""
    begin_table("Games so far", "The server's memory, MB", "Its peak, MB")
    before = set(psutil.Process().children())
    with serving(trial.folder, "--classroom", NUMBA_CACHE_DIR=str(trial.folder / "days-cache")) as links:
        (server,) = set(psutil.Process().children()) - before
        with ThreadPoolExecutor(AT_ONCE) as pupils:
            for done in range(0, DAY, DAY // 4):
                list(
                    pupils.map(lambda number: one_of_the_day(links["class_link"], number), range(done, done + DAY // 4))
                )
                status = Path(f"/proc/{server.pid}/status").read_text()
                sizes = (int(re.search(rf"{name}:\s*(\d+)", status)[1]) // 1024 for name in ("VmRSS", "VmHWM"))
                row([f"{done + DAY // 4:,}", *sizes])


if __name__ == "__main__":
    run_parts({"start": start, "class": classroom, "day": day})
