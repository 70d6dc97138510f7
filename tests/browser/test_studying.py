from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from pages import button, cell, pick, sit
from playwright.sync_api import expect

TWO_GAMES = '[White "Иванов"] 1. c3-d4 f6-g5 * [White "Петров"] [Black "<b>Сидоров</b>"] 1. g3-h4 {хорошо} b6-a5 *'


def test_a_score_sheet_gets_variations_and_comments_and_is_downloaded(visit):
    page = visit("/analysis")
    typed = page.get_by_label("Type a move")
    typed.fill("1. cd4 fg5 2. d4-d5 gh4")
    typed.press("Enter")
    expect(page.locator(".note")).to_contain_text("Cannot play d4-d5")
    expect(typed).to_have_value("d4-d5 gh4")
    expect(page.locator(".lines button")).to_have_count(3)
    button(page, "One move back").click()
    pick(page, "b6", "a5")
    expect(page.locator(".variation")).to_have_text("1…\u00a0b6-a5")
    page.get_by_label("Comment").fill("Тоже можно")
    page.reload()
    expect(page.locator(".variation .comment")).to_have_text("Тоже можно")
    button(page, "Review").click()
    expect(page.locator(".review")).to_contain_text("No move threw much away")
    with page.expect_download() as download:
        button(page, "Download the PDN").click()
    assert "1. c3-d4 f6-g5 (1... b6-a5 {Тоже можно})" in Path(download.value.path()).read_text("utf-8")


def test_a_file_a_fen_and_a_set_up_position_reach_the_board(visit):
    page = visit("/analysis")
    Path("games.pdn").write_bytes(TWO_GAMES.encode("cp1251"))
    button(page, "Open…").click()
    page.get_by_label("Or choose a PDN file").set_input_files("games.pdn")
    button(page, "2. Петров – <b>Сидоров</b>").click()
    expect(page.locator(".notation")).to_contain_text("g3-h4хорошо")
    button(page, "Open…").click()
    page.get_by_label("Paste a FEN").fill(' [FEN "B:WKa1:Bh8"]\n')
    button(page, "Open").click()
    expect(cell(page, "a1")).to_have_attribute("aria-label", "a1, white king")
    button(page, "Set up…").click()
    editor = page.get_by_role("dialog")
    cell(editor, "b8").click()
    button(page, "Analyse").click()
    expect(editor.get_by_role("alert")).to_contain_text("crowning rank")
    editor.get_by_role("radio", name="white king").check()
    cell(editor, "b8").click()
    button(page, "Analyse").click()
    expect(page.get_by_role("textbox", name="FEN")).to_have_value("B:WKa1,Kb8:Bh8")


def tour(page):
    """Shows every page, in its fuller states."""
    run = page.request.post("/api/v1/trainings", data={"game": "sticks", "seconds": 0.2}).json()["id"]
    match = page.request.post("/api/v1/matches", data={"game": "sticks", "agents": ["random", "first"]}).json()["id"]
    page.request.post("/api/v1/lessons", data={"partner": "boxes"})
    for game, seats in [
        ("draughts", ["human", "guest"]),
        ("2584", ["human"]),
        ("pig", ["human", "human"]),
        ("hexcrown", ["human"] * 3),
    ]:
        yield sit(page, game, *seats, clock={"seconds": 60})
    sit(page, "tic-tac-toe", "human", "human", position="b2")
    pick(page, "b1", "a1", "c3", "a2", "c1", "c2")
    button(page, "Review").click()
    page.locator(".turning-points li").first.wait_for()
    yield page
    shown = {"/": ".gallery", "/new/go": "form", f"/train/{run}": ".legend li", f"/train/{match}": "td", "/train": "td"}
    shown |= {
        "/lesson": ".drawn",
        "/class": "code",
        "/history": "td",
        "/play/none": "h1",
        "/analysis": ".lines button",
    }
    for path, sign in shown.items():
        page.goto(path)
        page.locator(sign).first.wait_for()
        yield page
    for name in ("Open…", "Set up…"):
        button(page, name).click()
        yield page
        page.keyboard.press("Escape")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_page(visit, scheme):
    found = [
        (page.url, fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"])
        for page in tour(visit(color_scheme=scheme))
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]
    assert found == []
