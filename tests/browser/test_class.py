import contextlib
import re

import pytest
from pages import button, choose, pick
from playwright.sync_api import expect
from served import Server, eventually

LOOKS = """lines => lines.map(line => [
    getComputedStyle(line).color,
    line.querySelector('.line').getAttribute('stroke-dasharray'),
    line.querySelector('g path').getAttribute('d'),
].join())"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with contextlib.closing(Server(tmp_path_factory.mktemp("served") / "home", "--classroom")) as running:
        yield running


@pytest.fixture
def teacher(server, visit):
    client = server.visitor(server.key("link"))
    for lesson in client.get("/lessons")["lessons"]:
        client.ask("DELETE", f"/lessons/{lesson['id']}")
    return lambda path: visit(f"{path}?key={server.key('link')}")


@pytest.fixture
def ann(server, visit, teacher):
    page = visit(f"/lesson?key={server.key('class_link')}", ready="dialog")
    page.get_by_label("Your name").fill("Ann")
    button(page, "Go on").click()
    page.locator(".matchbox").first.wait_for()
    return page


def test_the_matchbox_lesson_and_the_teachers_view(ann, teacher):
    expect(ann.locator(".matchbox.open .drawn")).to_have_count(1)
    take, again = button(ann, "Take 1"), button(ann, "Next game")
    while take.or_(again).wait_for() or not again.count():
        told = ann.locator(".story li").count()
        take.click()
        expect(ann.locator(".story li")).not_to_have_count(told)
    expect(ann.locator(".story .ending")).to_contain_text(re.compile("They get|No bead"))
    choose(ann, "Teacher", "You and a second set")
    button(ann, "One move").click()
    expect(ann.locator(".story").nth(1).locator("li")).to_have_count(1)
    choose(ann, "Pace", "Flat out")
    button(ann, "Run").click()
    view = teacher("/class")
    expect(view.locator("tbody tr", has_text="Ann")).to_contain_text("100%")
    expect(view.locator(".legend")).to_contain_text("Ann")
    button(ann, "Reset the boxes").click()
    ann.get_by_role("dialog").get_by_role("button", name="Reset the boxes").click()
    expect(ann.locator(".matchbox").first.locator("strong")).to_have_text(["1", "1"])


def test_the_teacher_is_no_pupil_and_a_pupils_boxes_say_whose_they_are(ann, teacher):
    expect(teacher("/lesson").locator("h1")).to_have_text("Matchboxes")
    page = teacher("/class")
    expect(page.locator("tbody a")).to_have_text(["Ann"])
    page.get_by_role("link", name="Ann").click()
    expect(page.locator("h1")).to_have_text("Ann's matchboxes")
    expect(page.get_by_label("The pupil's name")).to_have_value("Ann")
    expect(page.locator(".lesson")).not_to_contain_text("You")
    expect(button(page, "Take 1")).to_have_count(0)
    page.get_by_role("link", name="Back to the class").click()
    button(page, "Delete").click()
    page.get_by_role("dialog", name="Ann").get_by_role("button", name="Delete").click()
    expect(ann.locator("h1")).to_have_text("Choose a game")


def test_thirty_curves_all_differ_and_any_can_be_picked_out(server, teacher):
    for number in range(30):
        pupil = server.visitor(server.key("class_link"))
        lesson = "/lessons/" + pupil.post("/lessons", name=f"Child {number}", partner="random")["id"]
        eventually(lambda pupil=pupil, lesson=lesson: pupil.post(f"{lesson}/step")["curve"], pause=0)
    page = teacher("/class")
    lines, named = page.locator(".series"), page.locator(".series.picked .name")
    expect(lines).to_have_count(30)
    assert len(set(lines.evaluate_all(LOOKS))) == 30
    button(page, "Child 17").click()
    expect(named).to_have_text(["Child 17"])
    expect(page.locator(".series.faded")).to_have_count(29)
    button(page, "Child 17").press("Enter")
    expect(named).to_have_count(0)
    page.locator(".chart > svg").scroll_into_view_if_needed()
    end = lines.first.locator("g").bounding_box()
    page.mouse.click(end["x"] + end["width"] / 2, end["y"] + end["height"] / 2)
    expect(named).to_have_text(["Child 0"])
    expect(button(page, "Child 0")).to_have_attribute("aria-pressed", "true")


def test_the_first_click_after_typing_a_name_counts(ann, teacher):
    view = teacher("/class")
    ann.get_by_label("Your name").fill("Anna")
    menu = ann.get_by_role("combobox", name="Rule").element_handle()
    menu.click()
    expect(view.locator("tbody a")).to_have_text(["Anna"])
    assert menu.evaluate("menu => menu === document.activeElement && menu.matches(':open')")


def test_a_mirrored_box_says_so(ann):
    choose(ann, "Game", "Hexapawn")
    said = []
    for move in (("a1", "a2"), ("c1", "c2")):
        button(ann, "Reset the boxes").click()
        expect(ann.locator(".story li")).to_have_count(0)
        pick(ann, *move)
        expect(ann.locator(".story li")).to_have_count(2)
        played = ann.locator(".story li").last.text_content().split()[2]
        boxed = ann.locator(".drawn span").nth(1).text_content()
        said.append(notes := ann.locator(".mirrored").all_text_contents())
        assert any(f"its {boxed} is {played} there" in note for note in notes) == (boxed != played)
    assert sorted(map(len, said)) == [0, 2]
