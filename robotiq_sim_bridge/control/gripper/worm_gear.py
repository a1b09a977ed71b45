"""Self-locking: the motor can turn the fingers, and a load on them can't turn the motor.

A real worm gear does this by friction. Here the knuckle's drive answers a load with as much torque as it
takes, so every force still passes through the linkage and the contacts.
"""

from __future__ import annotations

import math

from robotiq_sim_bridge.control.gripper.servo import Drive

STRENGTH = 120.0
"""N·m, or about 1 kN on each pad. It only keeps the torque finite in a crash."""

# The shares of a tick's error that are corrected at once and for good. With these it does not overshoot.
_PROPORTIONAL, _INTEGRAL = 0.7, 0.25


class WormGear:
    """Keeps the knuckle between `low` and `high`, each of which is infinite where the fingers are free."""

    def __init__(self, period: float, damping: float) -> None:
        self._period, self._damping = period, damping
        self.low, self.high = -math.inf, math.inf
        self._load = 0.0  # rad/s of the velocity target, positive against a load that opens

    @property
    def loaded(self) -> bool:
        return self._load != 0

    def free(self, closing: bool) -> None:
        """Lets the fingers move one way."""
        if closing:
            self.high, self._load = math.inf, max(self._load, 0.0)
        else:
            self.low, self._load = -math.inf, min(self._load, 0.0)

    def motor_angle(self, angle: float) -> float:
        """The knuckle's angle without what a load has pushed it back by."""
        if self._load:
            return self.low if self._load > 0 else self.high
        return self.low if angle < self.low else self.high if angle > self.high else angle

    def resist(self, angle: float, motor: Drive) -> Drive:
        """The motor's drive, plus whatever brings the knuckle back within the limits."""
        error = (self.motor_angle(angle) - angle) / self._period
        if not error and not self._load:
            return motor
        side, most = math.copysign(1.0, self._load or error), STRENGTH / self._damping
        self._load = side * min(max(side * (self._load + _INTEGRAL * error), 0.0), most)
        extra = side * min(max(side * (self._load + _PROPORTIONAL * error), 0.0), most)
        limit = motor.max_torque / self._damping
        return Drive(min(max(motor.velocity, -limit), limit) + extra, STRENGTH)
