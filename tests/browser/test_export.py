import shutil
import zipfile
from pathlib import Path

from pages import button, choose
from playwright.sync_api import expect

import sparring
from sparring.games.profile import SHIPPED


def exported(page, robot):
    choose(page, "Robot", robot)
    with page.expect_download() as download:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    return download.value.suggested_filename, Path(download.value.path())


def test_a_lessons_boxes_go_to_a_hub_as_they_are(visit):
    page = visit("/")
    lesson = page.request.post("/api/v1/lessons", data={"person": False, "partner": "boxes"}).json()["id"]
    for _ in range(100):
        state = page.request.post(f"/api/v1/lessons/{lesson}/step").json()
    page.goto(f"/lesson/{lesson}")
    button(page, "For a robot").click()
    name, file = exported(page, "SPIKE Prime, Robot Inventor, EV3")
    assert state["beads"][0] != [1, 1]
    assert (name, f"11: ({state['beads'][0]}, [1, 1])," in file.read_text()) == ("sticks.py", True)


def test_a_saved_agent_goes_to_its_robot_or_is_refused_on_the_page(visit, server):
    (folder := server.home / "agents").mkdir(exist_ok=True)
    sparring.train("sticks:pile=200", learner="q-table", games=10, out=folder / "tall tower.safetensors", exam_games=0)
    shutil.copy(SHIPPED / "draughts-russian.safetensors", folder / "master.safetensors")
    page = visit("/train")
    page.locator("tr", has_text="tall tower").get_by_role("button", name="For a robot").click()
    page.get_by_role("dialog").get_by_role("button", name="Download").click()
    expect(page.get_by_role("dialog")).to_contain_text("take 800 bytes")
    button(page, "Cancel").click()
    page.locator("tr", has_text="master").get_by_role("button", name="For a robot").click()
    name, file = exported(page, "NAO")
    with zipfile.ZipFile(file) as archive:
        assert (name, "manifest.xml" in archive.namelist()) == ("draughts.zip", True)
