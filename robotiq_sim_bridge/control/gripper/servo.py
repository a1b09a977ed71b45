"""Turns a target, a speed and a force into the drive's velocity target and maxForce, tick by tick.

The drive is a damper: its torque is damping × (velocity target - velocity), cut off at maxForce. So the
velocity target sets the speed in free air, and once something blocks the fingers it is raised until maxForce
is what acts.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from robotiq_sim_bridge.robot.gripper import Gripper
from robotiq_sim_bridge.robot.linkage import Linkage

ACCELERATION = 3.0  # m/s² of the gap: full speed within 4 mm
APPROACH_RATE = 50.0  # 1/s: the speed for each metre still to go
ARRIVED = 5e-5  # m
FORCE_RAMP = 0.3  # s at most. After a step down in force the linkage springs back, and the object falls.

_BRAKING = ACCELERATION / 2  # Planned with some in reserve, or the fingers overshoot.
_SLOWEST_RAMP = 200.0  # N/s, so that the force keeps up with a stream of goals
_GIVE = 0.001  # m: more than the pads and the linkage yield at full force
_SPEED_GAIN = 0.6  # The share of a speed error that is made up in one tick.
_BLOCKED_GROWTH = 1.8  # Each tick, so that even at 2 mm/s the full force stands in a tenth of a second.
_SATURATION = 1.2  # How far past maxForce the damper is asked to go.
_YIELDING = 0.01  # m/s. Slower than this, a pinched object is only being compressed.
_TOUCH = 0.5  # N
_ON_STOP = math.radians(1.0)
_TRIM_GAIN = 0.4
_MIN_TRIM, _MAX_TRIM = 0.3, 2.5


class GripperReading(NamedTuple):
    angle: float
    gap: float
    pad_forces: tuple[float, float]
    """Along each pad's normal. A squeeze is positive."""
    off_stop: float
    """How far pivot B has left its stop, in radians, on the finger where that is further."""

    @property
    def force(self) -> float:
        return (self.pad_forces[0] + self.pad_forces[1]) / 2

    @property
    def pinching(self) -> bool:
        """Whether both pads press, and are parallel. Otherwise the links may carry part of the load."""
        left, right = self.pad_forces
        return left > _TOUCH and right > _TOUCH and self.off_stop < _ON_STOP


class Drive(NamedTuple):
    velocity: float
    max_torque: float


class GripperServo:
    def __init__(
        self,
        gripper: Gripper,
        linkage: Linkage,
        period: float,
        damping: float,
        pad_skin: float,
        start: GripperReading,
    ) -> None:
        self._gripper = gripper
        self._linkage, self._period, self._damping, self._pad_skin = linkage, period, damping, pad_skin
        self.target, self.speed = start.angle, gripper.max_speed
        self.force = self.final_force = gripper.max_force
        self.lever = linkage.lever(start.angle)
        """As of the last update."""
        self.drive = Drive(0.0, gripper.max_force * self.lever)
        self.saturated = False
        """Whether the drive is at maxForce."""
        self._force_step = 0.0
        self._closing_speed = 0.0  # m/s
        self._push = 0.0  # rad/s on top of the wanted velocity, to overcome a load
        self._trim = 1.0
        self._squeezing = self._halted = False
        self._last = start

    def aim(self, target: float, speed: float, force: float) -> None:
        """`target` is an angle."""
        self._squeezing = self.keeps_grip(target)
        self.target, self.speed, self._halted = target, speed, False
        self.set_force(force)

    def set_force(self, force: float) -> None:
        """The force on a held object changes along a ramp, which a further change never slows down."""
        step = max(abs(force - self.force) / FORCE_RAMP, _SLOWEST_RAMP) * self._period
        self._force_step = max(step, self._force_step) if self.ramping else step
        self.final_force = force

    def keeps_grip(self, target: float) -> bool:
        """A goal at a held object's own width keeps the grip, though the pads have sunk in a little."""
        skin_left = self._pad_skin * max(1 - self._last.force / self._gripper.max_force, 0.0)
        wider_by = self._linkage.gap(target) - (self._last.gap - skin_left)
        return self._last.pinching and wider_by < self._gripper.position_resolution

    def halt(self, angle: float) -> None:
        """The fingers stay here, and do not squeeze what they may still touch."""
        self.target, self._closing_speed, self._squeezing, self._halted = angle, 0.0, False, True
        self._let_go()

    def remaining(self, angle: float) -> float:
        """Metres of gap to the target, positive when closing.

        While squeezing, the target counts as 1 mm further in, so the move ends as a stall.
        """
        return (self.target - angle) * self._linkage.lever(angle) + (_GIVE if self._squeezing else 0.0)

    def arrived(self, reading: GripperReading) -> bool:
        """False for pads that have only just met an object at the target, as they are about to squeeze it."""
        return abs(self.remaining(reading.angle)) <= ARRIVED and (self._squeezing or not reading.pinching)

    @property
    def closing(self) -> bool:
        """Which way the drive pushes against a load."""
        return self._push > 0

    @property
    def ramping(self) -> bool:
        return self.force != self.final_force

    def trimming(self, reading: GripperReading) -> bool:
        """Whether the torque is being corrected so that the pads' measured force meets the request."""
        return self.saturated and self._push > 0 and reading.pinching

    def update(self, reading: GripperReading) -> Drive:
        angle, period, last = reading.angle, self._period, self._last
        self.lever = lever = self._linkage.lever(angle)
        pinching, remaining = reading.pinching, (self.target - angle) * lever
        self._squeezing = pinching and not self._halted and remaining + _GIVE * self._squeezing > -ARRIVED
        if self._squeezing:
            remaining += _GIVE
        if self.saturated and not pinching and last.force > _TOUCH > reading.force:
            self._let_go()  # The object has gone.
        elif self.saturated and self._push * remaining < 0:
            self._let_go()  # The target is the other way now.
            self._closing_speed = 0.0
        else:
            self._overcome_load(reading, pinching, (angle - last.angle) * lever / period, remaining)
        self._last = reading

        distance = abs(remaining)
        wanted = min(self.speed, APPROACH_RATE * distance, math.sqrt(2 * _BRAKING * distance))
        change = (wanted if remaining > 0 else -wanted) - self._closing_speed
        self._closing_speed += _clamp(change, ACCELERATION * period)

        if self.force != self.final_force:
            to_go = self.final_force - self.force if self.saturated else 0.0
            self.force = self.final_force - (to_go - _clamp(to_go, self._force_step))
        max_torque = self.force * lever * self._trim
        full_push = _SATURATION * max_torque / self._damping
        self._push = push = _clamp(self._push, full_push)
        self.saturated = abs(push) == full_push
        self.drive = drive = Drive(self._closing_speed / lever + push, max_torque)
        return drive

    def _overcome_load(self, reading: GripperReading, pinching: bool, moved: float, remaining: float) -> None:
        wanted = self._closing_speed
        compressing = pinching and wanted > 0 and moved < _YIELDING
        blocked = abs(remaining) > ARRIVED and (compressing or moved * wanted < 0.3 * wanted * wanted)
        if blocked and pinching and self.saturated and self._push > 0:
            # The pads move on an arc, so an object's weight, or the table, helps or hinders the squeeze.
            force, measured = self.force, reading.force
            trim = self._trim * (
                1 + _TRIM_GAIN * ((force - measured) / (force if force > measured else measured))
            )
            self._trim = _MIN_TRIM if trim < _MIN_TRIM else _MAX_TRIM if trim > _MAX_TRIM else trim
        if blocked and self._push * wanted > 0:
            self._push = self._push * _BLOCKED_GROWTH + _SPEED_GAIN * wanted / self.lever
        else:
            self._push += _SPEED_GAIN * (wanted - moved) / self.lever

    def _let_go(self) -> None:
        self._push, self._trim, self.saturated = 0.0, 1.0, False


def _clamp(value: float, limit: float) -> float:
    return limit if value > limit else -limit if value < -limit else value
