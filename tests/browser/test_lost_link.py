"""A classroom on one computer and a pupil's browser on another, with a link that drops and returns."""

import contextlib

import pytest
from lan import linked_hosts
from pages import button, moves, pick, type_move
from playwright.sync_api import expect
from served import Server, eventually

import sparring
from sparring.study.puzzles.files import shipped


class School:
    def __init__(self, desk, tablet):
        self.desk, self.tablet = desk, tablet
        desk.set_tcp(retries2=3)  # It gives up on a silent connection in seconds, and not in a quarter of an hour.

    @contextlib.contextmanager
    def out_of_range(self):
        with self.desk.unheard_by(self.tablet), self.tablet.unheard_by(self.desk):
            yield

    def losing_answers(self):
        return self.desk.unheard_by(self.tablet)

    def has_given_up(self):
        """On every connection that has had anything to carry."""
        return not self.desk.is_sending_to(self.tablet)


@pytest.fixture(scope="module")
def school():
    with linked_hosts() as hosts:
        yield School(*hosts)


@pytest.fixture(scope="module")
def server(school, tmp_path_factory):
    with school.desk.inside():
        running = Server(tmp_path_factory.mktemp("served") / "home", "--classroom", "--host", "0.0.0.0")
    with contextlib.closing(running):
        yield running


@pytest.fixture(scope="module")
def browser_host(school):
    return school.tablet.inside()


@pytest.fixture(scope="module")
def browser_options():
    return ["--no-proxy-server"]


@pytest.fixture
def teacher(school, server):
    with school.desk.inside():
        yield server.visitor(server.key("link"))


@pytest.fixture
def pupil(school, server, visit):
    page = visit(server.links["class_link"], address=f"http://{school.desk.address}:{server.port}", ready="dialog")
    button(page, "Go on").click()
    page.locator(".gallery").wait_for()
    return page


def test_a_game_goes_on_through_every_kind_of_break(school, teacher, pupil):
    table, banner = teacher.open("tic-tac-toe", "guest", "human"), pupil.locator(".offline")
    pupil.goto(teacher.get(table)["seats"][0]["link"])

    def made():
        return [one["move"] for one in teacher.get(table)["moves"]]

    def answer(move):
        eventually(lambda: len(made()) % 2)
        teacher.play(table, move)

    pick(pupil, "a1")
    expect(moves(pupil)).to_have_count(1)
    with school.out_of_range():  # The pupil only waits, so nothing but the page can notice.
        answer("b2")
        eventually(school.has_given_up)
        expect(banner).to_contain_text("does not answer")
    expect(moves(pupil)).to_have_text(["a1", "b2"])
    expect(banner).to_be_empty()

    with school.tablet.unplugged():
        pick(pupil, "a2")
        expect(banner).to_contain_text("does not answer")
        assert made() == ["a1", "b2"]
    answer("a3")
    expect(moves(pupil)).to_have_count(4)
    expect(banner).to_be_empty()

    pupil.evaluate("fetch('/api/v1/status').then(answer => answer.text())")  # The move needs an open connection.
    with school.losing_answers():
        pick(pupil, "c1")
        answer("b1")
        eventually(school.has_given_up)
    expect(moves(pupil)).to_have_count(6)
    expect(pupil.locator(".note")).to_be_empty()

    pick(pupil, "c2")
    answer("b3")
    expect(pupil.locator(".status")).to_contain_text("Game over")
    assert moves(pupil).all_text_contents() == made() == ["a1", "b2", "a2", "a3", "c1", "b1", "c2", "b3"]


def test_a_lessons_move_whose_answer_is_lost_is_made_once(school, teacher, pupil):
    pupil.goto("/lesson")
    button(pupil, "Take 1").wait_for()
    lesson = "/lessons/" + teacher.get("/lessons")["lessons"][-1]["id"]

    def made():
        return teacher.get(lesson)["game_with_you"]["moves"]

    with pupil.expect_response("**/moves"), school.losing_answers():
        button(pupil, "Take 1").click()
        eventually(lambda: len(made()) > 1)
        eventually(school.has_given_up)
    assert len(made()) == 3
    expect(pupil.locator(".story li")).to_have_count(3)
    button(pupil, "Take 1").click()
    expect(pupil.locator(".story li")).not_to_have_count(3)


def test_a_puzzles_move_whose_answer_is_lost_is_still_right(school, pupil):
    with pupil.expect_response("**/puzzles/next") as dealt:
        pupil.goto("/puzzles")
    puzzle = dealt.value.json()
    (solution,) = (one.solution for one in shipped(sparring.game("draughts")) if one.position == puzzle["position"])
    for move, reply in zip(solution[:-1:2], solution[1::2], strict=True):
        type_move(pupil, move)
        expect(pupil.locator(".verdict.good")).to_contain_text(reply)
    with school.losing_answers():
        type_move(pupil, solution[-1])
        expect(pupil.locator(".offline")).to_contain_text("does not answer")
        eventually(school.has_given_up)
    expect(pupil.locator(".verdict.good")).to_contain_text("Solved")
    expect(pupil.locator(".offline")).to_be_empty()
    following = pupil.request.post("/api/v1/puzzles/next", data={"game": "draughts"}).json()
    assert following["your_rating"] > puzzle["your_rating"]
