"""What the arm is asked, and what it answers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from robotiq_sim_bridge.control.arm.trajectory import Trajectory, checked_trajectory, joint_index
from robotiq_sim_bridge.control.reply import Reply
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.spline import Waypoint
from robotiq_sim_bridge.robot.arm import ARM_JOINTS

JOINTS = len(ARM_JOINTS)
STILL = (0.0,) * JOINTS
_NO_LIMIT = -1.0
_LAST_VELOCITY = 1.2e-7  # What single precision can't tell from zero.

Tolerances = tuple[float, ...]
"""The largest errors allowed: six of position, then six of velocity. Infinite where there is no limit."""

# Those that Universal Robots' driver gives its controller.
PATH_TOLERANCES: Tolerances = (0.2,) * JOINTS + (math.inf,) * JOINTS
GOAL_TOLERANCES: Tolerances = (0.1,) * JOINTS + (0.2,) * JOINTS


@dataclass(frozen=True)
class ArmGoal:
    id: int
    trajectory: Trajectory
    delay: float = 0.0
    """Seconds from now until the trajectory's time zero. Negative if that has passed."""
    path_tolerances: Tolerances = PATH_TOLERANCES
    goal_tolerances: Tolerances = GOAL_TOLERANCES
    goal_time_tolerance: float = math.inf
    """Seconds after the last point in which the arm has to come within the goal tolerances."""
    stamp: float | None = None
    """Time zero on the simulation's clock, if the goal was timed by it."""

    def __post_init__(self) -> None:
        for name, velocity in zip(ARM_JOINTS, self.trajectory[-1].velocities, strict=False):
            if abs(velocity) > _LAST_VELOCITY:
                raise BridgeError(
                    f"The last point has a velocity of {velocity:g} rad/s for {name}. "
                    "A trajectory has to end at rest."
                )

    def arriving_at(self, time: float) -> ArmGoal:
        """With its delay counted from this simulated time, as the clock ran on while it travelled."""
        return self if self.stamp is None else replace(self, delay=self.stamp - time)

    @staticmethod
    def through(positions: Iterable[Sequence[float]], times: Iterable[float], id: int = 0) -> ArmGoal:
        """Straight lines in joint space, from where the arm is through these angles at these times."""
        points = [Waypoint(time, angles) for time, angles in zip(times, positions, strict=True)]
        return ArmGoal(id, checked_trajectory(points))

    @staticmethod
    def move(positions: Sequence[float], duration: float, id: int = 0) -> ArmGoal:
        """A smooth move from where the arm is to rest at these angles."""
        return ArmGoal(id, checked_trajectory([Waypoint(duration, positions, STILL, STILL)]))


class ArmOutcome(str, Enum):
    SUCCEEDED = "succeeded"
    CANCELED = "canceled"
    PREEMPTED = "preempted"
    ABORTED = "aborted"
    PATH_TOLERANCE_VIOLATED = "path tolerance violated"
    GOAL_TOLERANCE_VIOLATED = "goal tolerance violated"


@dataclass(frozen=True)
class ArmResult:
    id: int
    outcome: ArmOutcome
    reason: str = ""


class ArmProgress(NamedTuple):
    """A running goal at the latest control tick. States are six positions, then six velocities."""

    id: int
    time: float
    """Seconds from the trajectory's time zero."""
    desired: list[float]
    actual: list[float]


class ArmStatus(NamedTuple):
    """The controller's part of each snapshot."""

    progress: ArmProgress | None


ArmRequest = ArmGoal
ArmAnswer = ArmResult | Reply


def tolerance(value: float, default: float, where: str) -> float:
    """A tolerance as control_msgs gives it: 0 keeps the default and -1 lifts it."""
    if value > 0:
        return value
    if value == 0:
        return default
    if math.isclose(value, _NO_LIMIT, rel_tol=1e-6):
        return math.inf
    raise BridgeError(f"{where} is {value:g}. A tolerance is positive, 0 for the default, or -1 for none.")


def tolerances(given: Iterable[tuple[str, float, float]], defaults: Tolerances, where: str) -> Tolerances:
    """The defaults, changed by each of `given`: a joint's name, then its position and velocity tolerance."""
    limits = list(defaults)
    for name, position, velocity in given:
        index = joint_index(name)
        for slot, value, kind in ((index, position, "position"), (JOINTS + index, velocity, "velocity")):
            limits[slot] = tolerance(value, defaults[slot], f"The {kind} in {where} for {name}")
    return tuple(limits)
