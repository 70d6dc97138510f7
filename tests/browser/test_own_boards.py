"""Boards of points, of edges and with coloured sides, played by mouse, finger and keyboard."""

import contextlib

import pytest
from pages import cell, moves, pick, sit
from playwright.sync_api import expect
from served import Server
from support import DATA, example

PLACED = "a7 d7 g7 d6 b6 f6 d5 c5 e5 b4 a4 c4 f4 e4 c3 g4 d2 d1"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    games = example("morris"), example("dots"), DATA / "own-games" / "hex.py"
    with contextlib.closing(Server(tmp_path_factory.mktemp("served") / "home", *games)) as running:
        yield running


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_morris_is_placed_and_a_mill_removes_a_man(visit):
    page = sit(visit(), "morris", "human", "human")
    expect(page.get_by_role("gridcell")).to_have_count(24)
    expect(page.locator(".board .link")).to_have_count(32)
    pick(page, "a1", "b2", "d1", "d2", "g1")
    expect(page.locator(".ring.target")).to_have_count(2)
    pick(page, "d2")
    expect(moves(page)).to_have_text(["a1", "b2", "d1", "d2", "g1", "xd2"])
    expect(cell(page, "d1")).to_have_attribute("aria-label", "d1, W, joined to a1 g1 d2")
    expect(page.locator(".stage .piece")).to_have_count(4)


def test_a_man_is_dragged_and_another_moved_by_keys(visit):
    page = sit(visit(), "morris", "human", "human", position=PLACED)
    expect(page.locator(".ring.movable").first).to_be_visible()
    page.mouse.move(*middle(cell(page, "d2")))
    page.mouse.down()
    page.mouse.move(*middle(cell(page, "f2")), steps=4)
    page.mouse.up()
    expect(page.locator('[aria-label^="d1,"][aria-label$="can be picked"]')).to_be_visible()
    pick(page, "d1")
    for key in ("ArrowLeft", "ArrowLeft"):  # Past the end of the row, to the end of the one above.
        page.keyboard.press(key)
    expect(cell(page, "f2")).to_be_focused()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(moves(page)).to_have_text(["d2-f2", "d1-a1"])


def test_edges_are_touched_anywhere_along_them_on_a_phone(visit):
    phone = visit(viewport={"width": 375, "height": 553}, is_mobile=True, has_touch=True)
    page = sit(phone, "dots", "human", "human")
    for count, (one, other, edge) in enumerate(map(str.split, ("a1 c1 b1", "a1 a3 a2", "c3 a3 b3", "c3 c1 c2")), 1):
        expect(page.locator(f'[aria-label^="{edge},"][aria-label$="can be picked"]')).to_be_visible()
        (x, y), (end_x, end_y) = middle(cell(page, one)), middle(cell(page, other))
        page.touchscreen.tap(0.75 * x + 0.25 * end_x, 0.75 * y + 0.25 * end_y)
        expect(page.locator(".stage .bar")).to_have_count(count)
    expect(moves(page)).to_have_text(["b1", "a2", "b3", "c2"])
    expect(cell(page, "b2")).to_have_attribute("aria-label", "b2, box, B")
    expect(cell(page, "a2")).to_have_attribute("aria-label", "a2, vertical edge, drawn")
    assert min(cell(page, "d1").bounding_box()[side] for side in ("width", "height")) >= 24


def test_hex_is_won_between_the_red_sides_which_turn_with_the_board(visit):
    page = sit(visit(), "hex", "human", "human")
    expect(cell(page, "d1")).to_have_attribute("aria-label", "d1, empty, on a side of R, on a side of B, can be picked")
    top, right = page.locator(".stage .side").all()[:2]
    assert (top.get_attribute("fill"), right.get_attribute("fill")) == ("#c62828", "#6aa5f0")
    assert (middle(top)[1] < middle(cell(page, "b1"))[1], middle(right)[0] > middle(cell(page, "d2"))[0]) == (
        True,
        True,
    )
    page.get_by_role("button", name="Flip").click()
    assert middle(top)[1] > middle(cell(page, "b1"))[1] > middle(cell(page, "b2"))[1]
    pick(page, "b1", "a1", "b2", "a2", "b3", "a3", "b4")
    expect(page.locator(".status")).to_contain_text("Red wins")
