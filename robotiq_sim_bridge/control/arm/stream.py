"""Feeds for a stream of commands. They decide one tick at a time, so a new command costs next to nothing."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from robotiq_sim_bridge.control.arm.goal import JOINTS, STILL
from robotiq_sim_bridge.control.arm.motion import BRAKING, CRUISE
from robotiq_sim_bridge.control.arm.servo import ArmServo
from robotiq_sim_bridge.geometry.pose import Array
from robotiq_sim_bridge.stage.options import SimulationOptions

VELOCITY_TIMEOUT = 0.25
"""Seconds for which a velocity command holds."""

_LANDING = 0.02  # s: the time constant with which the last of a distance is closed
_HARDEST_BRAKING = 3 * BRAKING
_LEASH = 0.02  # rad by which a velocity stream may lead an arm that is blocked
_STILL = 1e-7  # rad/s


class _Stream(ABC):
    """Steers each joint to the velocity that `_velocities` asks for, evenly over each tick."""

    def __init__(self, state: Array, limits: Array, options: SimulationOptions) -> None:
        self.state: list[float] = state.tolist()
        self._tick = options.tick
        self._lower, self._upper = limits[:, :JOINTS].tolist()
        self._max_speeds: list[float] = (CRUISE * limits[1, JOINTS:]).tolist()
        times = np.arange(options.steps_per_tick) * options.time_step
        parts = times / self._tick
        # From the positions, the velocities and the next velocities to those of each step.
        rows = [[(1, t - t * p / 2, t * p / 2), (0, 1 - p, p)] for t, p in zip(times, parts, strict=True)]
        self._interpolation = np.array(rows).reshape(-1, 3)
        self._resting: Array | None = None
        """The rows of every tick, once it has come to rest and until it is aimed again."""

    def advance(self) -> Array:
        if self._resting is not None:
            return self._resting
        state, half = self.state, self._tick / 2
        # Half of the coming tick's travel is decided already, by the present velocity.
        committed = [state[joint] + state[JOINTS + joint] * half for joint in range(JOINTS)]
        velocities = self._velocities(committed, state[JOINTS:])
        self.state = [at + speed * half for at, speed in zip(committed, velocities, strict=True)] + velocities
        ends = np.array(state + velocities).reshape(3, JOINTS)
        rows: Array = self._interpolation.dot(ends).reshape(-1, 2 * JOINTS)
        if math.hypot(*state[JOINTS:], *velocities) < _STILL and self._may_rest():
            self._resting = rows
        return rows

    @abstractmethod
    def _may_rest(self) -> bool:
        """Whether it has nothing more to do, once it is still."""

    @abstractmethod
    def _velocities(self, positions: list[float], velocities: list[float]) -> list[float]:
        """Those at the end of the coming tick."""


class PositionStream(_Stream):
    """Heads for the latest target, never so fast that it couldn't stop there."""

    def __init__(self, state: Array, limits: Array, options: SimulationOptions) -> None:
        super().__init__(state, limits, options)
        self.target, self._time_left = self.state[:JOINTS], 0.0

    def aim(self, target: Sequence[float], seconds: float) -> None:
        """It gets there no sooner than in this time."""
        self.target = [
            min(max(at, low), high) for at, low, high in zip(target, self._lower, self._upper, strict=True)
        ]
        self._time_left, self._resting = seconds, None

    def _may_rest(self) -> bool:
        return self._time_left <= 0

    def _velocities(self, positions: list[float], velocities: list[float]) -> list[float]:
        tick = self._tick
        distances = [target - at for target, at in zip(self.target, positions, strict=True)]
        furthest = max(map(abs, distances))
        # All joints take the same time, so the arm keeps to a straight line in joint space.
        seconds = max(
            self._time_left,
            _time_to_close(furthest),
            *(abs(distance) / limit for distance, limit in zip(distances, self._max_speeds, strict=True)),
        )
        self._time_left -= tick
        steered = []
        for distance, velocity in zip(distances, velocities, strict=True):
            change = BRAKING
            if velocity * distance > 0 and velocity**2 > 2 * BRAKING * abs(distance):
                change = _HARDEST_BRAKING  # It was handed over too fast to stop in time otherwise.
            steered.append(_towards(velocity, distance / seconds, change * tick))
        return steered


class VelocityStream(_Stream):
    """Turns the joints as last commanded, until that is too long ago or a joint nears its end stop."""

    def __init__(
        self,
        state: Array,
        limits: Array,
        options: SimulationOptions,
        servo: ArmServo,
        warn: Callable[[str], None],
    ) -> None:
        super().__init__(state, limits, options)
        self._servo, self._warn = servo, warn
        self._wanted: Sequence[float] = STILL
        self._time_left = 0.0

    def aim(self, velocities: Sequence[float]) -> None:
        excess = max(
            1.0, *(abs(each) / limit for each, limit in zip(velocities, self._max_speeds, strict=True))
        )
        self._wanted = [each / excess for each in velocities]
        self._time_left, self._resting = VELOCITY_TIMEOUT, None

    def advance(self) -> Array:
        if self._time_left < self._tick / 2 and any(self._wanted):
            self._wanted = STILL
            self._warn(
                f"No velocity command has come for {VELOCITY_TIMEOUT:g} s, so the arm stops. The real arm "
                "would keep its last velocity: end a stream with zeros."
            )
        self._time_left -= self._tick
        positions, measured = self.state[:JOINTS], self._servo.measured[:JOINTS]
        if math.dist(positions, measured) > _LEASH:
            near = [_towards(actual, at, _LEASH) for actual, at in zip(measured, positions, strict=True)]
            self.state = near + self.state[JOINTS:]
        return super().advance()

    def _may_rest(self) -> bool:
        return not any(self._wanted)

    def _velocities(self, positions: list[float], velocities: list[float]) -> list[float]:
        steered = []
        for joint, wanted in enumerate(self._wanted):
            room = (
                self._upper[joint] - positions[joint] if wanted > 0 else positions[joint] - self._lower[joint]
            )
            room = max(room, 0.0)
            stoppable = room / _time_to_close(room)
            wanted = min(max(wanted, -stoppable), stoppable)
            steered.append(_towards(velocities[joint], wanted, BRAKING * self._tick))
        return steered


def _time_to_close(distance: float) -> float:
    """At a speed of `distance` over this time, braking at `BRAKING` or less ends in a soft landing there."""
    return (_LANDING + math.sqrt(_LANDING**2 + 2 * distance / BRAKING)) / 2


def _towards(value: float, goal: float, step: float) -> float:
    return min(max(goal, value - step), value + step)
