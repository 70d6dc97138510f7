"""Turns the motor to an absolute angle over a slow link."""

import contextlib
import math
from collections.abc import Callable

from sparring.devices.nxt.brick import Brick
from sparring.devices.robot import Clock, RobotError
from sparring.devices.tower.driver import Jammed

NEAR = 3  # Degrees.
_P = 0.5  # Power for each degree that is left.
_D = 0.03  # Power less for each degree a second.
_MOST_POWER = 80
_FRICTION = 18.0  # The power that is added at first to get it moving,
_MORE_POWER, _LESS_POWER = 10, 0.7  # what is added after a stroke that stuck, and the factor after one that overshot.
_GLIDE = 0.9  # The degrees that it runs on after a stroke, for each unit of power, until a stroke has shown that.
_PASS, _AT_REST, _STUCK, _JAMMED, _LONGEST = 0.01, 0.05, 0.25, 1.2, 8.0  # Seconds.


def turn_to(brick: Brick, target: int, clock: Clock, on_angle: Callable[[int], None] = lambda _: None) -> int:
    """A PD loop in strokes. Returns the angle reached, and leaves the motor without power whatever happens.

    A reading is old by the time that a command arrives. So a stroke starts only from rest, and has a limit short of
    the target that the brick itself obeys: no stall or lost link can then carry the arm round to another cube.
    During a stroke, the loop only decides when to brake.
    """
    try:
        return _approach(brick, target, clock, on_angle)
    finally:
        with contextlib.suppress(RobotError):
            brick.coast()


def _approach(brick: Brick, target: int, clock: Clock, on_angle: Callable[[int], None]) -> int:
    angle, nearest, least, power = brick.motor().angle, math.inf, _FRICTION, 0
    began = read_at = moved_at = gained_at = clock.monotonic()
    stroke_from, limit, glide, braking = angle, 0, _GLIDE, True
    while True:
        clock.sleep(_PASS)
        motor, now = brick.motor(), clock.monotonic()
        if now - read_at > _JAMMED / 2:  # The link stalled, which is not the motor's fault.
            began, gained_at = began + now - read_at, now
        seconds = max(now - read_at, _PASS)  # A clock that ticks every 15.6 ms, as on Windows, may have stood still.
        speed, error = (motor.angle - angle) / seconds, target - motor.angle
        moved_at, angle, read_at = now if speed else moved_at, motor.angle, now
        on_angle(angle)
        if speed or abs(error) < nearest:
            gained_at, nearest = now, min(nearest, abs(error))
        resting = now - moved_at >= _AT_REST
        if braking and resting and abs(error) <= NEAR:
            return angle
        if now - gained_at > _JAMMED or now - began > _LONGEST:
            raise Jammed
        if not braking:
            if (_P * error - _D * speed) * power <= 0 or not motor.driven or now - moved_at > _STUCK:
                brick.brake()
                braking = True
        elif resting:
            if power and (travel := abs(angle - stroke_from)) < limit:
                least += _MORE_POWER * (error * power > 0)
            elif power:
                glide = (travel - limit) / abs(power)
                least *= _LESS_POWER if error * power < 0 else 1
            power = round(math.copysign(min(max(least + _P * abs(error), 2), _MOST_POWER), error))
            brick.drive(power, limit := max(1, round(abs(error) - glide * abs(power))))
            stroke_from, braking, moved_at = angle, False, now
