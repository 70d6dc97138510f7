"""Checks a brick and its tower."""

import contextlib
import functools
import time

from sparring.devices.checks import Finding, Findings, check
from sparring.devices.nxt import clips, motor
from sparring.devices.nxt.brick import SENSORS, Brick
from sparring.devices.nxt.connect import brick_at
from sparring.devices.nxt.inputs import Touch
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.robot import Address, RobotError, Say
from sparring.util.language import tr

_LEAST_MILLIVOLTS = 6500
_TEST_ANGLE = 25  # Degrees, which push no cube.
_PRESS_SECONDS, _POLL_SECONDS = 4.5, 0.03


def examine(address: Address, ask: Say) -> Findings:
    with contextlib.closing(brick_at(address)) as brick:
        if not (yield from check(tr("connection"), lambda: tr("The brick {name} answers.", name=brick.connect().name))):
            return
        yield from check(tr("battery"), lambda: _battery(brick))
        yield from check(tr("motor A"), lambda: _motor(brick))
        for port in SENSORS:
            yield from check(tr("touch sensor {port}", port=port), functools.partial(_sensor, brick, port, ask))
        with contextlib.suppress(RobotError):
            if clips.PHRASES.keys() <= clips.clips_on(brick).keys():
                yield Finding(tr("clips"), True, tr("Installed."))
            else:
                text = tr(
                    "The brick has no clips, so it beeps. For speech: sparring clips nxt:{place}", place=address.place
                )
                yield Finding(tr("clips"), None, text)


def _battery(brick: Brick) -> str:
    volts = f"{(millivolts := brick.millivolts()) / 1000:.1f}"
    if millivolts < _LEAST_MILLIVOLTS:
        raise RobotError(tr("It has only {volts} V. Charge or change it.", volts=volts))
    return tr("{volts} V.", volts=volts)


def _motor(brick: Brick) -> str:
    rest = brick.motor().angle
    try:
        for target in (rest + _TEST_ANGLE, rest - _TEST_ANGLE, rest):
            motor.turn_to(brick, target, time)
    except motor.Jammed:
        raise RobotError(tr("It does not turn. Check its cable in port A, and that nothing blocks the arm.")) from None
    return tr("It works.")


def _sensor(brick: Brick, port: int, ask: Say) -> str:
    brick.count_presses(port)
    ask(tr("Press touch sensor {port} once.", port=port))
    if isinstance(brick, SimulatedBrick):
        brick.tap(f"sensor-{port}")
    touch, deadline = Touch(), time.monotonic() + _PRESS_SECONDS
    while not touch.presses:
        if time.monotonic() > deadline:
            raise RobotError(
                tr("Touch sensor {port} is missing or stuck. Check it and its cable in port {port}.", port=port)
            )
        touch.read(brick.sensor(port), time.monotonic())
        time.sleep(_POLL_SECONDS)
    return tr("It works.")
