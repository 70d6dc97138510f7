"""From an address to a hub."""

from sparring.devices.pybricks.driver import HubDriver
from sparring.devices.robot import Address
from sparring.util import extras
from sparring.util.language import tr


def hub_at(address: Address) -> HubDriver:
    """It is not yet connected."""
    extras.require("pybricks", tr("Or try nxt:simulated."))
    from sparring.devices.pybricks.link import BlockingLink

    return HubDriver(BlockingLink(address.place))
