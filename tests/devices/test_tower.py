"""The tower on the simulated brick, in simulated time."""

import contextlib
import random

import pytest
from rigs.brick import Pupil, audit, with_clips
from rigs.tower_club import TowerClub

import sparring
from sparring.devices.nxt import motor, screen
from sparring.devices.nxt.brick import MENU_DRAWING, MENU_FLAGS, MENU_STATE, SCREEN, Mode
from sparring.devices.nxt.driver import BrickDriver
from sparring.devices.nxt.simulated_motor import SimulatedMotor
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.robot import LinkLost, RobotError
from sparring.table.history import History
from sparring.table.stored_boxes import StoredBoxes
from sparring.util.language import speaking


class World:
    """A clock, and a brick whose every answer takes 60 ms. `each` is called as time passes."""

    def __init__(self):
        self.now, self.linked, self.each = 0.0, True, lambda: None
        self.brick = with_clips(SimulatedBrick(self))

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        assert self.now < 10_000
        self.brick.catch_up()
        self.each()

    def __getattr__(self, method):
        def call(*values):
            self.sleep(0.03)
            if not self.linked and method != "close":
                raise LinkLost("The link is lost.")
            answer = getattr(self.brick, method)(*values)
            self.sleep(0.03 * (answer is not None))
            return answer

        return call


class Club(World, TowerClub):
    def __init__(self, keep, game="sticks"):
        World.__init__(self)
        TowerClub.__init__(self, keep, game)
        self.switch_on()

    def switch_on(self):
        self.connect_tower(BrickDriver(self, self), self)

    def at(self, *plan):
        """Pairs of a condition and a deed, each done once and in turn."""
        waiting = list(plan)

        def each():
            if waiting and waiting[0][0]():
                waiting.pop(0)[1]()

        self.each = each


def test_whole_games_lose_no_press_or_cube_and_name_the_winner(keep):
    club, games = Club(keep), []
    pupil = Pupil(club.brick, 1, 20)
    club.each = lambda: pupil.act(club.now - 0.5)
    for number in range(20):
        if number:
            club.player.await_next_game()
        names = club.player.menu(number)
        games.append((names, club.game_of(names, str(number))))
        assert abs(club.brick.arm.angle - 360 * sum(club.brick.arm.cubes)) <= 5
    assert audit(pupil, games) == [0, 0, 0]
    assert len({tuple(names) for names, _ in games}) == 3
    assert len(club.brick.arm.cubes) == 220
    assert StoredBoxes(club.game, club.history, 1).count.games == sum(one != other for (one, other), _ in games)


@pytest.mark.parametrize(
    "build", [{}, {"friction": 0}, {"friction": 30}, {"lag": 0.15, "run_on": 0.3, "grip": 0.06}, {"speed_a_power": 5}]
)
def test_the_motor_stops_within_five_degrees_however_it_is_built(build):
    world, chance, target = World(), random.Random(1), 0
    world.brick.arm = arm = SimulatedMotor(**build)
    for _ in range(20):
        motor.turn_to(world, target := target + chance.choice([360, -360]), world)
        world.sleep(0.5)
        assert (abs(arm.angle - target) <= 5, arm.power) == (True, 0)
    assert len(arm.cubes) == 20


class WindowsClock:
    """A world as it is seen over USB, by a clock that ticks every 15.6 ms."""

    def __init__(self, world):
        self.world, self.sleep = world, world.sleep

    def monotonic(self):
        return self.world.now // 0.0156 * 0.0156


def test_the_motor_needs_no_fine_clock():
    world = World()
    for target in (360, 720, 360, 0, -360):
        motor.turn_to(world.brick, target, WindowsClock(world))
        assert abs(world.brick.arm.angle - target) <= 5


def test_regulation_at_no_power_is_a_servo_and_the_brake_is_not():
    def after_a_stop(stop):
        world, powers = World(), set()
        world.brick.drive(80, 1000)
        world.sleep(0.5)
        stop(world.brick)
        stopped_at = world.brick.arm.angle
        for _ in range(100):
            world.sleep(0.02)
            powers.add(world.brick.arm.power)
        return min(powers) < 0, world.brick.arm.angle - stopped_at < 8

    assert after_a_stop(lambda brick: brick.set_output(0, Mode.ON | Mode.BRAKE | Mode.REGULATED)) == (True, True)
    assert after_a_stop(SimulatedBrick.brake) == (False, False)


@pytest.mark.parametrize("angle", [5, 100, 200, 340])
def test_a_link_that_drops_in_mid_turn_pushes_no_cube_twice(keep, angle):
    club, stopped = Club(keep, "sticks:pile=3"), []

    def drop():
        club.linked, club.back_at = False, club.now + 5

    def restore():
        club.linked = True
        stopped.append((club.brick.arm.speed, club.brick.arm.angle < 380))

    club.at((lambda: club.brick.arm.angle > angle, drop), (lambda: club.now > club.back_at, restore))
    club.game_of(["first", "first"])
    assert (club.brick.arm.cubes, stopped) == ([1, -1, 1], [(0, True)])
    assert club.said.count("The link is lost. The game waits.") == club.said.count("The brick is back.") == 1


def test_a_jam_stops_the_motor_until_the_centre_button(keep):
    club, seen = Club(keep, "sticks:pile=2"), []
    arm = club.brick.arm

    def jam():
        arm.jammed, club.jammed_at = True, club.now

    def free():
        seen.append(("jammed" in club.said[-1], arm.power, arm.braked))
        arm.jammed = False
        club.brick.tap("centre")

    club.at((lambda: arm.angle > 90, jam), (lambda: club.now > club.jammed_at + 3, free))
    club.game_of(["first", "first"])
    assert (arm.cubes, seen) == ([1, -1], [(True, 0, False)])


def test_unattended_it_gives_up_on_a_fault(keep):
    club = Club(keep, "sticks:pile=2")
    club.brick.arm.jammed = True
    with pytest.raises(RobotError, match="jammed"):
        club.game_of(["first", "first"])


def test_a_brick_that_is_restarted_in_mid_turn_has_the_turn_finished_by_hand(keep):
    club = Club(keep, "sticks:pile=3")
    arm = club.brick.arm

    def switch_off():
        club.linked = False
        club.brick.restart()

    def finish():
        arm.angle, arm.cubes = 360.0, [1]
        club.brick.tap("centre")

    club.at(
        (lambda: arm.angle > 100, switch_off),
        (lambda: club.player.trouble.text, lambda: setattr(club, "linked", True)),
        (lambda: "by hand" in club.said[-1] and club.now > 5, finish),
    )
    club.game_of(["first", "first"])
    assert (arm.cubes, abs(arm.angle - 360) <= 5) == ([1, -1, 1], True)


@pytest.mark.parametrize("angle", [100, 250])
def test_a_game_that_is_broken_off_in_mid_turn_is_resumed(keep, angle):
    club = Club(keep, "sticks:pile=3")

    def interrupt():
        raise KeyboardInterrupt

    club.at((lambda: club.brick.arm.angle > angle, interrupt))
    with contextlib.suppress(KeyboardInterrupt):
        club.game_of(["first", "first"])
    club.player.close()
    assert (club.brick.arm.power, club.brick.peek(MENU_FLAGS, 1)[0] & 2) == (0, 0)
    club.sleep(10)
    club.switch_on()
    club.game_of(["first", "first"], sitting=club.sitting)
    assert club.brick.arm.cubes == [1, -1, 1]


def test_a_missing_sensor_is_named_and_presses_out_of_turn_do_not_count(keep):
    club, times = Club(keep, "sticks:pile=2"), []
    club.brick.touches[2].plugged = False

    def mend():
        times.append(club.now)
        club.brick.touches[2].plugged = True
        for control in ("sensor-1", "sensor-1", "sensor-2"):
            club.brick.tap(control)

    began = club.now
    club.at(
        (lambda: "sensor 2" in "".join(club.said), mend),
        (lambda: club.now > times[0] + 8, lambda: times.append(len(club.sitting.steps)) or club.brick.tap("sensor-1")),
    )
    assert club.game_of(["human", "human"]) == ["1", "1"]
    assert (times[0] - began < 5, times[1], club.said[-1]) == (True, 1, "Player one wins.")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_screen_shows_the_counts(keep, language):
    with speaking(language):
        club = Club(keep)
        club.boxes.lesson.set_pace(1)
        club.boxes.lesson.tick(1)
        club.player.tower.pause(3)
    lines = club.player.tower.lines
    assert (lines[0][-2:], lines[1][-3:] in ("1:0", "0:1"), lines[2][-3:]) == (" 1", True, " 11")
    assert club.brick.peek(SCREEN, 800) == screen.pixels(lines) != bytes(800)
    club.player.close()
    assert (club.brick.peek(SCREEN, 800), club.brick.peek(MENU_STATE, 1)[0]) == (bytes(800), MENU_DRAWING)


def test_the_boxes_learn_in_the_background_and_keep_it(keep):
    game, history = sparring.game("sticks"), keep(History())
    boxes = StoredBoxes(game, history, 1)
    with boxes.learning(10**6):
        while boxes.lesson.total.games < 20_000:
            screen.pixels([])
    again = StoredBoxes(game, history, 2)
    assert again.lesson.total == boxes.lesson.total
    assert [again.choose(game.start()) for _ in range(50)].count("2") > 45
