"""Takes the manual's pictures: python tools/screenshots.py [PART ...]

It needs the development tools and Chromium. The app runs on 127.0.0.1, with a data folder that is thrown away.
"""

import contextlib
import io
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from pages import button, cell, choose, moves, pick, sit  # noqa: E402
from PIL import Image  # noqa: E402
from playwright.sync_api import Locator, Page, sync_playwright  # noqa: E402
from rigs.running import Table  # noqa: E402
from served import PATIENCE, Server, eventually  # noqa: E402

import sparring  # noqa: E402
from sparring.cli.main import run  # noqa: E402
from sparring.devices.vision.studio.film import Film  # noqa: E402

PICTURES = ROOT / "docs" / "pictures"
BOARD_PIXELS = 320
COLOURS = 128
SETTLING_MILLISECONDS = 1000
PAIRS, GAMES_A_PAIR = 6, 10_000


def keep(part: Page | Locator, name: str, most: int | None = None, **options) -> None:
    """Save a picture of the page or of a part of it, with few colours so that the file is small."""
    image = Image.open(io.BytesIO(part.screenshot(**options))).convert("RGB")
    image.thumbnail((most, most) if most else image.size, Image.Resampling.LANCZOS)
    (PICTURES / name).parent.mkdir(exist_ok=True)
    image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        PICTURES / name, optimize=True
    )


def command(*words: object) -> None:
    if run([*map(str, words)]):
        sys.exit(f"This failed: sparring {' '.join(map(str, words))}")


def boards(page: Page) -> None:
    """Each game's page says which position its picture shows."""
    for file in sorted((ROOT / "docs" / "games").glob("*.md")):
        if shown := re.search(r"The picture shows `(.*?)`", file.read_text("utf-8")):
            sit(page, file.stem, *["human"] * sparring.game(file.stem).seats, position=shown[1])
            keep(page.locator(".stage > :first-child"), f"games/{file.stem}.png", BOARD_PIXELS)


def own_boards(page: Page) -> None:
    files = ROOT / "examples" / "games", ROOT / "tests" / "data" / "own-games"
    games = {
        files[0] / "morris.py": "d2 d6 b2 f2 b4 b6 f6 f4 e4 d5",
        files[0] / "dots.py": "b7 a6 d7 b5 e4 f1 c6 d3 g2",
        files[1] / "hex.py": "c2 b3 c3 c4 b2",
    }
    with contextlib.closing(Server(Path("own-boards"), *games)) as server:
        for file, position in games.items():
            table = page.request.post(
                f"{server.address}/api/v1/tables",
                data={"game": file.stem, "seats": ["human"] * 2, "position": position},
            )
            page.goto(f"{server.address}/play/{table.json()['id']}")
            keep(page.locator(".stage > :first-child"), f"games/{file.stem}.png", BOARD_PIXELS)


def gallery(page: Page) -> None:
    page.locator(".gallery").wait_for()
    keep(page, "gallery.png")


def draughts(page: Page) -> None:
    sit(page, "draughts", "human", "level-4", clock={"seconds": 600}, seed=1)
    pick(page, "c3", "d4")
    moves(page).nth(1).wait_for()
    page.get_by_label("Show what the computer thinks").check()
    page.locator(".badge").first.wait_for()
    keep(page, "draughts.png")


def analysis(page: Page) -> None:
    page.emulate_media(color_scheme="dark")
    page.goto("/analysis")
    page.get_by_label("Type a move").fill("cd4 ba5 bc3 cb6 gh4 fg5 h4:f6 g7:e5 d4:f6 e7:g5 hg3")
    page.keyboard.press("Enter")
    moves(page).nth(10).wait_for()
    button(page, "Русский").click()
    page.locator(".lines button").nth(2).wait_for()
    keep(page, "analysis.png")


def training(page: Page) -> None:
    page.goto("/train")
    choose(page, "For", "10 seconds")
    button(page, "Start training").click()
    button(page, "Train more").wait_for()
    keep(page, "training.png", full_page=True)


def taught(page: Page, partner: str, name: str) -> str:
    """The id of new matchboxes that have played many games in the background."""
    plan = {"person": False, "partner": partner, "name": name}
    lesson = page.request.post("/api/v1/lessons", data=plan).json()["id"]
    route = f"/api/v1/lessons/{lesson}"
    page.request.post(f"{route}/pace", data={"pace": GAMES_A_PAIR})
    eventually(lambda: page.request.get(route).json()["counts"]["total"]["games"] >= GAMES_A_PAIR)
    page.request.post(f"{route}/pace", data={"pace": 0})
    return lesson


def matchboxes(page: Page) -> None:
    page.goto("/lesson")
    choose(page, "Rule", "Gardner's")
    page.get_by_text("taken away for good").wait_for()
    take, again = button(page, "Take 1"), button(page, "Next game")
    while not page.get_by_text("They lose").count():
        take.or_(again).click()
        page.wait_for_timeout(SETTLING_MILLISECONDS)
    keep(page, "lesson.png")
    page.request.delete("/api/v1/lessons/" + page.request.get("/api/v1/lessons").json()["lessons"][0]["id"])

    lessons = [taught(page, ("random", "boxes")[pair % 2], f"Pair {pair + 1}") for pair in range(PAIRS)]
    page.goto("/class")
    page.locator("td").first.wait_for()
    keep(page.locator(".sidebar > .stack.loose"), "class.png")
    page.request.patch(f"/api/v1/lessons/{lessons[-1]}", data={"person": True, "partner": None})
    page.goto(f"/lesson/{lessons[-1]}")
    keep(page.locator(".matchboxes").first, "lesson-learned.png")

    command("boxes", "sticks", "--seat", 0, "--labels", "labels.html")
    page.goto(Path("labels.html").resolve().as_uri())
    page.set_viewport_size({"width": 710, "height": 540})  # About as wide as a sheet of paper.
    keep(page, "labels.png")


def trees(_: Page) -> None:
    for game, position, depth in (("sticks", "4:0", 4), ("tic-tac-toe", "oxx/x.o/..o", 3)):
        command("analyse", game, "--position", position, "--depth", depth, "--tree", PICTURES / f"tree-{game}.svg")


def camera(_: Page) -> None:
    position = sparring.game("draughts").parse("c3-d4 f6-g5 b2-c3 g7-f6")
    photo = Film(1, calm=True).still(position.game.rules.cells(position._state))
    Image.fromarray(photo[..., ::-1]).save("photo.png")
    command("see", "photo.png", "--out", "seen.png")
    Image.open("seen.png").save(PICTURES / "seen.jpg", quality=80)


def tower(page: Page) -> None:
    with contextlib.closing(Table("sticks", "--robot", "nxt:simulated", "--pace", 75, "--seed", 1)) as table:
        page.goto(table.link())
        button(page, "Right button").click()
        for _ in range(2):
            table.says("Your turn")
            button(page, "Sensor 2").click()
        table.says("Your turn")
        page.wait_for_timeout(SETTLING_MILLISECONDS)
        keep(page, "tower.png")


def nao(page: Page) -> None:
    with contextlib.closing(Table("draughts", "rules", "--robot", "nao:simulated", "--seed", 1)) as table:
        page.goto(table.link())
        page.get_by_text("I can see the board.").wait_for()
        pick(page, "c3")
        cell(page, "d4").click()
        page.get_by_text("My move is").wait_for()
        page.wait_for_timeout(SETTLING_MILLISECONDS)
        page.screenshot(path=PICTURES / "nao.jpg", quality=80)  # Its photo needs more colours than `keep` leaves.


PARTS = {
    part.__name__: part
    for part in (boards, own_boards, gallery, draughts, analysis, training, matchboxes, trees, camera, tower, nao)
}


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(contextlib.chdir(folder))
        os.environ.update(SPARRING_HOME=str(Path(folder, "home")), SPARRING_LANGUAGE="en")
        server = stack.enter_context(contextlib.closing(Server(Path(folder, "home"))))
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-background-networking"])
        looks = {"viewport": {"width": 1366, "height": 900}, "reduced_motion": "reduce", "locale": "en-GB"}
        for name in names or PARTS:
            page = browser.new_page(base_url=server.address, **looks)
            page.set_default_timeout(1000 * PATIENCE)
            page.goto("/")
            PARTS[name](page)
            page.close()


if __name__ == "__main__":
    main(sys.argv[1:])
