"""The simulated brick's port A: a motor with inertia and friction, and what LEGO's firmware does to it."""

import math
from dataclasses import dataclass, field

from sparring.devices.nxt.brick import Mode
from sparring.devices.tower.driver import TURN

STEP = 0.002  # Seconds.
# The firmware's own figures, from its d_output.c.
_FADING = 1000  # The power that it takes away each second, once a limit is reached.
_REGULATION_SECONDS = 0.1
_P, _I, _D = 1.5, 0.5, 0.5
_FULL_POWER = 100


@dataclass
class SimulatedMotor:
    """`cubes` has the direction of each cube that went out, which is when the arm passes half a turn."""

    speed_a_power: float = 9.0  # Degrees a second.
    friction: float = 11.0  # The power that it takes to move at all.
    lag: float = 0.08  # The time constants, in seconds: under power, coasting and braking.
    run_on: float = 0.16
    grip: float = 0.025
    jammed: bool = False
    angle: float = 0.0
    speed: float = 0.0
    power: int = 0
    braked: bool = False
    cubes: list[int] = field(default_factory=list)

    def step(self) -> None:
        lag = self.lag if self.power else self.grip if self.braked else self.run_on
        speed = self.speed + (self.speed_a_power * self.power - self.speed) * STEP / lag
        speed = math.copysign(max(0.0, abs(speed) - self.speed_a_power * self.friction * STEP / lag), speed)
        self.speed, turns = 0.0 if self.jammed or (abs(speed) < 1 and not self.power) else speed, self.turns
        self.angle += self.speed * STEP
        if self.turns != turns:
            self.cubes.append(self.turns - turns)

    @property
    def turns(self) -> int:
        return round(self.angle / TURN)


class _Regulator:
    """A PID loop on the angle that is due, which moves on at the speed asked for. At 0 it is a position servo."""

    def __init__(self, angle: float, power: int) -> None:
        self.power = power
        self._due, self._error, self._mean, self._waited = angle, 0.0, 0.0, 0.0

    def step(self, angle: float, speed: int) -> int:
        """`speed` is in degrees for each round of the loop."""
        self._waited += STEP
        if self._waited >= _REGULATION_SECONDS:
            self._due += speed
            error = self._due - angle
            self._mean = (3 * self._mean + error) / 4
            pull = _clamp(_P * error, _FULL_POWER / 2) + _clamp(_I * self._mean, _FULL_POWER / 2)
            self.power = int(_clamp(pull + _D * (error - self._error), _FULL_POWER))
            self._error, self._waited = error, 0.0
        return self.power


def _clamp(value: float, most: float) -> float:
    return max(-most, min(value, most))


class SimulatedOutput:
    """The firmware's output module. `power` is what was last asked for, also once it has stopped `running`."""

    def __init__(self, angle: float) -> None:
        self.power, self.running = 0, False
        self._goal, self._limited = angle, False
        self._regulator: _Regulator | None = None

    @property
    def regulated(self) -> bool:
        return self._regulator is not None

    def set(self, motor: SimulatedMotor, power: int, mode: Mode, limit: int) -> None:
        """A limit counts from the last one, unless a run without a limit came between."""
        self.running, self._limited = Mode.ON in mode, limit > 0
        self.power, motor.braked = power * self.running, Mode.BRAKE in mode
        if self.power:
            self._goal = self._goal + math.copysign(limit, power) if limit else motor.angle
        regulated = self.running and Mode.REGULATED in mode
        self._regulator = _Regulator(motor.angle, motor.power if self.power else 0) if regulated else None
        motor.power = self._regulator.power if self._regulator else self.power

    def step(self, motor: SimulatedMotor) -> None:
        """At a limit it does not brake: the power fades, and the motor coasts."""
        if self.running and self.power:
            if not self._limited:
                self._goal = motor.angle
            elif (motor.angle - self._goal) * self.power >= 0:
                self.running, self._regulator = False, None
        if self._regulator:
            motor.power = self._regulator.step(motor.angle, self.power)
        elif not self.running:
            motor.power, motor.braked = motor.power - round(_clamp(motor.power, _FADING * STEP)), False
        motor.step()
