"""The arm's FollowJointTrajectory action."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration, Time
from control_msgs.action import FollowJointTrajectory
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

from robotiq_sim_bridge.control.arm.goal import (
    GOAL_TOLERANCES,
    JOINTS,
    PATH_TOLERANCES,
    ArmGoal,
    ArmOutcome,
    ArmResult,
    tolerance,
    tolerances,
)
from robotiq_sim_bridge.control.arm.trajectory import check_limits, checked_trajectory
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.spline import Waypoint
from robotiq_sim_bridge.robot.arm import ARM_JOINTS
from robotiq_sim_bridge.ros.goal_server import GoalServer
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation, ros_time
from robotiq_sim_bridge.session.messages import Sample

_Result = FollowJointTrajectory.Result
_ENDINGS = {
    ArmOutcome.SUCCEEDED: (GoalStatus.STATUS_SUCCEEDED, _Result.SUCCESSFUL),
    ArmOutcome.CANCELED: (GoalStatus.STATUS_CANCELED, _Result.SUCCESSFUL),
    ArmOutcome.PREEMPTED: (GoalStatus.STATUS_ABORTED, _Result.INVALID_GOAL),
    ArmOutcome.ABORTED: (GoalStatus.STATUS_ABORTED, _Result.INVALID_GOAL),
    ArmOutcome.PATH_TOLERANCE_VIOLATED: (GoalStatus.STATUS_ABORTED, _Result.PATH_TOLERANCE_VIOLATED),
    ArmOutcome.GOAL_TOLERANCE_VIOLATED: (GoalStatus.STATUS_ABORTED, _Result.GOAL_TOLERANCE_VIOLATED),
}
_ANOTHER_CLOCK = 86400.0  # s
_STAMP_ADVICE = "Leave it zero to start at once, or give the client the same use_sim_time as the bridge."


class ArmAction(GoalServer[ArmGoal, ArmResult]):
    def __init__(self, node: Node, simulation: RemoteSimulation) -> None:
        name = f"{simulation.settings.arm_controller}/follow_joint_trajectory"
        super().__init__(node, simulation, FollowJointTrajectory, name)

    def translate(self, request: Any, goal_id: int) -> ArmGoal:
        points = [_waypoint(index, point) for index, point in enumerate(request.trajectory.points)]
        goal = ArmGoal(
            goal_id,
            checked_trajectory(points, request.trajectory.joint_names),
            path_tolerances=tolerances(_given(request.path_tolerance), PATH_TOLERANCES, "path_tolerance"),
            goal_tolerances=tolerances(_given(request.goal_tolerance), GOAL_TOLERANCES, "goal_tolerance"),
            goal_time_tolerance=tolerance(
                _seconds(request.goal_time_tolerance), math.inf, "goal_time_tolerance"
            ),
        )
        check_limits(goal.trajectory, self.simulation.robot.arm)
        stamp = _seconds(request.trajectory.header.stamp)
        return self._starting_at(goal, stamp) if stamp else goal

    def feedback(self, goal: ArmGoal, sample: Sample) -> Any:
        progress = sample.snapshot.arm.progress
        if progress is None or progress.id != goal.id:
            return None
        errors = [desired - actual for desired, actual in zip(progress.desired, progress.actual, strict=True)]
        message = FollowJointTrajectory.Feedback(
            joint_names=ARM_JOINTS,
            desired=_point(progress.desired, progress.time),
            actual=_point(progress.actual, progress.time),
            error=_point(errors, progress.time),
        )
        message.header.stamp = self.simulation.stamp(sample.snapshot.time)
        return message

    def conclude(self, goal: ArmGoal, result: ArmResult | None) -> tuple[int, Any]:
        result = result or ArmResult(goal.id, ArmOutcome.ABORTED, "the simulation ended")
        status, code = _ENDINGS[result.outcome]
        if status == GoalStatus.STATUS_ABORTED:
            self.node.get_logger().info(f"Aborted a goal on {self.name}: {result.reason.rstrip('.')}.")
        return status, _Result(error_code=code, error_string=result.reason)

    def _starting_at(self, goal: ArmGoal, stamp: float) -> ArmGoal:
        now = _seconds(self.simulation.stamp(self.simulation.view.snapshot.time))
        delay = stamp - now
        if delay + goal.trajectory[-1].time < 0 or delay > _ANOTHER_CLOCK:
            fault = "ends in the past" if delay < 0 else "starts more than a day from now"
            raise BridgeError(
                f"With a header.stamp of {stamp:.3f} s it {fault}: the time is {now:.3f} s. {_STAMP_ADVICE}"
            )
        return replace(goal, delay=delay, stamp=stamp if self.simulation.settings.use_sim_time else None)


def _waypoint(index: int, point: JointTrajectoryPoint) -> Waypoint:
    if point.effort:
        raise BridgeError(
            f"points[{index}] has an effort, and the arm is commanded by position. Leave it out."
        )
    return Waypoint(_seconds(point.time_from_start), point.positions, point.velocities, point.accelerations)


def _given(joint_tolerances: Sequence[Any]) -> list[tuple[str, float, float]]:
    return [(each.name, each.position, each.velocity) for each in joint_tolerances]


def _point(state: Sequence[float], time: float) -> JointTrajectoryPoint:
    since = ros_time(time)
    return JointTrajectoryPoint(
        positions=state[:JOINTS],
        velocities=state[JOINTS:],
        time_from_start=Duration(sec=since.sec, nanosec=since.nanosec),
    )


def _seconds(time: Time | Duration) -> float:
    return float(time.sec + time.nanosec / 1e9)
