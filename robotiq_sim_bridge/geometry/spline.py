"""The curve through a trajectory's points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robotiq_sim_bridge.geometry.pose import Array


class Waypoint(NamedTuple):
    time: float
    """Seconds from the trajectory's start."""
    positions: Sequence[float]
    velocities: Sequence[float] = ()
    accelerations: Sequence[float] = ()


class Spline:
    """Linear between two points, cubic if both have velocities, quintic if both have accelerations too.

    Before its first point it stays at that point, and from its last point on it is at rest there.
    """

    def __init__(self, points: Sequence[Waypoint]) -> None:
        self._times = np.array([point.time for point in points], dtype=float)
        # The time after the last point is one more segment, which is constant.
        self._spans = np.append(np.diff(self._times), 1.0)
        self._coefficients = _coefficients(points, self._spans[:-1, None])
        self._rest = self._coefficients[:2, -1].ravel()

    def sample(self, times: Array) -> Array:
        """A row for each time: the positions, then the velocities."""
        if (times >= self._times[-1]).all():
            return np.tile(self._rest, (len(times), 1))
        times = np.maximum(times, self._times[0])
        segments = np.searchsorted(self._times, times, side="right") - 1
        spans = self._spans[segments, None]
        fractions = (times - self._times[segments])[:, None] / spans
        coefficients = self._coefficients.take(segments, axis=1)
        positions, slopes = coefficients[-1], np.zeros_like(coefficients[-1])
        for coefficient in coefficients[-2::-1]:
            slopes = slopes * fractions + positions
            positions = positions * fractions + coefficient
        return np.hstack((positions, slopes / spans))


def _coefficients(points: Sequence[Waypoint], spans: Array) -> Array:
    """By power, segment and joint, of polynomials in the fraction of the segment that has passed."""
    positions = np.array([point.positions for point in points], dtype=float)
    absent = np.zeros(positions.shape[1])
    velocities = np.array([point.velocities if len(point.velocities) else absent for point in points])
    accelerations = np.array(
        [point.accelerations if len(point.accelerations) else absent for point in points]
    )
    rise = np.diff(positions, axis=0)
    v0, v1 = velocities[:-1] * spans, velocities[1:] * spans
    a0, a1 = accelerations[:-1] * spans**2 / 2, accelerations[1:] * spans**2 / 2
    zero = np.zeros_like(rise)
    linear = (rise, zero, zero, zero, zero)
    cubic = (v0, 3 * rise - 2 * v0 - v1, v0 + v1 - 2 * rise, zero, zero)
    quintic = (
        v0,
        a0,
        10 * rise - 6 * v0 - 4 * v1 - 3 * a0 + a1,
        -15 * rise + 8 * v0 + 7 * v1 + 3 * a0 - 2 * a1,
        6 * rise - 3 * v0 - 3 * v1 - a0 + a1,
    )
    derivatives = np.array([_derivatives(point) for point in points])
    shared = np.minimum(derivatives[:-1], derivatives[1:])[:, None]
    coefficients = np.zeros((6, *positions.shape))
    coefficients[0] = positions
    coefficients[1:, :-1] = np.choose(shared, (linear, cubic, quintic))
    return coefficients


def _derivatives(point: Waypoint) -> int:
    """Accelerations without velocities say nothing about the curve."""
    if not len(point.velocities):
        return 0
    return 2 if len(point.accelerations) else 1
