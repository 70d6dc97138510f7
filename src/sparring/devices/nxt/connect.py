"""From an address to a brick."""

from sparring.devices.nxt.brick import Brick
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.robot import Address
from sparring.util import extras
from sparring.util.language import tr


def brick_at(address: Address) -> Brick:
    """It is not yet connected."""
    if address.simulated:
        return SimulatedBrick()
    extras.require("lego", tr("Or try nxt:simulated."))
    from sparring.devices.nxt.link import RealBrick

    return RealBrick(address.place)
