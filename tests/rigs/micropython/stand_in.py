"""Runs under MicroPython, and gives a program what a Pybricks hub has, and nothing more. `rigs/hub.py` works it.

Time is simulated. The program runs for as long as each order says, and then the hub reports how it looks.
"""

import builtins
import json
import random
import sys

from firmware import ENODEV, LARGEST_INTEGER, Names, constants

STORED_BYTES = 512


class World:
    def __init__(self, orders, reports):
        self.orders, self.reports = orders, reports
        self.set_up = self.order = json.loads(orders.readline())
        self.storage = bytearray(bytes.fromhex(self.set_up["storage"]))
        self.ev3 = self.set_up["model"] == "ev3"
        self.stop_button = "LEFT_UP" if self.ev3 else "CENTER"
        self.time = self.until = self.note = 0
        self.angle = self.rest = self.set_up["angle"]
        self.target, self.speed, self.stalled_for = None, 0, 0
        self.screen, self.light, self.notes, self.cubes = [], None, [], []
        self.globals = {}

    def report(self, ended=None):
        names = "time", "screen", "light", "note", "notes", "cubes", "angle", "target"
        state = {name: getattr(self, name) for name in names}
        asked = {name: list(self.globals[name]) for name in self.order["peek"]}
        state.update(storage=self.storage.hex(), ended=ended, peeked=asked)
        self.reports.write(json.dumps(state) + "\n")
        self.notes, self.cubes = [], []

    def wait(self, time):
        end = self.time + time
        while self.time < end:
            while self.time >= self.until:
                self.report()
                if not (line := self.orders.readline()):
                    raise SystemExit
                self.order = json.loads(line)
                self.until = self.time + self.order["for"]
            if self.stop_button in self.order["down"]:
                raise SystemExit
            step = min(10, end - self.time)
            self.time += step
            self.turn_motor(step)

    def turn_motor(self, step):
        """A cube falls when the arm passes the top, half a turn from its rest."""
        if self.target is None or self.target == self.angle:
            return
        if self.order["jammed"]:
            self.stalled_for += step
            return
        before, most, self.stalled_for = (self.angle - self.rest + 180) // 360, max(1, self.speed * step // 1000), 0
        self.angle += max(-most, min(most, self.target - self.angle))
        after = (self.angle - self.rest + 180) // 360
        self.cubes += [1 + (after > before)] * abs(after - before)

    def check_plugged(self, port):
        if port not in self.order["plugged"]:
            raise OSError(ENODEV)


world = World(open(sys.argv[2]), open(sys.argv[3], "w"))  # noqa: SIM115


class Motor:
    def __init__(self, port):
        self.port = port
        world.check_plugged(port)

    def angle(self):
        world.check_plugged(self.port)
        return world.angle

    def stalled(self):
        world.check_plugged(self.port)
        return world.set_up["feels_stalls"] and world.stalled_for > 200

    def run_target(self, speed, target_angle, wait=True):
        world.check_plugged(self.port)
        world.speed, world.target, world.stalled_for = abs(speed), target_angle, 0
        while wait and world.angle != target_angle:
            world.wait(10)

    def stop(self):
        world.check_plugged(self.port)
        world.target = None


class ForceSensor:
    def __init__(self, port):
        self.port = port
        world.check_plugged(port)

    def pressed(self):
        world.check_plugged(self.port)
        return self.port in world.order["down"]


class StopWatch:
    def __init__(self):
        self.began = world.time

    def time(self):
        return world.time - self.began


class System:
    def storage(self, offset, read=None, write=None):
        size = len(write) if read is None else read
        if offset < 0 or offset + size > STORED_BYTES:
            raise ValueError("past the stored bytes")
        if read is None:
            world.storage[offset : offset + size] = write
            return None
        return bytes(world.storage[offset : offset + size])

    def set_stop_button(self, button):
        world.stop_button = button


class Speaker:
    def beep(self, frequency=500, duration=100):
        world.note = frequency
        world.notes += [frequency] * (frequency > 0)
        if duration >= 0:
            world.wait(duration)
            world.note = 0


class LightMatrix:
    def char(self, char):
        if len(char) != 1 or not " " <= char <= "~":
            raise ValueError("no such character")
        world.screen = [char]

    def number(self, number):
        world.screen = [str(number) if number < 100 else ">"]

    def off(self):
        world.screen = []

    def pixel(self, row, column, brightness=100):
        assert 0 <= min(row, column) <= max(row, column) < 5
        world.screen = [one for one in world.screen if one[:3] != ["pixel", row, column]]
        world.screen.append(["pixel", row, column, brightness])


class Screen:
    """EV3's. Its font has ASCII alone, and 22 letters fit a line."""

    def clear(self):
        world.screen = []
        world.wait(5)

    def print(self, text):
        assert all(" " <= letter <= "~" for letter in text), text
        assert len(text) <= 22, text
        world.screen.append(text)

    def draw_box(self, x1, y1, x2, y2):
        assert 0 <= x1 < x2 < 178
        assert 0 <= y1 < y2 < 128
        world.screen.append(["box", x1, y1, x2, y2])

    def draw_circle(self, x, y, r, fill=False):
        world.screen.append(["circle", x, y, fill])


class ThisHub:
    def __init__(self):
        self.system, self.speaker = System(), Speaker()
        self.buttons = Names(pressed=lambda: {name for name in world.order["down"] if len(name) > 1})
        self.light = Names(on=lambda colour: setattr(world, "light", colour))
        if world.ev3:
            self.screen = Screen()
        else:
            self.display = LightMatrix()


MODULES = {
    "pybricks.hubs": Names(ThisHub=ThisHub),
    "pybricks.parameters": Names(
        Button=constants("LEFT RIGHT CENTER BLUETOOTH"), Color=constants("RED GREEN"), Port=constants("A B C D E F")
    ),
    "pybricks.pupdevices": Names(Motor=Motor, ForceSensor=ForceSensor),
    "pybricks.tools": Names(StopWatch=StopWatch, wait=world.wait),
    "urandom": Names(randint=random.randint, choice=random.choice),
}


def hub_import(name, *_):
    if name not in MODULES:
        raise ImportError(name)
    return MODULES[name]


def small(value):
    """The runner wraps this around every number that the program writes or works out."""
    if type(value) is int and not -LARGEST_INTEGER - 1 <= value <= LARGEST_INTEGER:
        raise OverflowError("small int overflow")
    return value


def run():
    random.seed(world.set_up["seed"])
    world.globals.update(__name__="__main__", _small=small, filter=None, frozenset=None, property=None)
    with open(sys.argv[1]) as file:
        program = compile(file.read(), "program", "exec")
    builtins.__import__ = hub_import
    try:
        exec(program, world.globals)
    except SystemExit:
        world.report("stopped")
    else:
        world.report("finished")


run()
