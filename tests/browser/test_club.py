import contextlib
import re

import pytest
from pages import button, choose, pick, type_move
from playwright.sync_api import expect
from served import Server

import sparring
from sparring.study.puzzles.files import shipped

PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
GAMES = '[White "Иванов"]\n[Black "<b>Bo"]\n1. c3-d4 f6-g5 2. g3-f4 1-0\n\n[White "Cy"]\n1. c3-d4 d6-e5 0-1\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with contextlib.closing(Server(tmp_path_factory.mktemp("served") / "home", "--classroom")) as running:
        yield running


@pytest.fixture
def teacher(server, visit):
    return lambda path: visit(f"{path}?key={server.key('link')}")


def test_a_class_is_added_and_a_pupil_solves_a_puzzle_on_a_phone(teacher, visit):
    desk = teacher("/pupils")
    button(desk, "Add a class…").click()
    desk.get_by_label("Names").fill("Class 5B\n\n1. <i>Ann\n2. Bo\n3. Bo\n")
    button(desk, "Add").click()
    expect(desk.locator("tbody a")).to_have_text(["<i>Ann", "Bo", "Bo (2)"])
    with desk.expect_popup() as opened:
        desk.get_by_role("link", name="Cards with codes").click()
    code = opened.value.locator(".code").first
    expect(code).to_have_css("font-weight", "700")

    page = visit("/", **PHONE)
    page.get_by_label("The code on your card").fill(code.text_content())
    button(page, "Sign in").click()
    button(page, "Hint").click()
    expect(page.locator(".verdict")).to_contain_text("Think of")
    shown = page.request.post("/api/v1/puzzles/next", data={"game": "draughts"}).json()
    (solution,) = (one.solution for one in shipped(sparring.game("draughts")) if one.position == shown["position"])
    type_move(page, next(one["move"] for one in shown["frames"][0]["moves"] if one["move"] != solution[0]))
    expect(page.locator(".verdict.bad")).to_contain_text("Try again")
    button(page, "Hint").click()
    expect(page.locator(".verdict")).to_contain_text("Move the piece on")
    for move, reply in zip(solution[::2], [*solution[1::2], "Solved"], strict=True):
        type_move(page, move)
        expect(page.locator(".verdict.good")).to_contain_text(reply)
    page.evaluate("scrollTo(0, 0)")
    expect(button(page, "Next puzzle")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("link", name="My progress").click()
    expect(page.locator("tbody")).to_contain_text("0 of 1")
    button(page, "Sign out <i>Ann").click()
    expect(page.get_by_label("The code on your card")).to_be_visible()


def test_a_thrown_win_is_told_at_once(teacher):
    page = teacher("/endings")
    page.locator('[aria-label$="can be picked"]').first.wait_for()
    with page.expect_response("**/api/v1/endings") as dealt:
        button(page, "Another position").click()
    game = sparring.game("draughts")
    worst = sparring.agent("best", game).analyse(game.parse(dealt.value.json()["frames"][0]["text"]))[-1].move
    expect(page.locator(".status")).to_have_text(re.compile(r"You win in \d+"))
    type_move(page, str(worst))
    expect(page.locator(".verdict.bad")).to_contain_text("throws the win away")


def test_the_explorer_opens_a_game_whose_notes_are_saved_for_another_browser(teacher):
    page = teacher("/library")
    button(page, "Add games…").click()
    page.get_by_label("Files of games").set_input_files(
        {"name": "a.pdn", "mimeType": "text/plain", "buffer": GAMES.encode()}
    )
    expect(page.get_by_role("dialog")).to_contain_text("2 added")
    button(page, "Close").click()
    page.get_by_label("Player").fill("иванов")
    expect(page.locator(".found button")).to_have_text(["Иванов – <b>Bo, 1-0"])
    page.goto("/analysis")
    pick(page, "c3", "d4")
    expect(page.get_by_role("row", name="d6-e5")).to_contain_text("100%")
    page.locator(".found button").first.click()
    button(page, "Replace").click()
    expect(page.locator(".notation [aria-current]")).to_contain_text("c3-d4")
    expect(page.locator(".notation button")).to_have_count(3)
    page.get_by_label("Comment").fill("Bold")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_contain_text("saved")
    other = teacher("/library")
    other.locator(".found button").first.click()
    other.get_by_role("link", name="Analyse").click()
    expect(other.locator(".notation")).to_contain_text("Bold")


def test_a_tournament_on_real_boards(teacher):
    page = teacher("/tournaments")
    button(page, "New tournament…").click()
    page.get_by_label("Name of the tournament").fill("Cup")
    page.get_by_label("Other players").fill("Di\nEd\nFay\nGus")
    choose(page, "System", "Swiss")
    button(page, "Start").click()
    for name in ("Di", "Ed"):
        choose(page, name, "1–0")
    expect(page.locator(".compact tbody tr").nth(1).locator("td").nth(3)).to_have_text("1")
    button(page, "Pair round 2").click()
    expect(page.get_by_role("heading", name="Round 2")).to_be_visible()
