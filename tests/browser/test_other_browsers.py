"""The main things that people do, in Firefox and in WebKit, which is Safari's engine. The window is an iPad's."""

import engines
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from served import eventually

import sparring
from sparring.study.puzzles.files import shipped

UPRIGHT, SIDEWAYS = (768, 954), (1024, 698)  # What Safari leaves of a 9.7-inch screen.
MOVES, OPEN = ".moves button, .notation button", '[aria-label$="can be picked"]'
OVERFLOW = "return document.documentElement.scrollWidth - document.documentElement.clientWidth"
BOARD_IN_SIGHT = """
    scrollTo(0, 0);
    const { width, bottom } = document.querySelector(".stage > .board").getBoundingClientRect();
    return width > 400 && bottom <= innerHeight;
"""
LINES_IN_SIGHT = """
    const [lines, stepper] = ["ol.lines", ".stepper"].map((one) => document.querySelector(one).getBoundingClientRect());
    return scrollY + lines.bottom <= stepper.top;
"""


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit], ids=lambda engine: engine.__name__)
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def show(server, window):
    """Opens a page. A script's error fails the test."""
    window.resize(*SIDEWAYS)
    yield lambda path: window.open(server.address + path)
    assert window.take_errors() == []


def assert_fits(window, *, board=True):
    for size in (UPRIGHT, SIDEWAYS):
        window.resize(*size)
        eventually(lambda: window.driver.execute_script(OVERFLOW) == 0)
        assert not board or window.driver.execute_script(BOARD_IN_SIGHT), size


def type_move(window, move):
    window.find(OPEN)
    window.find('[aria-label="Type a move"]').send_keys(move, Keys.ENTER)


def test_a_scripts_error_is_noticed(window, show):
    show("/history")
    window.shows("h1", "History")
    window.driver.execute_script("dispatchEvent(new CustomEvent('shutout'))")  # The page reads its missing detail.
    assert "TypeError" in eventually(window.take_errors)[0]


def test_a_game_is_played_to_its_end_and_reviewed(window, show):
    show("/")
    window.press("Play Tic-tac-toe")
    while window.find(f"{OPEN}, .status.over") and not window.texts(".status.over"):
        made = len(window.texts(MOVES))
        window.click(OPEN)
        eventually(lambda made=made: len(window.texts(MOVES)) > made)
    window.shows(".status", "Game over")
    assert len(window.texts(".stage .piece")) == len(window.texts(MOVES)) >= 5
    assert_fits(window)
    window.press("Review")
    window.find(".review .line")


def test_a_lesson_is_taken(window, show):
    show("/lesson")
    while window.find(f"{OPEN}, .story .ending") and not window.texts(".story .ending"):
        told = len(window.texts(".story li"))
        window.press("Take 1")
        eventually(lambda told=told: len(window.texts(".story li")) > told)
    window.shows(".story .ending", "The boxes")
    window.choose("You and a second set")
    window.choose("75 games a second")
    window.press("Run")
    eventually(lambda: any(int(count) > 20 for count in window.texts(".contents strong")))
    window.press("Pause")
    window.find(".chart .line")
    assert_fits(window, board=False)


def test_a_puzzle_is_solved(window, show):
    show("/puzzles")
    window.press("Hint")
    window.shows(".verdict", "Think of")
    assert_fits(window)
    dealt = window.driver.execute_script(
        "return import('/static/js/api.js').then(({ post }) => post('/puzzles/next', { game: 'draughts' }))"
    )
    (solution,) = (one.solution for one in shipped(sparring.game("draughts")) if one.position == dealt["position"])
    for move, reply in zip(solution[::2], [*solution[1::2], "Solved"], strict=True):
        type_move(window, move)
        window.shows(".verdict.good", reply)


def test_the_analysis_board_takes_drags_clicks_and_keys(window, show):
    show("/analysis")
    window.find(".lines button")
    ActionChains(window.driver).drag_and_drop(window.cell("c3"), window.cell("d4")).perform()
    window.shows(MOVES, "c3-d4")
    window.pick("f6", "g5")
    window.shows(MOVES, "f6-g5")
    ActionChains(window.driver).send_keys(Keys.HOME).perform()
    eventually(lambda: "white man" in window.cell("c3").get_dom_attribute("aria-label"))
    type_move(window, "gh4")
    window.shows(".variation", "g3-h4")
    show("/analysis")
    window.shows(".variation", "g3-h4")
    assert_fits(window)
    window.resize(*UPRIGHT)
    window.find(".lines button")
    eventually(lambda: window.driver.execute_script(LINES_IN_SIGHT))
    window.resize(*SIDEWAYS)
    window.press("Set up…")
    window.click('//dialog//label[.="Remove"]/input', By.XPATH)
    window.click('dialog [role=gridcell][aria-label^="h4,"]')
    window.press("Analyse")
    window.press("Replace")
    window.find('.stage [aria-label="h4, empty"]')
    assert window.texts(MOVES) == []
