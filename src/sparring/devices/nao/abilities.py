"""NAO's autonomous abilities that move its cameras or colour its eyes. No version of NAOqi has all of them."""

from typing import Any, NamedTuple

Call = tuple[Any, ...]  # A service, one of its methods, and the arguments.

CHAINS = ("Head", "LArm", "RArm", "Legs")  # The body's sway moves the cameras as much as the neck does.


class Ability(NamedTuple):
    """The `question` gets the answer `on` while the ability is switched on."""

    question: Call
    stop: Call
    resume: Call
    on: object = True


def _switch(service: str, getter: str, setter: str, *part: str, on: object = True, off: object = False) -> Ability:
    return Ability((service, getter, *part), (service, setter, *part, off), (service, setter, *part, on), on)


def _awareness(question: str, stop: str, resume: str, *, on: bool) -> Ability:
    service = "ALBasicAwareness"
    return Ability((service, question), (service, stop), (service, resume), on)


AWARENESS = _awareness("isAwarenessPaused", "pauseAwareness", "resumeAwareness", on=False)
OLD_AWARENESS = _awareness("isAwarenessRunning", "stopAwareness", "startAwareness", on=True)

# They are stopped in this order, and resumed in the reverse. Background movement comes before breathing and the idle
# posture, since it switches those on. Of the two, a chain does whichever was switched last.
OTHERS = (
    *(
        _switch(service, "isEnabled", "setEnabled")  # NAOqi 2.8.
        for service in ("ALBackgroundMovement", "ALListeningMovement", "ALAutonomousBlinking")
    ),
    _switch("ALAutonomousMoves", "getBackgroundStrategy", "setBackgroundStrategy", on="backToNeutral", off="none"),
    _switch("ALAutonomousMoves", "getExpressiveListeningEnabled", "setExpressiveListeningEnabled"),
    *(_switch("ALMotion", "getBreathEnabled", "setBreathEnabled", chain) for chain in CHAINS),
    *(_switch("ALMotion", "getIdlePostureEnabled", "setIdlePostureEnabled", chain) for chain in CHAINS),
)
