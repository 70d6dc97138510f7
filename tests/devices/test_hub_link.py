"""The tower on a Pybricks hub: pybricksdev over a stand-in for Bluetooth, and the program under real MicroPython."""

import contextlib
import io
import random
import re
import threading

import pytest
from rigs.hub import MICROPYTHON
from served import eventually

pytest.importorskip("pybricksdev")
if not MICROPYTHON:
    pytest.skip("needs micropython", allow_module_level=True)

from bleak.exc import BleakError
from pybricksdev.ble.pybricks import Command
from rigs.linked_hub import TECHNIC, LinkedHub
from rigs.tower_club import TowerClub

from sparring.devices.export.template import TEMPLATES
from sparring.devices.pybricks import bluetooth
from sparring.devices.pybricks.connect import hub_at
from sparring.devices.pybricks.driver import HubDriver
from sparring.devices.pybricks.link import BlockingLink
from sparring.devices.robot import LinkLost, RobotError, read_address

ADDRESS = "pybricks:Club Hub"
AGENTS = ["first", "first"]


@pytest.fixture
def hub(keep, tmp_path, monkeypatch):
    return keep(LinkedHub(tmp_path, monkeypatch))


class Club(TowerClub):
    def __init__(self, keep, hub, game):
        super().__init__(keep, game)
        self.keep, self.hub = keep, hub
        self.start()

    def start(self):
        self.connect_tower(self.keep(HubDriver(BlockingLink(self.hub.name), self.hub)), self.hub)

    def at(self, *plan):
        """Pairs of a condition and a deed, each done once and in turn."""
        waiting, self.last = list(plan), 0.0

        def each():
            if waiting and waiting[0][0]():
                self.last = self.hub.monotonic()
                waiting.pop(0)[1]()

        self.hub.each = each

    def after(self, seconds):
        return lambda: self.hub.monotonic() > self.last + seconds

    def told(self, words):
        return lambda: any(words in line for line in self.said)

    def past(self, angle):
        return lambda: self.hub.arm.angle > angle


@pytest.fixture
def club(keep, hub):
    return lambda game="sticks:pile=3": Club(keep, hub, game)


@pytest.mark.parametrize(("plugged", "controls"), [("AEF", ["E", "F"]), ("A", ["LEFT", "RIGHT"])])
def test_whole_games_lose_no_press_or_cube(club, hub, plugged, controls):
    hub.plugged, chance, pressed = plugged, random.Random(1), []
    club, heard = club("sticks:pile=7"), 0

    def pupil():
        nonlocal heard
        for line in club.said[heard:]:
            if found := re.fullmatch(r"Cubes left: (\d+)\. (Your turn|Player one|Player two)\.", line):
                side, count = 1 if "one" in found[2] else 2, chance.randint(1, min(2, int(found[1])))
                pressed.append((side, count))
                for second in range(count):
                    hub.tap(controls[side - 1], 0.1 + second * chance.uniform(0.22, 1.0))
            elif "Fill the tower" in line:
                hub.tap("RIGHT" if pressed else "LEFT", 0.3)
            elif "next game" in line:
                hub.tap("CENTER", 0.3)
        heard = len(club.said)

    hub.each, moves, cubes = pupil, [], []
    for number in range(3):
        names = club.player.menu(number)
        assert ("matchboxes" in names) == bool(number)
        sides = [1, 2] if names[0] == "matchboxes" else [2, 1]
        for ply, move in enumerate(club.game_of(names, str(number))):
            moves += [(sides[ply % 2], int(move))] * (names[ply % 2] == "human")
            cubes += [2 * sides[ply % 2] - 3] * int(move)
        club.player.await_next_game()
    assert (pressed, hub.arm.cubes, hub.arm.angle, len(cubes)) == (moves, cubes, 360 * sum(cubes), 21)
    left = [int(count) for count in re.findall(r"Cubes left: (\d+)", "".join(club.said))]
    assert ([count for count in hub.shown if count], len(set(hub.beeps)), hub.sounding) == (left, 3, False)
    assert sum("stands in" in line for line in club.said) == 2 * (plugged == "A")
    assert club.player.driver.link.runs == 1


def test_it_is_wired_as_the_tower_that_plays_alone(club):
    ports = club().player.shown()["ports"]
    for line in ("MOTOR_PORT = Port.A\n", f"SENSOR_PORTS = (Port.{ports[1]}, Port.{ports[2]})\n"):
        assert all(line in (TEMPLATES / name).read_text("utf-8") for name in ("link.py", "tower.py"))


@pytest.mark.parametrize("angle", [0, 200, 355])
def test_a_link_that_drops_in_mid_turn_pushes_no_cube_twice(club, hub, angle):
    club, seen = club(), []
    club.at(
        (club.past(angle), hub.go_out_of_range),
        (club.after(0.6), lambda: seen.append((hub.arm.target, hub.arm.angle <= 360))),
        (club.after(1), lambda: setattr(hub, "in_range", True)),
    )
    club.game_of(AGENTS)
    assert (hub.arm.cubes, hub.arm.angle, seen) == ([1, -1, 1], 360, [(None, True)])
    assert [sum(words in line for line in club.said) for words in ("link to the hub is lost", "hub is back")] == [1, 1]


def test_presses_are_counted_through_a_stall(club, hub, monkeypatch):
    club = club("sticks:pile=2")

    def stall():
        monkeypatch.setattr(bluetooth, "REPLY_SECONDS", 0.5)
        hub.stalled = True
        hub.tap("F")
        hub.tap("F", 0.25)

    def recover():
        monkeypatch.setattr(bluetooth, "REPLY_SECONDS", 2)
        hub.stalled = False

    club.at((club.told("port F"), stall), (club.told("does not answer"), lambda: None), (club.after(0.4), recover))
    assert (club.game_of(["human", "first"]), hub.arm.cubes, club.player.driver.link.runs) == (["2"], [1, 1], 1)


def test_half_a_double_press_is_not_played_after_a_lost_link(club, hub):
    club = club("sticks:pile=2")
    club.at(
        (club.told("port F"), lambda: hub.tap("F")),
        (club.after(0.5), hub.drop_link),
        (club.told("press again"), lambda: (hub.tap("F", 2), hub.tap("F", 2.3))),
    )
    assert club.game_of(["human", "first"]) == ["2"]


@pytest.mark.parametrize("firmware", ["3.3.0", "4.0.1"])
def test_a_program_is_started_and_started_again_without_a_download(club, hub, firmware):
    hub.firmware = firmware
    club = club()
    club.at((club.past(200), lambda: (hub.end_program(), hub.command(Command.WRITE_STDIN, b"7 q 0\n"))))
    club.game_of(AGENTS)
    assert (hub.arm.cubes, club.told("has stopped")()) == ([1, -1, 1], True)
    assert hub.commands == {Command.START_REPL, Command.WRITE_STDIN}


@pytest.mark.parametrize("firmware", ["3.3.0", "4.0.1"])
def test_the_repl_ends_with_a_program_that_has_lost_its_computer(keep, hub, firmware):
    hub.firmware = firmware
    keep(hub_at(read_address(ADDRESS))).connect()
    hub.drop_link()
    hub.sleep(5.1)
    assert (hub.repl, hub.stop_button) == (None, "CENTER")


def test_a_slow_hub_is_sent_no_more_than_its_input_buffer_holds(keep, hub):
    hub.pace, driver = 5, keep(hub_at(read_address(ADDRESS)))
    (connecting := threading.Thread(target=driver.connect)).start()
    while connecting.is_alive() and hub.repl != "program":
        hub.sleep(0.05)
        connecting.join(0.001)
    connecting.join()
    assert (driver.millivolts(), driver.link.runs) == (8100, 1)


@pytest.mark.parametrize(("fault", "cause"), [("button", "has stopped"), ("silence", "does not answer")])
def test_a_paste_that_is_broken_off_leaves_no_repl_and_is_repeated(keep, hub, monkeypatch, fault, cause):
    driver, pace = keep(hub_at(read_address(ADDRESS))), hub.pace
    with monkeypatch.context() as patched:
        if fault == "button":
            hub.tap("CENTER", 1, held=0.03)
        else:
            patched.setattr(bluetooth, "REPLY_SECONDS", 0.3)
            hub.each = lambda: setattr(hub, "pace", 0 if hub.repl == "paste" else pace)
        with pytest.raises(LinkLost, match=cause):
            driver.connect()
    assert hub.repl is None
    hub.each, hub.pace = lambda: None, pace
    hub.sleep(0.1)
    driver.connect()
    assert driver.millivolts() == 8100


@pytest.mark.parametrize("angle", [100, 250])
def test_a_hub_that_is_switched_off_in_mid_turn_has_the_turn_finished_by_hand(club, hub, angle):
    club = club()
    club.at(
        (club.past(angle), hub.switch_off),
        (club.after(3), lambda: setattr(hub, "on", True)),
        (club.told("by hand"), lambda: (hub.arm.move_to(360), hub.tap("CENTER", 0.5))),
    )
    club.game_of(AGENTS)
    assert (hub.arm.cubes, hub.arm.angle) == ([1, -1, 1], 360)


def test_a_hub_that_is_switched_off_between_turns_goes_on(club, hub):
    club = club()
    club.at((club.told("Cubes left: 2"), hub.switch_off), (club.after(3), lambda: setattr(hub, "on", True)))
    club.game_of(AGENTS)
    assert (hub.arm.cubes, hub.arm.angle, club.told("by hand")()) == ([1, -1, 1], 360, False)


def test_a_jam_stops_the_motor_until_the_centre_button(club, hub):
    club, seen = club(), []
    club.at(
        (club.past(90), lambda: setattr(hub.arm, "jammed", True)),
        (club.after(0.5), lambda: setattr(hub.arm, "jammed", False)),
        (club.after(2), lambda: seen.append(("jammed" in club.said[-1], hub.arm.angle, hub.shown[-1]))),
        (club.after(0), lambda: hub.tap("CENTER")),
    )
    club.game_of(AGENTS)
    assert (hub.arm.cubes, seen) == ([1, -1, 1], [(True, 95, "!")])


@pytest.mark.parametrize("in_mid_turn", [False, True])
def test_a_motor_that_is_unplugged_is_named(club, hub, in_mid_turn):
    hub.plugged = "AEF" if in_mid_turn else "EF"
    club = club()
    club.at(
        (club.past(100 if in_mid_turn else -1), lambda: setattr(hub, "plugged", "EF")),
        (club.told("jammed or unplugged"), lambda: (setattr(hub, "plugged", "AEF"), hub.tap("CENTER", 1))),
        (club.told("by hand"), lambda: (hub.arm.move_to(360), hub.tap("CENTER", 0.5))),
    )
    club.game_of(AGENTS)
    assert (hub.arm.cubes, hub.arm.angle, club.told("by hand")()) == ([1, -1, 1], 360, in_mid_turn)


def test_a_stuck_sensor_is_named_and_a_button_stands_in_once_it_is_unplugged(club, hub):
    club = club("sticks:pile=1")
    hub.tap("F", held=100)
    club.at(
        (club.told("port F is stuck"), lambda: setattr(hub, "plugged", "AE")),
        (club.after(0.5), lambda: hub.tap("RIGHT")),
    )
    assert (club.game_of(["human", "first"]), club.told("right button stands in")()) == (["1"], True)


def test_a_game_that_is_broken_off_in_mid_turn_is_resumed(club, hub, monkeypatch):
    club = club()

    def interrupt(seconds, sleep=hub.sleep):
        if hub.arm.angle > 200 and threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        sleep(seconds)

    with monkeypatch.context() as patched, contextlib.suppress(KeyboardInterrupt):
        patched.setattr(hub, "sleep", interrupt)
        club.game_of(AGENTS)
    assert (hub.arm.target, 200 < hub.arm.angle < 360) == (None, True)
    club.player.close()
    assert (hub.repl, hub.client) == (None, None)
    club.start()
    club.game_of(AGENTS, sitting=club.sitting)
    assert hub.arm.cubes == [1, -1, 1]


def test_the_program_lasts_while_the_computer_thinks(keep, hub):
    (driver := keep(hub_at(read_address(ADDRESS)))).connect()
    for _ in range(2):
        with hub.lock:
            hub.sleep(4)
            then = hub.ms
        eventually(lambda: hub.ms > then)  # noqa: B023
    assert (driver.millivolts(), driver.link.runs) == (8100, 1)


def test_a_program_that_fails_is_an_error(keep, hub):
    (driver := keep(hub_at(read_address(ADDRESS)))).connect()
    with pytest.raises(RobotError, match="failed: OverflowError"):
        driver.link.ask("z", 1 << 30)


def test_the_command_plays_a_game_and_puts_the_hub_away(hub, ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n"))
    result = ask("table", "sticks:pile=2", "human", "matchboxes", "--robot", ADDRESS, "--port", 0, "--no-browser")
    assert (result["said"][-1], hub.arm.cubes, hub.repl, hub.client) == ("You win.", [1, 1], None, None)


def test_the_doctor_passes_a_tower_and_pushes_no_cube(hub, cli, monkeypatch):
    hub.plugged = "AF"
    monkeypatch.setattr("sparring.cli.output.say", lambda line: (print(line), "once" in line and hub.tap("F")))
    status, out, _ = cli("doctor", "--robot", ADDRESS)
    assert (status, hub.arm.cubes, hub.arm.angle, hub.repl) == (0, [], 0, None), out
    assert all(words in out for words in ("Pybricks 4.0.1", "8.1 V", "left button stands in", "sensor F: It works"))


def test_the_doctor_names_each_fault(hub, cli, monkeypatch):
    hub.arm.jammed, hub.millivolts, hub.plugged = True, 6500, "AE"
    monkeypatch.setattr("sparring.devices.tower.checkup._PRESS_SECONDS", 0.2)
    status, out, _ = cli("doctor", "--robot", ADDRESS)
    failed = [line.split(":")[0][7:] for line in out.splitlines() if line.startswith("FAILED")]
    assert (status, failed) == (1, ["battery", "motor A", "force sensor E"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"name": "club hub"}, "No hub called Club Hub"),
        ({"bluetooth_error": BleakError("No Bluetooth adapters found.", 1)}, "used: No Bluetooth adapters found. S"),
        ({"bluetooth_error": FileNotFoundError(2, "No such file or directory")}, "Linux needs BlueZ"),
        ({"firmware": "3.2.3", "protocol": "1.2.0"}, "has Pybricks 3.2.3"),
        ({"firmware": "5.0.0", "protocol": "2.0.0"}, "has Pybricks 5.0.0"),
        ({"kind": TECHNIC}, "needs a SPIKE Prime"),
    ],
)
def test_a_hub_that_will_not_do_is_named_and_left_alone(hub, cli, fault, cause):
    vars(hub).update(fault)
    status, _, error = cli("table", "sticks", "--robot", ADDRESS)
    assert (status, cause in error, hub.commands, hub.client) == (2, True, set(), None), error
    assert "FAILED connection" in cli("doctor", "--robot", ADDRESS)[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["table", "sticks", "--robot", "pybricks: "], "needs its name"),
        (["table", "sticks", "--robot", "pybricks:simulated"], "nxt:simulated"),
        (["table", "othello", "--robot", ADDRESS], "plays sticks"),
        (["table", "sticks", "--robot", ADDRESS, "--camera", "0"], "needs no --camera"),
        (["clips", ADDRESS], "need a place"),
    ],
)
def test_mistakes_are_named(hub, cli, words, cause):
    status, _, error = cli(*words)
    assert (status, cause in error) == (2, True), error


def test_a_missing_extra_gives_its_command(hub, cli, monkeypatch):
    monkeypatch.setattr("sparring.util.extras.installed", lambda _: False)
    assert 'pip install "sparring[pybricks]"' in cli("table", "sticks", "--robot", ADDRESS)[2]
    assert "FAILED extra pybricks" in cli("doctor", "--robot", ADDRESS)[1]
