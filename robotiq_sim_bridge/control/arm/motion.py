"""Where the arm should be at every physics step, from the state in which a goal or a stop finds it."""

from __future__ import annotations

import numpy as np

from robotiq_sim_bridge.control.arm.goal import JOINTS, STILL, ArmGoal
from robotiq_sim_bridge.geometry.pose import Array
from robotiq_sim_bridge.geometry.spline import Spline, Waypoint
from robotiq_sim_bridge.robot.arm import Arm

BRAKING = 10.0
"""rad/s², for changes of speed that no trajectory asked for. It is under 1 g at the arm's full reach."""

_TICKS_AHEAD = 100
_AT_REST = 0.01  # rad/s


def state_limits(arm: Arm) -> Array:
    """Two rows: the least and the greatest of six positions, then of six velocities."""
    hinges = arm.hinges.values()
    return np.array(
        [(h.lower, h.upper) for h in hinges] + [(-h.max_velocity, h.max_velocity) for h in hinges]
    ).T


class Motion:
    """A sum of splines whose time starts now. States are six positions, then six velocities."""

    state: list[float]
    """At the start of the present tick."""
    states: Array
    """A row for the start of each of its physics steps."""

    def __init__(
        self, splines: list[Spline], duration: float, limits: Array, time_step: float, steps_per_tick: int
    ) -> None:
        self._splines, self._duration, self._limits = splines, duration, limits
        self._time_step, self._steps_per_tick = time_step, steps_per_tick
        self._ticks, self._over = -1, False
        self.advance()

    def advance(self) -> None:
        self._ticks += 1
        self.time = self._ticks * self._steps_per_tick * self._time_step
        if self._ticks % _TICKS_AHEAD == 0 and not self._over:
            self._ahead = self._sample_ahead()
        self.state, self.states = self._ahead[self._ticks % _TICKS_AHEAD]

    def _sample_ahead(self) -> list[tuple[list[float], Array]]:
        self._over = self.time > self._duration
        times = self.time + np.arange(_TICKS_AHEAD * self._steps_per_tick) * self._time_step
        states = sum(spline.sample(times) for spline in self._splines)
        # A curve can overshoot the points that it joins.
        ticks = np.clip(states, *self._limits).reshape(_TICKS_AHEAD, self._steps_per_tick, 2 * JOINTS)
        return list(zip(ticks[:, 0].tolist(), ticks, strict=True))


def braking(state: Array) -> list[Waypoint]:
    """Slows all joints evenly, so that the arm keeps to its direction."""
    positions, velocities = state[:JOINTS], state[JOINTS:]
    duration = float(np.abs(velocities).max()) / BRAKING
    rest = Waypoint(duration, (positions + velocities * duration / 2).tolist(), STILL)
    return [Waypoint(0.0, positions.tolist(), velocities.tolist()), rest] if duration > 0 else [rest]


def following(goal: ArmGoal, state: Array, tick: float) -> list[Waypoint]:
    """The goal's points, timed from now, and led into from `state` unless the first is due within a tick."""
    points = [point._replace(time=point.time + goal.delay) for point in goal.trajectory]
    if points[0].time < tick:
        return points
    return [Waypoint(0.0, state[:JOINTS].tolist(), state[JOINTS:].tolist(), STILL), *points]


def joining(state: Array, start: Array, limits: Array) -> list[Waypoint]:
    """What to add to a curve that begins at `start`, so that an arm in `state` is not jerked onto it."""
    difference = state - np.clip(start, *limits)
    if np.abs(state[JOINTS:]).max() < _AT_REST:
        difference[JOINTS:] = 0.0  # Setting off at full speed is then what the trajectory asks for.
    distance, speed = np.abs(difference).reshape(2, JOINTS)
    # A cubic that fades over this time accelerates by at most 6 distance / time² + 4 speed / time.
    duration = float((2 * speed + np.sqrt(4 * speed**2 + 6 * BRAKING * distance)).max()) / BRAKING
    faded = Waypoint(duration, STILL, STILL)
    if duration == 0:
        return [faded]
    return [Waypoint(0.0, difference[:JOINTS].tolist(), difference[JOINTS:].tolist()), faded]
