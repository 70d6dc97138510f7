import re
from pathlib import Path

from pages import button, cell, choose, moves, pick, sit
from playwright.sync_api import expect

RUSSIAN = "1. c3-d4 f6-e5 2. d4:f6 g7:e5"
ENGLISH = '[GameType "21"] 1. 11-15 22-18 2. 15x22 25x18 *'
BLUNDER = '[FEN "W:Wc3,h2:Be5"] 1. c3-d4 e5:c3 *'


def paste(page, text):
    button(page, "Open…").click()
    page.get_by_label("Paste a FEN").fill(text)
    button(page, "Open").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def type_in(page, text):
    page.get_by_label("Type a move").fill(text)
    page.get_by_label("Type a move").press("Enter")


def downloaded(page, control=None):
    with page.expect_download() as download:
        (control or button(page, "Download the PDN")).click()
    return " ".join(Path(download.value.path()).read_text("utf-8").split())


def variant(page):
    return page.get_by_role("combobox", name="Variant").locator("option:checked")


def test_each_game_gets_its_own_variant_and_english_has_numbers(visit):
    page = visit("/analysis")
    paste(page, ENGLISH)
    expect(moves(page)).to_have_text(["1.\u00a011-15", "22-18", "2.\u00a015x22", "25x18"])
    expect(page.locator(".stage .number")).to_have_count(32)
    expect(page.locator(".lines button").first).to_contain_text(re.compile(r"\d+-\d+ \d+[-x]\d+"))
    expect(cell(page, "11")).to_have_attribute("aria-label", re.compile("11, black man"))
    expect(page.get_by_role("textbox", name="FEN")).to_have_value(re.compile("B:W21,22"))
    paste(page, RUSSIAN)
    expect(variant(page)).to_have_text("Russian")
    assert re.search(r'GameType "25".* 2. d4:f6 g7:e5', downloaded(page))


def test_a_change_of_variant_keeps_the_position_and_asks_before_it_cuts_a_game(visit):
    page = visit("/analysis?fen=W:WKc1,a3:BKh8")
    choose(page, "Variant", "English")
    expect(page.get_by_role("textbox", name="FEN")).to_have_value("W:W21,K30:BK4")
    paste(page, RUSSIAN)
    expect(moves(page)).to_have_count(4)
    choose(page, "Variant", "Brazilian")
    page.wait_for_function("() => sessionStorage['sparring.analysis'].includes('brazilian')")
    expect(variant(page)).to_have_text("Brazilian")
    expect(moves(page)).to_have_count(4)
    choose(page, "Variant", "English")
    button(page, "Cancel").click()
    expect(variant(page)).to_have_text("Brazilian")
    expect(moves(page)).to_have_count(4)


def test_rules_that_are_in_doubt_are_said_to_be_and_not_written(visit):
    page = visit("/analysis")
    paste(page, '[Event "Problem"]\n[FEN "W:W31,27,19:B17,12,5."] *')
    expect(page.locator(".panel .notice").first).to_contain_text("does not name its rules")
    assert "GameType" not in downloaded(page)


def test_typed_marks_signs_and_results_are_shown_and_downloaded(visit):
    page = visit("/analysis")
    type_in(page, "1) c3-d4 $1 f6-e5?! 2 d4 x f6 +- g7:e5 \u00bd-\u00bd")
    expect(moves(page)).to_have_text(["1.\u00a0c3-d4!", "f6-e5?!", "2.\u00a0d4:f6\u00a0+-", "g7:e5"])
    text = downloaded(page)
    assert ('[Result "1/2-1/2"]' in text, "c3-d4 $1 1... f6-e5?! 2. d4:f6 $18" in text) == (True, True)


def test_a_comment_on_the_start_can_be_edited_after_reopening(visit):
    page = visit("/analysis")
    paste(page, f"{{Old words}} {RUSSIAN}")
    expect(page.get_by_label("Comment")).to_have_value("Old words")
    page.get_by_label("Comment").fill("New words")
    assert "] {New words} 1. c3-d4" in downloaded(page)


def test_the_review_is_downloaded_and_outlasts_a_try_and_back(visit):
    page = visit("/analysis")
    paste(page, BLUNDER)
    button(page, "Review").click()
    expect(page.locator(".turning-points li")).to_have_count(1)
    assert re.search(r"1. c3-d4\?\?? \(1. [ch]", downloaded(page))
    button(page, "Try this position again").click()
    button(page, "Start the game").click()
    page.wait_for_url("**/play/*")
    page.go_back()
    expect(page.locator(".turning-points li")).to_have_count(1)
    expect(moves(page).first).to_contain_text("?")


def test_a_tables_review_is_in_its_pdn_and_outlasts_a_try_and_back(visit):
    page = sit(visit(), "draughts", "human", "first", position="W:Wc3:Be5")
    pick(page, "c3", "d4")
    button(page, "Review").click()
    expect(page.locator(".turning-points li")).to_contain_text("Black wins")
    assert "1. c3-d4?? (1. c3-b4" in downloaded(page, page.get_by_role("link", name="PDN"))
    address = page.url
    button(page, "Try this position again").click()
    expect(page).not_to_have_url(address)
    page.go_back()
    expect(page.locator(".turning-points li")).to_have_count(1)


def test_exact_endings_are_in_words_and_can_be_played_from_either_side(visit):
    page = visit("/analysis?fen=W:WKc1,Ke1,Kg1:BKh8")
    expect(page.locator(".lines strong")).to_have_text(["Draw"] * 3)
    paste(page, "W:WKc3,Kd6,Ke3:BKh4")
    expect(page.locator(".lines strong").first).to_have_text(re.compile(r"White wins in \d"))
    button(page, "Play from here").click()
    choose(page, "Your side", "Black")
    button(page, "Start the game").click()
    expect(page.locator(".who strong")).to_have_text(["Level 7: Full strength", "You"])


def test_a_file_of_games_is_searched_and_kept(visit):
    page, games = visit("/analysis"), (f'[White "Ann{at}"] [Black "Bob{at}"] 1. c3-d4 *\n' for at in range(1, 451))
    Path("club.pdn").write_text("".join(games))
    button(page, "Open…").click()
    page.get_by_label("Or choose a PDN file").set_input_files("club.pdn")
    for _ in range(2):
        button(page, "Show more").click()
    expect(page.locator(".picker li")).to_have_count(450)
    page.get_by_label("Find among 450 games").fill("bob44 ann447")
    button(page, "Open").click()
    expect(page.get_by_label("White", exact=True)).to_have_value("Ann447")
    button(page, "Open…").click()
    page.get_by_label("Find among 450 games").fill("ann448")
    page.locator(".picker button").click()
    expect(page.get_by_label("White", exact=True)).to_have_value("Ann448")


def test_a_set_up_error_goes_when_it_is_corrected(visit):
    page = visit("/analysis?fen=W:WKc1:BKh8")
    button(page, "Set up…").click()
    cell(editor := page.get_by_role("dialog"), "b8").click()
    button(page, "Analyse").click()
    expect(editor.get_by_role("alert")).to_contain_text("crowning rank")
    cell(editor, "b8").click()
    expect(editor.locator(".problem")).to_be_empty()


def test_10x10_is_reached_by_the_list_of_variants_and_by_a_link(visit):
    page = visit("/analysis")
    page.get_by_label("The engine's lines").uncheck()
    choose(page, "Variant", "International")
    expect(page.locator(".stage .number")).to_have_count(50)
    type_in(page, "32-28 19-23")
    expect(moves(page)).to_have_count(2)
    choose(page, "Result", "2-0")
    assert '[Result "2-0"] [GameType "20"] 1. 32-28 19-23 *' in downloaded(page)
    type_in(page, "28x19")
    expect(moves(page)).to_have_count(3)
    choose(page, "Variant", "English")
    button(page, "Cancel").click()
    expect(variant(page)).to_have_text("International")
    assert "28x19" in downloaded(page)
    page.goto("/analysis?fen=W:WK4:B13,20,32,37")
    expect(page.get_by_role("textbox", name="FEN")).to_have_value("W:WK4:B13,20,32,37")
