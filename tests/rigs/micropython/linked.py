"""Runs under MicroPython: what was pasted into a hub's REPL, with hardware that `rigs/linked_hub.py` simulates.

Whatever changes the hardware is a line of JSON to that rig, which answers with all that can be read.
"""

import builtins
import io
import json
import sys

from firmware import ENODEV, LARGEST_INTEGER, Names, constants

state, typed = {}, []


def call(*words):
    if any(type(word) is int and abs(word) > LARGEST_INTEGER for word in words):
        raise OverflowError("small int overflow")
    sys.stdout.write(json.dumps(words) + "\n")
    state.update(json.loads(sys.stdin.readline()))
    typed.extend(state["input"])
    if state["error"]:
        raise OSError(state["error"])


def read(port, name):
    if port not in state["plugged"]:
        raise OSError(ENODEV)
    return state[name]


def motor(port, reset_angle=True):
    call("open_motor", port, reset_angle)
    return Names(
        angle=lambda: read(port, "angle"),
        done=lambda: read(port, "done"),
        stalled=lambda: read(port, "stalled"),
        reset_angle=lambda angle: call("reset_angle", angle),
        run_target=lambda speed, target, wait: call("run_target", speed, target),
        stop=lambda: call("stop_motor"),
        close=lambda: call("close_motor"),
    )


def force_sensor(port):
    read(port, "down")
    return Names(pressed=lambda: port in read(port, "down"))


def this_hub():
    return Names(
        battery=Names(voltage=lambda: state["millivolts"]),
        buttons=Names(pressed=lambda: set(state["down"])),
        display=Names(char=lambda char: call("display", char), number=lambda number: call("display", number)),
        speaker=Names(beep=lambda frequency, duration: call("beep", frequency, duration)),
        system=Names(set_stop_button=lambda button: call("set_stop_button", button)),
    )


MODULES = {
    "pybricks.hubs": Names(ThisHub=this_hub),
    "pybricks.parameters": Names(Button=constants("LEFT RIGHT CENTER"), Port=constants("A B C D E F")),
    "pybricks.pupdevices": Names(Motor=motor, ForceSensor=force_sensor),
    "pybricks.tools": Names(
        StopWatch=lambda: Names(time=lambda: state["time"]),
        read_input_byte=lambda: typed.pop(0) if typed else None,
        wait=lambda time: call("wait", time),
    ),
}


def run():
    """As the REPL does. Whatever is raised while it prints an error ends it."""
    builtins.__import__ = lambda name, *_: MODULES[name]
    builtins.print = lambda *words: call("print", " ".join(map(str, words)))
    call("wait", 0)
    try:
        with open(sys.argv[1]) as file:
            exec(file.read(), {})
    except SystemExit:
        call("system_exit")
    except Exception as error:
        sys.print_exception(error, text := io.StringIO())
        print(text.getvalue().strip().replace("\n", "\r\n"))
    call("prompt")


run()
