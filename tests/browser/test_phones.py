import pytest
from pages import sit
from playwright.sync_api import expect

SCREENS = [(375, 553), (667, 375)]
GAMES = {"draughts": 2, "connect-four": 2, "othello": 2, "go": 2, "2584": 1, "2584:evil=blind": 2, "four-in-a-row": 3}


@pytest.fixture(params=SCREENS, ids=str)
def phone(request, visit):
    """In Russian, whose words are longer."""
    width, height = request.param
    return visit(viewport={"width": width, "height": height}, is_mobile=True, has_touch=True, locale="ru")


def assert_in_sight(page, *selectors):
    """Wholly, without scrolling, and with none on top of another."""
    screen, boxes = page.viewport_size, []
    for selector in (".stage > .board", *selectors):
        for element in page.locator(selector).all():
            box = element.bounding_box()
            left, top, right, bottom = box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]
            assert 0 <= left < right <= screen["width"], (page.url, selector, box)
            assert 0 <= top < bottom <= screen["height"], (page.url, selector, box)
            assert not any(left < r - 1 and x < right - 1 and top < b - 1 and y < bottom - 1 for x, y, r, b in boxes)
            boxes.append((left, top, right, bottom))
    assert boxes[0][2] - boxes[0][0] >= 240
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, screen["width"]]


def test_the_clocks_and_the_score_are_in_sight_of_the_board(phone):
    for game, seats in GAMES.items():
        sit(phone, game, *["human"] * seats, clock={"seconds": 600}, names=["Константин Константинопольский"])
        expect(phone.locator(".clock")).to_have_text(["10:00"] * seats)
        expect(phone.locator(".status")).not_to_be_empty()
        assert_in_sight(phone, ".clock", ".status", ".move-buttons button")


def test_the_step_buttons_are_in_sight_of_the_analysis_board(phone):
    phone.goto("/analysis?fen=W:Wc3,a1:Bd4,h8")  # The capture is forced, so there is a note under the board.
    expect(phone.locator(".note")).not_to_be_empty()
    expect(phone.locator(".stepper button")).to_have_count(5)
    assert_in_sight(phone, ".stepper button", ".status", ".note")


def test_the_teachers_tabs_and_a_rounds_results_are_whole_on_a_narrow_phone(server, visit):
    names = "Константин Константинопольский\nАлександра Преображенская"
    made = server.visitor().post("/tournaments", name="Кубок", game="draughts", names=names)
    page = visit(f"/tournaments/{made['id']}", ready="td select", locale="ru")
    for width, height in ((320, 568), (360, 640), (568, 320)):
        page.set_viewport_size({"width": width, "height": height})
        parts = page.locator("html, nav, .rounds .scroll")
        assert parts.evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)") == [0] * 4, width
