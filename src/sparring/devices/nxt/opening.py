"""From an address to a brick."""

from sparring.core import extras
from sparring.core.language import tr
from sparring.devices.nxt.brick import Brick
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.robot import Address


def brick_at(address: Address) -> Brick:
    """It is not yet connected."""
    if address.simulated:
        return SimulatedBrick()
    extras.require("lego", tr("Or try nxt:simulated."))
    from sparring.devices.nxt.link import RealBrick

    return RealBrick(address.place)
