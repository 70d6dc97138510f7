import cv2
import pytest
from axe_playwright_python.sync_playwright import Axe
from filming import cells, footage, positions
from pages import button, moves, sit
from playwright.sync_api import expect

from sparring.devices.vision.studio.film import Film

LARGE = "draughts:variant=international"
SECONDS_AT_REST = 5
LISTEN = "window.heard = []; speechSynthesis.speak = (words) => heard.push(words.text);"


def small_game(rest):
    return footage(positions("draughts", "c3-d4", "f6-g5"), rest)


def large_game(rest):
    film = Film(1, calm=True, side=10)
    start, moved = map(cells, positions(LARGE, "32-28"))
    return [film.still(start)] * rest + [*film.making(moved)] + [film.still(moved)] * rest


@pytest.fixture(scope="module")
def browser_options(request, tmp_path_factory):
    """Chromium plays a file of JPEG pictures as its camera, at 30 a second."""
    video = tmp_path_factory.mktemp("camera") / "game.mjpeg"
    images = getattr(request, "param", small_game)(30 * SECONDS_AT_REST)
    video.write_bytes(b"".join(cv2.imencode(".jpg", image)[1].tobytes() for image in images))
    return ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={video}"]


def test_a_game_is_seen_and_spoken_through_the_browsers_camera(visit):
    page = sit(visit(permissions=["camera"]), "draughts", "human", "human")
    page.evaluate(f"() => {{ {LISTEN} }}")
    button(page, "Play on a real board").click()
    expect(page.locator(".viewfinder polyline")).to_have_count(18)
    expect(moves(page)).to_have_text(["c3-d4", "f6-g5"])
    expect(page.locator(".said")).to_contain_text("Black played f6-g5.")
    assert "White played C3 to D4." in page.evaluate("heard")
    assert [
        fault["id"] for fault in Axe().run(page).response["violations"] if fault["impact"] in ("serious", "critical")
    ] == []
    box = page.locator(".corner").first.bounding_box()
    with page.expect_request(lambda request: "corners=" in request.url):
        page.locator(".corner").first.hover()
        page.mouse.down()
        page.mouse.move(box["x"] + 12, box["y"] + 12, steps=3)
        page.mouse.up()


def test_a_forbidden_camera_is_explained(visit):
    page = sit(visit(), "draughts", "human", "human")
    button(page, "Play on a real board").click()
    expect(page.locator(".real-board .problem")).to_contain_text("The game is kept")


def test_space_looks_now_and_leaves_the_camera_on(visit):
    page = sit(visit(permissions=["camera"]), "draughts", "human", "human")
    button(page, "Play on a real board").click()
    with page.expect_request(lambda request: "settled=true" in request.url):
        page.keyboard.press("Space")
    expect(button(page, "Turn the camera off")).to_be_visible()


@pytest.mark.parametrize("browser_options", [large_game], indirect=True)
def test_a_game_on_10x10_is_seen(visit):
    page = sit(visit(permissions=["camera"]), LARGE, "human", "human")
    button(page, "Play on a real board").click()
    expect(page.locator(".viewfinder polyline")).to_have_count(22)
    expect(moves(page)).to_have_text(["32-28"])
    expect(page.locator(".said")).to_contain_text("White played 32-28.")
    expect(page.locator(".stage .ring.played")).to_have_count(0)
