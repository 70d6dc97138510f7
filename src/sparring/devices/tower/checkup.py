"""The checks that are the same for every tower."""

import time

from sparring.devices.robot import RobotError
from sparring.devices.tower.driver import Driver, Jammed
from sparring.util.language import tr

_TEST_ANGLE = 25  # Degrees, which push no cube.
_PRESS_SECONDS, _POLL_SECONDS = 4.5, 0.03


def battery(millivolts: int, least: int) -> str:
    volts = f"{millivolts / 1000:.1f}"
    if millivolts < least:
        raise RobotError(tr("It has only {volts} V. Charge or change it.", volts=volts))
    return tr("{volts} V.", volts=volts)


def motor(driver: Driver) -> str:
    try:
        if (rest := driver.angle()) is None:
            raise Jammed
        for target in (rest + _TEST_ANGLE, rest - _TEST_ANGLE, rest):
            driver.turn_to(target)
    except Jammed:
        raise RobotError(tr("It does not turn. Check its cable in port A, and that nothing blocks the arm.")) from None
    return tr("It works.")


def pressed(driver: Driver, side: int) -> bool:
    """Whether a press comes within a few seconds."""
    deadline = time.monotonic() + _PRESS_SECONDS
    while not driver.read_touch(side).presses:
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True
