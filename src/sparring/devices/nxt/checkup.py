"""Checks a brick and its tower."""

import contextlib
import functools

from sparring.devices.checks import Finding, Findings, check
from sparring.devices.nxt import clips
from sparring.devices.nxt.brick import SENSORS
from sparring.devices.nxt.connect import brick_at
from sparring.devices.nxt.driver import BrickDriver
from sparring.devices.robot import Address, RobotError, Say
from sparring.devices.tower import checkup
from sparring.devices.tower.phrases import PHRASES
from sparring.util.language import tr

_LEAST_MILLIVOLTS = 6500


def examine(address: Address, ask: Say) -> Findings:
    with contextlib.closing(brick_at(address)) as brick:
        if not (yield from check(tr("connection"), lambda: tr("The brick {name} answers.", name=brick.connect().name))):
            return
        driver = BrickDriver(brick)
        yield from check(tr("battery"), lambda: checkup.battery(brick.millivolts(), _LEAST_MILLIVOLTS))
        yield from check(tr("motor A"), lambda: checkup.motor(driver))
        for port in SENSORS:
            yield from check(tr("touch sensor {port}", port=port), functools.partial(_sensor, driver, port, ask))
        with contextlib.suppress(RobotError):
            if PHRASES.keys() <= clips.clips_on(brick).keys():
                yield Finding(tr("clips"), True, tr("Installed."))
            else:
                text = tr(
                    "The brick has no clips, so it beeps. For speech: sparring clips nxt:{place}", place=address.place
                )
                yield Finding(tr("clips"), None, text)


def _sensor(driver: BrickDriver, port: int, ask: Say) -> str:
    driver.start_counting()
    driver.read_touch(port)
    ask(tr("Press touch sensor {port} once.", port=port))
    driver.tap(f"sensor-{port}")
    if not checkup.pressed(driver, port):
        raise RobotError(driver.sensor_fault(port))
    return tr("It works.")
