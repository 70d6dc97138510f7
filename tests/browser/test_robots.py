import contextlib
import re

from axe_playwright_python.sync_playwright import Axe
from pages import button, choose, pick
from playwright.sync_api import expect
from rigs.running import Table


def faults(page):
    return [
        fault["id"] for fault in Axe().run(page).response["violations"] if fault["impact"] in ("serious", "critical")
    ]


def test_the_simulated_tower_is_played_and_its_beads_follow(visit):
    with contextlib.closing(Table("sticks:pile=3", "--robot", "nxt:simulated", "--pace", 0, "--seed", 1)) as table:
        page = visit("/robot", table.link().removesuffix("/robot"))
        expect(page.locator(".screen")).to_contain_text("With the robot")
        button(page, "Right button").click()
        table.says("Your turn")
        button(page, "Sensor 2").click()
        expect(page.locator(".matchbox.open").first).to_be_visible()
        expect(page.locator(".screen")).to_contain_text("Games 0")
        choose(page, "Pace", "10 games a second")
        expect(page.locator(".screen")).not_to_contain_text("Games 0")
        expect(page.locator(".matchbox strong", has_text=re.compile(r"^[4-9]$|\d\d")).first).to_be_visible()
        assert faults(page) == []


def test_the_simulated_nao_sees_a_move_that_is_made_on_the_page(visit):
    with contextlib.closing(Table("draughts", "first", "--robot", "nao:simulated")) as table:
        page = visit("/robot", table.link().removesuffix("/robot"))
        expect(page.locator(".said")).to_contain_text("I can see the board.")
        pick(page, "c3")
        page.locator('[role=gridcell][aria-label^="d4,"]').click()
        expect(page.locator(".said")).to_contain_text("My move is")
        assert faults(page) == []
        assert page.request.get("/api/v1/robot/picture").headers["content-type"] == "image/jpeg"


def test_after_a_game_nao_offers_the_next_and_its_page_follows_a_restart(visit):
    words = "draughts", "first", "--robot", "nao:simulated"
    with contextlib.closing(Table(*words, "--position", "W:Wc3:Bd4")) as table:
        page = visit("/robot", (address := table.link().removesuffix("/robot")))
        expect(page.locator(".said")).to_contain_text("I can see the board.")
        pick(page, "c3", "e5")
        expect(page.locator(".said")).to_contain_text("White wins")
        button(page, "Next game").click()
        expect(page.locator(".piece")).to_have_count(2)
        table.interrupt()
    expect(page.locator("main")).to_contain_text("The robot has been put away")
    expect(page.locator(".offline")).to_be_hidden()
    with contextlib.closing(Table(*words, port=address.rpartition(":")[2])):
        expect(page.locator(".piece")).to_have_count(24)
        expect(page.locator(".said")).not_to_contain_text("wins")
