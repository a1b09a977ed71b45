"""Sends the gripper goals, in the unit and on the action that the bridge was launched with."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import control_msgs.action
from action_msgs.msg import GoalStatus
from rcl_interfaces.srv import GetParameters
from rclpy.action.client import ActionClient
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python
from rclpy.task import Future

from robotiq_sim_bridge.robot.gripper import Gripper
from robotiq_sim_bridge.robot.linkage import Linkage
from robotiq_sim_bridge.ros.names import gripper_actions
from robotiq_sim_bridge.settings import NODE_NAME

_PARALLEL = getattr(control_msgs.action, "ParallelGripperCommand", None)
HAS_SPEED = _PARALLEL is not None
"""Only the parallel action has a speed, and not every ROS 2 has that action."""

_SETTINGS = ("position_unit", "gripper_action", "open_gap")
_ASK_AGAIN_AFTER = 2.0  # s. A request that is sent during discovery can get lost.
_ENDINGS = {
    GoalStatus.STATUS_CANCELED: "Stopped.",
    GoalStatus.STATUS_ABORTED: "Aborted: see the bridge's log.",
}


class GripperClient:
    """Never blocks. `report` hears how the newest goal is doing."""

    def __init__(self, node: Node, report: Callable[[str], None]) -> None:
        self._node, self._report = node, report
        self._parameters = node.create_client(GetParameters, f"{NODE_NAME}/get_parameters")
        self._actions: dict[str, ActionClient] = {}
        self._action: ActionClient | None = None
        self._asked_at = -_ASK_AGAIN_AFTER
        self._in_metres = False
        self._newest: Future | None = None
        self.open_gap = 0.0

    def forget_bridge(self) -> None:
        self._action = self._newest = None

    def connect(self) -> bool:
        """Whether goals can be sent. Call it until they can."""
        if self._action:
            return bool(self._action.server_is_ready())
        if self._parameters.service_is_ready() and time.monotonic() > self._asked_at + _ASK_AGAIN_AFTER:
            self._asked_at = time.monotonic()
            self._parameters.call_async(GetParameters.Request(names=_SETTINGS)).add_done_callback(self._adopt)
        return False

    def send(self, gap: float, force: float, speed: float) -> None:
        if not self._action:
            return
        gap = min(gap, self.open_gap)
        angle = max(Linkage(self.open_gap).angle(gap), 0.0) if gap else Gripper.closed_angle
        position = gap if self._in_metres else angle
        if _PARALLEL:
            goal = _PARALLEL.Goal()
            goal.command.position, goal.command.effort, goal.command.velocity = [position], [force], [speed]
        else:
            goal = control_msgs.action.GripperCommand.Goal()
            goal.command.position, goal.command.max_effort = position, force
        self._report("Moving…")
        self._newest = self._action.send_goal_async(goal)
        self._newest.add_done_callback(self._await_result)

    def cancel(self) -> None:
        if self._newest:
            self._newest.add_done_callback(lambda sent: sent.result().cancel_goal_async())

    def _adopt(self, answer: Future) -> None:
        values = [parameter_value_to_python(value) for value in answer.result().values]
        if len(values) != len(_SETTINGS) or None in values:
            return
        unit, owner, self.open_gap = values
        self._in_metres = unit == "gap"
        name = gripper_actions(owner)[HAS_SPEED]
        if name not in self._actions:
            self._actions[name] = ActionClient(
                self._node, _PARALLEL or control_msgs.action.GripperCommand, name
            )
        self._action = self._actions[name]

    def _await_result(self, sent: Future) -> None:
        def conclude(done: Future) -> None:
            if sent is self._newest:
                self._report(_ending(done.result()))

        if sent.result().accepted:
            sent.result().get_result_async().add_done_callback(conclude)
        else:
            self._report("Rejected: see the bridge's log.")


def _ending(answer: Any) -> str:
    return _ENDINGS.get(
        answer.status, "Stalled on an object." if answer.result.stalled else "Reached the gap."
    )
