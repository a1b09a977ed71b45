"""A joint trajectory for the arm, checked so that the controller can follow it without checks of its own."""

from __future__ import annotations

import math
from collections.abc import Sequence

from robotiq_sim_bridge.errors import BridgeError, suggest
from robotiq_sim_bridge.geometry.spline import Waypoint
from robotiq_sim_bridge.robot.arm import ARM_JOINTS, Arm

# Limits typed as 3.1416 or kept in single precision lie just past ours.
_ROUNDING = 1e-4
# Universal Robots gives no limit. This one only keeps the curve from overflowing.
_MAX_ACCELERATION = 1e6


Trajectory = tuple[Waypoint, ...]
"""At least one point, in order of time, with the joints in the order of `ARM_JOINTS`."""


def checked_trajectory(points: Sequence[Waypoint], joint_names: Sequence[str] = ARM_JOINTS) -> Trajectory:
    """Puts the joints in the arm's order. Raises BridgeError with the reason if the arm can't take it."""
    columns = _columns(list(joint_names))
    if not points:
        raise BridgeError("The trajectory has no points. To stop the arm, cancel its goal.")
    checked: list[Waypoint] = []
    for index, point in enumerate(points):
        where = f"points[{index}]"
        _check_time(where, point.time, checked[-1].time if checked else None)
        positions = _ordered(f"{where}.positions", point.positions, columns)
        velocities, accelerations = (
            _ordered(f"{where}.{field}", values, columns) if len(values) else ()
            for field, values in (("velocities", point.velocities), ("accelerations", point.accelerations))
        )
        checked.append(Waypoint(float(point.time), positions, velocities, accelerations))
    return tuple(checked)


def check_limits(trajectory: Trajectory, arm: Arm) -> None:
    for index, point in enumerate(trajectory):
        _check_limits(f"points[{index}]", point, arm)


def joint_index(name: str) -> int:
    if name not in ARM_JOINTS:
        raise BridgeError(f"The arm has no joint {name!r}. {suggest(name, ARM_JOINTS)}")
    return ARM_JOINTS.index(name)


def _columns(names: list[str]) -> list[int]:
    for name in names:
        joint_index(name)
        if names.count(name) > 1:
            raise BridgeError(f"joint_names has '{name}' more than once. Name each joint once.")
    missing = [name for name in ARM_JOINTS if name not in names]
    if missing:
        raise BridgeError(f"joint_names lacks {', '.join(missing)}. A trajectory names all six joints.")
    return [names.index(name) for name in ARM_JOINTS]


def _check_time(where: str, time: float, previous: float | None) -> None:
    if not 0 <= time < math.inf:
        raise BridgeError(f"{where}.time_from_start is {time:g} s. It has to be zero or more.")
    if previous is not None and time <= previous:
        raise BridgeError(
            f"{where}.time_from_start is {time:g} s, and the point before it has {previous:g} s. "
            "Times have to increase."
        )


def _ordered(where: str, values: Sequence[float], columns: list[int]) -> tuple[float, ...]:
    if len(values) != len(columns):
        raise BridgeError(f"{where} has {len(values)} values. It needs one for each of the six joints.")
    ordered = tuple(float(values[column]) for column in columns)
    for name, value in zip(ARM_JOINTS, ordered, strict=True):
        if not math.isfinite(value):
            raise BridgeError(f"{where} has {value} for {name}. Every value has to be finite.")
    return ordered


def _check_limits(where: str, point: Waypoint, arm: Arm) -> None:
    for (name, hinge), position in zip(arm.hinges.items(), point.positions, strict=True):
        if not hinge.lower - _ROUNDING <= position <= hinge.upper + _ROUNDING:
            raise BridgeError(
                f"{where} puts {name} at {position:g} rad, past its limits of "
                f"{hinge.lower:.4f} to {hinge.upper:.4f} rad. Angles are in radians."
            )
    for (name, hinge), velocity in zip(arm.hinges.items(), point.velocities, strict=False):
        if abs(velocity) > hinge.max_velocity + _ROUNDING:
            raise BridgeError(
                f"{where} turns {name} at {velocity:g} rad/s, past its limit of "
                f"{hinge.max_velocity:.4f} rad/s. Slow the trajectory down."
            )
    for name, acceleration in zip(ARM_JOINTS, point.accelerations, strict=False):
        if abs(acceleration) > _MAX_ACCELERATION:
            raise BridgeError(
                f"{where} accelerates {name} at {acceleration:g} rad/s², which no arm can. "
                "Correct the accelerations, or leave them out."
            )
