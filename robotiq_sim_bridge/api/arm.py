"""`cell.arm`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, overload

from robotiq_sim_bridge.api import values
from robotiq_sim_bridge.api.driver import Driver, Motion
from robotiq_sim_bridge.control.arm.goal import ArmGoal, ArmOutcome, ArmResult
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.pose import Pose, Wrench, add
from robotiq_sim_bridge.robot.arm import ARM_JOINTS
from robotiq_sim_bridge.robot.gripper import GRASP_FRAME
from robotiq_sim_bridge.robot.kinematics import Kinematics
from robotiq_sim_bridge.robot.straight_line import GENTLE_TURN, gentle_duration, straight_line

_AT_TARGET = 0.002  # rad


class Arm:
    """The arm. A move blocks until it ends, or with `wait=False` returns a handle at once.

    A move that the arm can't make, or that is aborted, raises `BridgeError`.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver, self._kinematics = driver, Kinematics(driver.session.robot)
        self._home = self._target = driver.session.robot.home

    @property
    def joint_positions(self) -> tuple[float, ...]:
        """The six measured angles in radians, from `shoulder_pan_joint` to `wrist_3_joint`."""
        return tuple(self._driver.view().snapshot.positions[: len(ARM_JOINTS)].tolist())

    @property
    def pose(self) -> Pose:
        """Of `grasp_frame` in `world`: `position` in metres, and `orientation` as x, y, z, w."""
        return self._driver.session.link_poses(self._driver.view().snapshot)[GRASP_FRAME]

    @property
    def wrench(self) -> Wrench:
        """The load on the flange in `tool0`: `force` in newtons, and `torque` in newton metres."""
        return self._driver.view().snapshot.flange

    @overload
    def move_to(
        self,
        position: Iterable[float],
        rpy: Iterable[float] | None = None,
        duration: float | None = None,
        *,
        wait: Literal[True] = True,
    ) -> None: ...
    @overload
    def move_to(
        self,
        position: Iterable[float],
        rpy: Iterable[float] | None = None,
        duration: float | None = None,
        *,
        wait: Literal[False],
    ) -> Motion[None]: ...
    def move_to(
        self,
        position: Iterable[float],
        rpy: Iterable[float] | None = None,
        duration: float | None = None,
        *,
        wait: bool = True,
    ) -> Motion[None] | None:
        """Takes `grasp_frame` along a straight line. Out of reach or near a singularity, it does not start.

        Args:
            position: x, y and z in `world`, in metres.
            rpy: Roll, pitch and yaw about the world's axes, in radians. (π, 0, 0) points straight down and
                closes along x. None keeps the orientation.
            duration: In seconds. None moves gently, at up to 0.25 m/s and 1 m/s².
        """
        start, place = self._start(), values.vector("position", position)
        kept = Pose(place, self._kinematics.pose(start).orientation)
        return self._follow_line(
            start, kept if rpy is None else Pose.from_rpy(place, values.angles("rpy", rpy)), duration, wait
        )

    @overload
    def move_by(
        self,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        duration: float | None = None,
        *,
        wait: Literal[True] = True,
    ) -> None: ...
    @overload
    def move_by(
        self,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        duration: float | None = None,
        *,
        wait: Literal[False],
    ) -> Motion[None]: ...
    def move_by(
        self,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        duration: float | None = None,
        *,
        wait: bool = True,
    ) -> Motion[None] | None:
        """As `move_to`, by this many metres along the world's axes."""
        start, offset = self._start(), (values.number("x", x), values.number("y", y), values.number("z", z))
        pose = self._kinematics.pose(start)
        return self._follow_line(start, Pose(add(pose.position, offset), pose.orientation), duration, wait)

    @overload
    def move_joints(
        self, positions: Iterable[float], duration: float | None = None, *, wait: Literal[True] = True
    ) -> None: ...
    @overload
    def move_joints(
        self, positions: Iterable[float], duration: float | None = None, *, wait: Literal[False]
    ) -> Motion[None]: ...
    def move_joints(
        self, positions: Iterable[float], duration: float | None = None, *, wait: bool = True
    ) -> Motion[None] | None:
        """Turns all joints together, from rest to rest.

        Args:
            positions: Six angles in radians, in the order of `joint_positions`.
            duration: In seconds. None moves gently, at up to 1 rad/s.
        """
        target = values.numbers("positions", positions, len(ARM_JOINTS))
        if duration is None:
            furthest = max(abs(end - start) for end, start in zip(target, self._start(), strict=True))
            duration = gentle_duration(furthest, GENTLE_TURN)
        return self._move(
            ArmGoal.move(target, values.seconds("duration", duration), self._driver.new_id()), wait
        )

    def _forget_target(self) -> None:
        self._target = self._home

    def _start(self) -> tuple[float, ...]:
        """Where the last move aimed, if the arm is there, so that small errors don't add up over moves."""
        measured = self.joint_positions
        off = max(abs(actual - aim) for actual, aim in zip(measured, self._target, strict=True))
        return self._target if off < _AT_TARGET else measured

    def _follow_line(
        self, start: tuple[float, ...], goal: Pose, duration: float | None, wait: bool
    ) -> Motion[None] | None:
        duration = None if duration is None else values.seconds("duration", duration)
        return self._move(
            ArmGoal(self._driver.new_id(), straight_line(self._kinematics, start, goal, duration)), wait
        )

    def _move(self, goal: ArmGoal, wait: bool) -> Motion[None] | None:
        motion = self._driver.begin(goal, _conclude)
        self._target = tuple(goal.trajectory[-1].positions)
        return motion.wait() if wait else motion


def _conclude(result: ArmResult) -> None:
    if result.outcome not in (ArmOutcome.SUCCEEDED, ArmOutcome.CANCELED):
        raise BridgeError(f"The arm's move was aborted: {result.reason.rstrip('.')}.")
