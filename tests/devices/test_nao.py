import re
import socket

import pytest
from rigs.nao import QiNao, own_state
from served import eventually
from support import EXAMPLES

from sparring.devices.nao.saved_state import SavedState
from sparring.devices.nao.simulator import SimulatedNao

BRIEF = "W:Wc3,a1:Bd4,a7"


class Interrupted(SimulatedNao):
    """Ctrl-C comes once so many calls are answered and the next has reached the robot."""

    def __init__(self, version, calls):
        super().__init__(version=version)
        self.calls = calls

    def call(self, *words):
        answer, self.calls = super().call(*words), self.calls - 1
        if self.calls == -1:
            raise KeyboardInterrupt
        return answer


@pytest.fixture
def nao(keep):
    pytest.importorskip("qi")
    return lambda **options: keep(QiNao(**options))


@pytest.mark.parametrize("version", ["2.1", "2.8"])
def test_it_plays_through_a_dropped_link_and_leaves_the_robot_as_it_was(nao, table, version):
    robot = nao(version=version)
    before = robot.ask("state")["own"]
    game = table("draughts", "human", "first", "--robot", robot.address)
    game.says("My move")
    robot.ask("unplug")
    game.says("link to NAO is lost")
    robot.ask("plug")
    game.says("NAO is back")
    game.says("My move")
    robot.ask("blind", True)
    game.says("gives no picture")
    robot.ask("blind", False)
    game.says("My move")
    assert game.interrupt()["status"] == 130
    state = robot.ask("state")
    seen = re.findall(r"(?:played|My move is) (\S+)\.", "".join(game.lines))
    assert (state["own"], state["moves"][:5], state["eyes"][-1]) == (before, seen[:5], 0xFFFFFF)
    assert {0x00FF00, 0x0040FF} < set(state["eyes"])


def test_it_speaks_russian_and_a_touch_makes_it_look(nao, table):
    robot = nao(seats=())
    game = table("draughts", "--robot", robot.address, "--voice", "ru", "--manual")
    eventually(lambda: robot.ask("state")["said"])
    eventually(lambda: robot.ask("touch") or "доску" in robot.ask("state")["said"][-1])
    assert robot.ask("state")["own"]["language"] == "Russian"
    game.interrupt()
    assert robot.ask("state")["own"]["language"] == "English"


def test_habits_that_come_back_in_a_game_are_stopped_again(nao, table):
    robot = nao(seats=())
    table("draughts", "--robot", robot.address).says("I can see the board")
    playing = robot.ask("state")["own"]
    assert (playing["abilities"], playing["idling"]) == ([], {})
    robot.ask("stir")
    eventually(lambda: (state := robot.ask("state"))["own"] == playing and state["eyes"][-1] == 0x00FF00)


@pytest.mark.parametrize("version", ["2.1", "2.8"])
def test_only_the_habits_that_it_had_are_given_back_wherever_ctrl_c_comes(version):
    calls = 0
    while True:
        robot, calls = Interrupted(version, calls), calls + 1
        robot.life.abilities["background"].enabled = False
        robot.life.motion.idling = {"Head": "posture", "LArm": "breath", "RArm": "", "Legs": "posture"}
        before, saved_state = own_state(robot), SavedState(robot)
        try:
            saved_state.borrow("ru")
        except KeyboardInterrupt:
            saved_state.give_back()
            assert own_state(robot) == before
        else:
            break
    assert (own_state(robot)["abilities"], own_state(robot)["idling"], calls > 20) == ([], {}, True)


def test_without_the_language_it_speaks_english(nao, table, cli):
    robot = nao(start=BRIEF, seats=())
    robot.ask("install", ["English"])
    result = table("draughts", "first", "first", "--position", BRIEF, "--robot", robot.address, "--voice", "ru")
    assert "Russian" in result.says("NAO")
    result.says("My move is c3:e5")
    result.interrupt()
    status, out, _ = cli("doctor", "--robot", robot.address, "--voice", "ru")
    assert (status, "FAILED speech: NAO has no Russian" in out, "ok     board" in out) == (1, True, True)


def test_an_absent_robot_is_named(nao, cli):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, error = cli("table", "draughts", "--robot", f"nao://127.0.0.1:{closed.getsockname()[1]}")
    assert (status, "NAO does not answer" in error) == (2, True)


def test_the_simulated_one_plays_unattended(ask):
    start = "W:Wc3,a3:Bd4,f6,a5"
    words = "--position", start, "--robot", "nao:simulated", "--port", 0, "--no-browser"
    result = ask("table", "draughts", "minimax:depth=6", "first", *words)
    assert (result["over"], result["questions"], "I can see the board." in result["said"]) == (True, 0, True)


def test_the_example_robot(cli):
    words = "--position", "W:Wc3:Bd4", "--robot", EXAMPLES / "robots" / "arm.py"
    status, out, _ = cli("table", "draughts", "first", "first", *words)
    assert (status, "[arm] lift c3, touch e5" in out, "[speaker] My move is C3" in out) == (0, True, True)
    assert "[arm] park" in out
