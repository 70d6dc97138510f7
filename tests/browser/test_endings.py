"""How games end, and what the page says on the way."""

import contextlib

from endings import GO, THREE, WITH_DEAD_STONES, X_IS_WINNING
from pages import button, cell, choose, moves, pick, sit
from playwright.sync_api import expect
from served import Server
from support import DATA

LAST_SLIDE = "0,2,8,21/55,144,1,3/1,8,55,144/21,377,3,13"
NO_MOVE_FOR_WHITE = "c4 c3 f5 b4 a4 a5 c2"


def resign(page):
    button(page, "Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()


def pass_twice(page):
    for count in (1, 2):
        button(page, "pass").first.click()
        expect(moves(page)).to_have_count(count)


def invited(host):
    return host.get_by_role("textbox", name="Link").first.input_value()


def test_when_one_of_three_resigns_the_others_play_on(visit):
    page = sit(visit(), THREE, "level-7", "human", "level-1", position=X_IS_WINNING, names=["", "Ann"])
    resign(page)
    expect(page.locator(".status")).to_contain_text("(X) wins. Ann (O) resigned.")
    assert page.request.get("/api/v1/tables/" + page.url.rpartition("/")[2]).json()["scores"] == [1, 0, 0]
    page.goto("/history")
    expect(page.locator("tbody tr").first).to_contain_text("You lost")


def test_at_one_screen_any_of_three_can_resign(visit):
    page = sit(visit(), THREE, "human", "human", "human", names=["Ann", "Bob", "Cy"])
    button(page, "Resign").click()
    choose(page, "Who resigns", "Bob (O)")
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(page.locator(".status")).to_contain_text("Bob (O) resigned. A stand-in plays on. X to move.")


def test_go_is_counted_without_its_dead_stones(visit):
    page = sit(visit(), GO, "human", "human", position=WITH_DEAD_STONES, names=["Ann"])
    pass_twice(page)
    expect(page.locator(".count li")).to_have_text(
        ["Black: 7 stones + 21 territory = 28", "White: 7 stones + 14 territory + 1.5 komi = 22.5"]
    )
    expect(page.locator(".piece.dead")).to_have_count(2)
    expect(page.locator(".territory")).to_have_count(35)
    cell(page, "b5").click()
    expect(page.locator(".piece.dead")).to_have_count(1)
    button(page, "Play on").click()
    expect(moves(page)).to_have_count(0)
    pass_twice(page)
    button(page, "Accept the count").click()
    expect(page.locator(".status")).to_have_text("Game over. Ann (Black) wins.")


def test_passes_are_spoken_of(visit):
    page = sit(visit(), GO, "human", "human", position=WITH_DEAD_STONES)
    button(page, "pass").click()
    expect(page.locator(".note")).to_have_text("Black passed. If you pass, the game ends.")
    sit(page, "othello", "human", "human", position=NO_MOVE_FOR_WHITE)
    pick(page, "a3")
    expect(page.locator(".note")).to_have_text("You have no move, and must pass.")


def test_the_host_keeps_their_seat_and_can_call_off_a_game(visit):
    host = sit(visit(), "tic-tac-toe", "human", "guest", clock={"seconds": 60})
    host.goto(link := invited(host))
    expect(host.locator(".who strong")).to_have_text(["You", "Not here yet"])
    guest = visit(link)
    pick(host, "b2")
    button(host, "Call the game off").click()
    expect(guest.locator(".status")).to_contain_text("called the game off")
    expect(visit(link).locator("main")).to_contain_text("This game is over")


def test_a_declined_undo_is_told_until_the_next_move(visit):
    host = sit(visit(), "tic-tac-toe", "human", "guest")
    guest = visit(invited(host))
    pick(host, "b2")
    button(host, "Undo").click()
    button(guest, "Decline").click()
    expect(host.locator(".alerts")).to_have_text("Guest declined to take the move back.")
    pick(guest, "a1")
    expect(host.locator(".alerts")).to_be_empty()


def test_a_hint_goes_when_the_game_ends(visit):
    page = sit(visit(), "tic-tac-toe", "human", "first")
    button(page, "Hint").click()
    expect(page.locator(".note")).to_contain_text("Hint")
    resign(page)
    expect(page.locator(".note")).to_be_empty()


def test_arrows_slide_after_a_tick_and_do_not_rewind_a_finished_game(visit):
    page = sit(visit(), "2584", "human", position=LAST_SLIDE, seed=1)
    page.get_by_label("Show what the computer thinks").check()
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".status.over")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    page.wait_for_timeout(300)
    expect(page.locator(".status")).to_contain_text("Game over")


def test_both_buttons_try_a_position_again_with_the_same_side_and_clock(visit):
    page = sit(visit(), "tic-tac-toe", "human", "perfect", position="b2 a1", clock={"seconds": 300})
    pick(page, "a2")
    expect(moves(page)).to_have_count(2)
    button(page, "One move back").click()
    button(page, "Try this position again").click()
    expect(moves(page)).to_have_count(1)
    expect(page.locator(".who strong").first).to_have_text("You")
    expect(page.locator(".clock").first).to_have_text("5:00")


def test_set_up_errors_use_the_forms_words(visit):
    page = visit("/new/four-in-a-row")
    page.get_by_label("In a row").fill("30")
    expect(page.locator(".problem").first).to_contain_text("“In a row”")
    page.get_by_label("In a row").fill("4")
    expect(page.locator(".problem").first).to_be_empty()


def test_after_new_secrets_a_pupil_is_told_to_ask_for_the_link(visit, home):
    with contextlib.closing(Server(home, "--classroom")) as server:
        page = visit(server.links["class_link"], server.address, ready="dialog")
        button(page, "Go on").click()
        sit(page, "sticks", "human", "human")
        server.restart("--new-secrets")
        expect(page.locator("main")).to_contain_text("Ask the teacher for the new link")
        expect(page.locator(".offline")).to_be_empty()


def test_the_badges_of_a_users_game_are_its_pieces(visit, home):
    with contextlib.closing(Server(home, DATA / "faults" / "games" / "breakthrough.py")) as server:
        page = sit(visit(address=server.address), "breakthrough", "human", "human")
        expect(page.locator(".players .seat-icon")).to_have_text(["W", "B"])
        assert [one.get_attribute("fill") for one in page.locator(".seat-icon rect").all()] == ["#ffffff", "#000000"]
