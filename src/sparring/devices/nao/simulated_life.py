"""The simulated NAO's body, and what it does with it of its own accord, by the manuals of NAOqi 2.1 and 2.8."""

from collections import deque
from typing import Any, Literal

from sparring.devices.nao.abilities import CHAINS

Version = Literal["2.1", "2.8"]

_AHEAD = {"HeadYaw": 0.0, "HeadPitch": -0.1}
_SWAY = 0.08  # Radians.
_WHITE = 0xFFFFFF


def _chains(name: str) -> tuple[str, ...]:
    return {"Body": CHAINS, "Arms": ("LArm", "RArm")}.get(name, (name,))


class Motion:
    """`idling` has what each chain does when it is given no command. The last switch decides that."""

    def __init__(self) -> None:
        self.angles, self.stiffness = dict(_AHEAD), 0.0
        self.idling = dict.fromkeys(CHAINS, "")

    def getStiffnesses(self, chain: str) -> list[float]:
        return [self.stiffness] * 2

    def setStiffnesses(self, chain: str, stiffness: float) -> None:
        self.stiffness = stiffness

    def getAngles(self, joint: str, measured: bool) -> list[float]:
        return [self.angles[joint]]

    def setAngles(self, joint: str, angle: float, speed: float) -> None:
        if self.stiffness:
            self.angles[joint] = angle

    def getBreathEnabled(self, name: str) -> bool:
        return all(self.idling[chain] == "breath" for chain in _chains(name))

    def setBreathEnabled(self, name: str, enabled: bool) -> None:
        self.idling |= dict.fromkeys(_chains(name), "breath" if enabled else "")

    def getIdlePostureEnabled(self, name: str) -> bool:
        return all(self.idling[chain] == "posture" for chain in _chains(name))

    def setIdlePostureEnabled(self, name: str, enabled: bool) -> None:
        self.idling |= dict.fromkeys(_chains(name), "posture" if enabled else "")


class Leds:
    def __init__(self) -> None:
        self.colours = deque[int](maxlen=1000)

    def fadeRGB(self, group: str, colour: int, seconds: float) -> None:
        self.colours.append(colour)


class Ability:
    def __init__(self) -> None:
        self.enabled = True

    def isEnabled(self) -> bool:
        return self.enabled

    def setEnabled(self, enabled: bool) -> None:
        self.enabled = enabled


class AutonomousMoves:
    """NAOqi 2.1's way to background and listening movement."""

    def __init__(self, background: Ability, listening: Ability) -> None:
        self._background = background
        self.getExpressiveListeningEnabled = listening.isEnabled
        self.setExpressiveListeningEnabled = listening.setEnabled

    def getBackgroundStrategy(self) -> str:
        return "backToNeutral" if self._background.enabled else "none"

    def setBackgroundStrategy(self, strategy: str) -> None:
        self._background.enabled = strategy == "backToNeutral"


class OldAwareness:
    def __init__(self, awareness: Ability) -> None:
        self._awareness = awareness

    def isAwarenessRunning(self) -> bool:
        return self._awareness.enabled

    def stopAwareness(self) -> None:
        self._awareness.enabled = False

    def startAwareness(self) -> None:
        self._awareness.enabled = True


class Awareness(OldAwareness):
    def isAwarenessPaused(self) -> bool:
        return not self._awareness.enabled

    pauseAwareness, resumeAwareness = OldAwareness.stopAwareness, OldAwareness.startAwareness


class Life:
    """Autonomous Life, on a robot that stands."""

    def __init__(self, version: Version) -> None:
        self.motion, self.leds = Motion(), Leds()
        self.abilities = {name: Ability() for name in ("awareness", "background", "listening")}
        awareness, background, listening = self.abilities.values()
        self.services: dict[str, Any] = {"ALMotion": self.motion, "ALLeds": self.leds}
        if version == "2.1":
            self.services["ALBasicAwareness"] = OldAwareness(awareness)
            self.services["ALAutonomousMoves"] = AutonomousMoves(background, listening)
        else:
            self.services["ALBasicAwareness"] = Awareness(awareness)
            self.services |= {"ALBackgroundMovement": background, "ALListeningMovement": listening}
            self.services["ALAutonomousBlinking"] = self.abilities["blinking"] = Ability()
        self.change_state()

    def change_state(self) -> None:
        """As when a person comes or goes: every ability is switched on afresh."""
        for ability in self.abilities.values():
            ability.enabled = True
        self.motion.setBreathEnabled("Body", True)

    def step(self) -> None:
        motion, enabled = self.motion, {name for name, ability in self.abilities.items() if ability.enabled}
        if "background" in enabled:
            motion.setBreathEnabled("Body", True)
        if "awareness" in enabled or motion.idling["Head"]:
            motion.angles |= _AHEAD
        elif motion.idling["Legs"] == "breath":
            motion.angles["HeadPitch"] -= _SWAY
        if "blinking" in enabled:
            self.leds.colours.append(_WHITE)
