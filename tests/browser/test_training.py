import re

from pages import button, choose, moves
from playwright.sync_api import expect

import sparring


def chosen(page, label):
    return page.get_by_role("combobox", name=label).locator("option:checked")


def finished_run(page, name, game="sticks", **more):
    asked = {"game": game, "name": name, "learner": "q-table", "seconds": 0.2, **more}
    run = page.request.post("/api/v1/trainings", data=asked).json()["id"]
    page.goto(f"/train/{run}")
    expect(page.locator(".heading .tag")).to_have_text("Done")
    return run


def test_a_run_is_trained_played_and_saved(visit):
    page = visit("/train")
    choose(page, "Game", "Sticks")
    choose(page, "Learner", "Matchboxes")
    button(page, "Start training").click()
    expect(page.locator(".legend li")).to_have_text(["Against a random player", "Against perfect play"])
    address = page.url
    button(page, "Play it").click()
    button(page, "Start the game").click()
    button(page, "Take 1").click()
    expect(moves(page)).to_have_count(2)
    expect(page.locator(".players")).to_contain_text("Run 1")
    page.goto(address)
    button(page, "Pause").click()
    expect(page.locator(".heading .tag")).to_have_text("Paused")
    exam = page.get_by_role("row", name="Against a random player").get_by_role("cell")
    expect(exam).to_have_text([re.compile(one) for one in ("Against", r"^\d+%$", r"^\d+% . \d+%$", r"^\d+$")])
    expect(page.locator(".chart .area")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert sparring.agent(download.value.path(), sparring.game("sticks"))
    button(page, "Save").click()
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.locator("#toast")).to_contain_text("Saved")
    page.get_by_role("link", name="Training").click()
    page.locator("tr", has_text="sticks-matchbox").get_by_role("button", name="A match").click()
    button(page, "Start the match").click()
    expect(page.locator(".heading .tag")).to_have_text("Done")
    expect(page.locator("tbody tr").first).to_contain_text("sticks-matchbox")


def test_the_opponent_outlasts_a_change_of_settings_and_is_shown_with_them(visit):
    page = visit("/train")
    choose(page, "Game", "Sticks")
    page.get_by_label("Sticks in the pile").wait_for()
    choose(page, "Learner", "Q-table")
    choose(page, "Against", "Random player")
    page.get_by_label("The run's name").fill("<b>Nim</b>")
    page.get_by_text("The learner's settings").click()
    page.get_by_label("As name=value").fill("alpha=0.25")
    page.get_by_label("Sticks in the pile").fill("9")
    button(page, "Start training").click()
    expect(page.locator("h1")).to_have_text("<b>Nim</b>")
    facts = "Sticks (Sticks in the pile: 9)", "Q-table", "Random player", "alpha=0.25"
    expect(page.locator(".facts dd")).to_contain_text(facts)
    button(page, "Pause").click()
    button(page, "Rename").click()
    page.get_by_role("dialog").get_by_label("Name").fill("Nine")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Nine")
    page.get_by_role("link", name="Training").click()
    for fact in facts:
        expect(page.get_by_role("row", name="Nine")).to_contain_text(fact)


def test_an_opponent_that_the_settings_do_not_suit_is_never_replaced_in_silence(visit):
    finished_run(page := visit(), "Usual pile")
    page.goto("/train")
    choose(page, "Game", "Sticks")
    choose(page, "Against", "Usual pile")
    pile, complaint = page.get_by_label("Sticks in the pile"), page.get_by_text("Usual pile cannot play")
    usual = pile.input_value()
    pile.fill("7")
    expect(complaint).to_be_visible()
    expect(chosen(page, "Against")).to_have_text("Usual pile")
    pile.fill(usual)
    expect(complaint).to_have_count(0)
    expect(chosen(page, "Against")).to_have_text("Usual pile")


def test_deleting_a_run_leads_back_to_the_list_and_its_game_goes_on(visit):
    run = finished_run(page := visit(), "Doomed")
    watcher, player = visit(f"/train/{run}"), visit(f"/new/sticks?seat=human&seat=run:{run}")
    button(player, "Start the game").click()
    button(player, "Take 1").wait_for()
    button(page, "Delete").click()
    page.get_by_role("dialog", name="Doomed").get_by_role("button", name="Delete").click()
    for one in (page, watcher):
        expect(one.locator("h1")).to_have_text("Training")
        expect(one.get_by_role("link", name="Doomed")).to_have_count(0)
    page.goto(f"/train/{run}")
    expect(page.locator("#toast")).to_contain_text("has been deleted")
    expect(page.locator("h1")).to_have_text("Training")
    button(player, "Take 1").click()
    expect(moves(player)).to_have_count(2)


def test_one_button_teaches_a_game_that_ships_no_agent(visit):
    assert button(visit("/new/othello"), "Teach it in two minutes").count() == 0
    page, asked = visit("/new/pig"), []

    def shortened(route):
        asked.append(route.request.post_data_json)
        route.continue_(post_data=asked[0] | {"game": "pig:goal=6", "seconds": 0.3})

    page.route("**/trainings", shortened)
    button(page, "Teach it in two minutes").click()
    expect(page.get_by_text("against best in")).to_be_visible()
    assert asked == [{"game": "pig", "seconds": 120, "adopt": True}]
