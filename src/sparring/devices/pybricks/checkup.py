"""Checks a hub and its tower."""

import contextlib
import functools

from sparring.devices.checks import Findings, check
from sparring.devices.pybricks.connect import hub_at
from sparring.devices.pybricks.driver import HubDriver
from sparring.devices.robot import Address, RobotError, Say
from sparring.devices.tower import checkup
from sparring.util.language import tr

_LEAST_MILLIVOLTS = 6800  # Where the firmware begins to warn.


def examine(address: Address, ask: Say) -> Findings:
    with contextlib.closing(hub_at(address)) as driver:
        if not (yield from check(tr("connection"), lambda: _connection(driver))):
            return
        yield from check(tr("battery"), lambda: checkup.battery(driver.millivolts(), _LEAST_MILLIVOLTS))
        yield from check(tr("motor A"), lambda: checkup.motor(driver))
        for side, port in driver.ports.items():
            yield from check(tr("force sensor {port}", port=port), functools.partial(_sensor, driver, side, ask))


def _connection(driver: HubDriver) -> str:
    driver.connect()
    return tr("The hub {name} answers, with Pybricks {version}.", name=driver.link.name, version=driver.link.firmware)


def _sensor(driver: HubDriver, side: int, ask: Say) -> str:
    driver.read_touch(side).presses = 0
    if not driver.has_sensor(side):
        return driver.stand_in(side)
    port = driver.ports[side]
    ask(tr("Press the force sensor on port {port} once.", port=port))
    if not checkup.pressed(driver, side):
        raise RobotError(
            tr("No press has come from the force sensor on port {port}. Press it firmly, and let go.", port=port)
        )
    return tr("It works.")
