import random
import re

import pytest
from pages import button, cell, choose, moves, pick, sit
from playwright.sync_api import expect

CAPTURE = "W:Wc3,a1:Bd4,f6,d6,b8"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# What the page offers to a person who is to move.
OPEN = '[role=gridcell][aria-label$="can be picked"], .move-buttons button[aria-disabled=false], .count .primary'


def play_out(page):
    chance, offered = random.Random(1), page.locator(f"{OPEN}, .status.over")
    while True:
        offered.first.wait_for()
        if page.locator(".status.over").count():
            return
        if found := page.query_selector_all(OPEN):
            box = chance.choice(found).bounding_box()
            if box:
                page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_one_click_starts_a_game_and_the_opponent_answers(visit):
    page = visit(reduced_motion="no-preference")
    expect(page.locator(".gallery > li")).to_have_count(12)
    button(page, "Play Connect Four").click()
    cell(page, "4").click()
    expect(moves(page)).to_have_count(2)
    expect(cell(page, "4, 1")).to_have_attribute("aria-label", "4, 1, Red")


@pytest.mark.parametrize(
    ("game", "seats"),
    [
        *(
            (game, ["human", "level-1"])
            for game in (
                "sticks",
                "hexapawn",
                "tic-tac-toe",
                "connect-four",
                "othello",
                "go:size=4",
                "draughts",
                "pig:goal=10",
            )
        ),
        ("four-in-a-row:gravity=true", ["level-1", "human", "human"]),
        ("hexcrown", ["human", "level-1", "level-1"]),
        ("2048:rows=2,cols=3", ["human"]),
        ("2584:rows=2,cols=2,evil=sighted", ["level-1", "human"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_whole_game_by_pointing(visit, game, seats):
    page = sit(visit(), game, *seats, seed=1)
    play_out(page)
    expect(page.locator(".status")).to_contain_text("Game over")
    state = page.request.get(page.url.replace("/play/", "/api/v1/tables/")).json()
    assert state["position"]["over"]


def test_a_forced_capture_is_explained_and_goes_jump_by_jump(visit):
    page = sit(visit(reduced_motion="no-preference"), "draughts", "human", "human", position=CAPTURE)
    expect(page.locator(".arrow.forced")).to_have_count(2)
    cell(page, "a1").click()
    expect(page.locator(".note")).to_contain_text("A capture is compulsory: c3:e5:")
    pick(page, "c3", "e5")
    expect(page.locator(".piece.taken")).to_have_count(1)
    expect(page.locator(".dot.target")).to_have_count(2)
    pick(page, "g7")
    expect(moves(page)).to_have_text(["c3:e5:g7"])
    expect(page.locator(".tint.last")).to_have_count(3)


def test_a_piece_is_dragged_and_a_wrong_drop_is_explained(visit):
    page = sit(visit(), "draughts", "human", "human")
    expect(page.locator(".ring.movable")).to_have_count(4)
    cell(page, "c3").drag_to(cell(page, "e5"), steps=4)
    expect(page.locator(".note")).to_contain_text("a man steps one square")
    cell(page, "c3").drag_to(cell(page, "d4"), steps=4)
    expect(moves(page)).to_have_text(["c3-d4"])
    left = cell(page, "a1").bounding_box()["x"]
    button(page, "Flip the board").click()
    assert cell(page, "a1").bounding_box()["x"] > left + 300


def test_a_game_by_keyboard_alone_with_hint_undo_and_stepping(visit):
    page = sit(visit(), "tic-tac-toe", "human", "first")
    expect(cell(page, "a3")).to_have_attribute("aria-label", "a3, empty, can be picked")
    page.locator("#page").focus()
    for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(moves(page)).to_have_text(["b2", "a3"])
    expect(page.locator("#spoken")).to_contain_text("O a3. X to move.")
    page.get_by_label("Type a move").fill("С1")  # With a Cyrillic letter.
    page.keyboard.press("Enter")
    expect(moves(page)).to_have_count(4)
    button(page, "Hint").press("Enter")
    expect(page.locator(".note")).to_have_text("Hint: c3")
    page.keyboard.press("Home")
    expect(page.locator(".piece")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".piece")).to_have_count(1)
    button(page, "Undo").press("Enter")
    expect(page.locator(".piece")).to_have_count(2)
    page.get_by_label("Show what the computer thinks").check()
    expect(page.locator(".badge")).to_have_count(7)


def test_the_review_leads_back_to_the_mistake(visit):
    page = sit(visit(), "tic-tac-toe", "first", "human", position="b2")
    pick(page, "b1")
    button(page, "Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    button(page, "Review").click()
    expect(page.locator(".turning-points li").first).to_contain_text("b1?? O: from “Draw” to “X wins in 3”")
    expect(page.locator(".review .line").first).to_be_attached()
    address = page.url
    page.locator(".turning-points").get_by_role("button", name="Try this position again").first.click()
    expect(page).not_to_have_url(address)
    expect(page.locator(".piece")).to_have_count(1)
    expect(cell(page, "a1")).to_have_attribute("aria-label", "a1, empty, can be picked")


def test_a_reload_two_tabs_and_a_restarted_server(visit, server):
    page = sit(visit(), "tic-tac-toe", "human", "human")
    pick(page, "b2")
    expect(moves(page)).to_have_count(1)
    page.reload()
    (tab := page.context.new_page()).goto(page.url)
    pick(tab, "a1")
    expect(moves(page)).to_have_text(["b2", "a1"])
    server.kill()
    expect(page.locator(".offline")).to_contain_text("does not answer")
    server.start()
    expect(page.locator(".offline")).to_be_empty()
    pick(page, "c3")
    expect(moves(tab)).to_have_text(["b2", "a1", "c3"])
    expect(tab.locator(".piece")).to_have_count(3)


def test_a_guest_joins_by_link_and_names_stay_text(visit):
    host, name = visit("/new/sticks"), "<img src=x onerror=f()>"
    host.get_by_label("Sticks in the pile").fill("5")
    expect(host.locator(".picture [viewBox]")).to_have_attribute("viewBox", re.compile(" 370 "))
    choose(host, "Second", "A guest, by a link")
    choose(host, "Clock", "5 min, and 3 s a move")
    host.get_by_label("Your name").fill(name)
    button(host, "Start the game").click()
    guest = visit(host.get_by_role("textbox", name="Link").input_value())
    expect(guest.locator(".who strong")).to_have_text([name, "You"])
    expect(guest.locator(".clock")).to_have_text(["5:00", "5:00"])
    button(host, "Take 2").click()
    button(guest, "Take 1").click()
    button(guest, "Offer a draw").click()
    button(host, "Accept").click()
    expect(guest.locator(".status")).to_have_text("Game over: a draw by agreement.")
    host.get_by_role("link", name="History").click()
    expect(host.locator("tbody tr").first).to_contain_text(f"{name} – Guest A draw")


def test_on_a_phone_tiles_follow_a_swipe_and_nothing_overflows(visit):
    page = sit(visit(locale="ru-RU", **PHONE), "2584", "human", position="0,0,0,0/0,1,2,0/0,0,0,0/0,0,0,0")
    expect(page.locator(".note")).to_have_text("Сдвигайте стрелками или пальцем.")
    box, touch = page.locator(".stage .board").bounding_box(), page.context.new_cdp_session(page)
    for kind, x in (("touchStart", 250), ("touchMove", 200), ("touchMove", 120), ("touchEnd", None)):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": box["y"] + 100}] if x else []}
        )
    expect(moves(page)).to_have_text(["влево"])
    expect(page.locator(".status")).to_contain_text("Очки: 3")
    page.keyboard.press("ArrowDown")
    expect(moves(page)).to_have_count(2)
    for path in (page.url, "/", "/new/go", "/analysis", "/train", "/lesson", "/class", "/history"):
        page.goto(path)
        page.locator("h1").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
