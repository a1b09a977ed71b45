"""Sends the gripper goals, in the unit and on the action that the bridge was launched with."""

from __future__ import annotations

import time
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
from robotiq_sim_bridge.ros.names import GripperNames
from robotiq_sim_bridge.settings import NODE_NAME

_PARALLEL = getattr(control_msgs.action, "ParallelGripperCommand", None)
HAS_SPEED = _PARALLEL is not None
"""Only the parallel action has a speed, and not every ROS 2 has that action."""

_SETTINGS = ("position_unit", "gripper_controller", "gripper_action", "open_gap")
_ASK_AGAIN_AFTER = 2.0  # s. A request that is sent during discovery can get lost.
_ENDINGS = {
    GoalStatus.STATUS_CANCELED: "It was stopped.",
    GoalStatus.STATUS_ABORTED: "It was aborted: see the bridge's log.",
}


class GripperClient:
    """Never blocks."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._parameters = node.create_client(GetParameters, f"{NODE_NAME}/get_parameters")
        self._actions: dict[str, ActionClient] = {}
        self._action: ActionClient | None = None
        self._asked_at = -_ASK_AGAIN_AFTER
        self._in_metres = False
        self._newest: Future | None = None
        self.names = GripperNames()
        self.open_gap = 0.0
        self.note = ""
        """What became of the last goal. It says nothing of the present, which other clients can change."""

    def forget_bridge(self) -> None:
        self._action = self._newest = None
        self.note = ""

    def connect(self) -> bool:
        """Whether goals can be sent. Call it until they can."""
        if self._action:
            return bool(self._action.server_is_ready())
        if self._parameters.service_is_ready() and time.monotonic() > self._asked_at + _ASK_AGAIN_AFTER:
            self._asked_at = time.monotonic()
            self._parameters.call_async(GetParameters.Request(names=_SETTINGS)).add_done_callback(self._adopt)
        return False

    def send(self, gap: float, force: float, speed: float) -> None:
        assert self._action
        gap = min(gap, self.open_gap)
        angle = max(Linkage(self.open_gap).angle(gap), 0.0) if gap else Gripper.closed_angle
        position = gap if self._in_metres else angle
        if _PARALLEL:
            goal = _PARALLEL.Goal()
            goal.command.position, goal.command.effort, goal.command.velocity = [position], [force], [speed]
        else:
            goal = control_msgs.action.GripperCommand.Goal()
            goal.command.position, goal.command.max_effort = position, force
        self.note = f"Sent {gap * 1000:g} mm, {force:g} N{f', {speed * 1000:g} mm/s' * HAS_SPEED}."
        self._newest = self._action.send_goal_async(goal)
        self._newest.add_done_callback(self._await_result)

    def refuse(self, cause: str) -> None:
        self.note = f"**Nothing was sent.** {cause}"

    def cancel(self) -> None:
        if self._newest:
            self._newest.add_done_callback(_cancel)

    def _adopt(self, answer: Future) -> None:
        values = [parameter_value_to_python(value) for value in answer.result().values]
        if len(values) != len(_SETTINGS) or None in values:
            return
        unit, controller, action_type, self.open_gap = values
        self._in_metres, self.names = unit == "gap", GripperNames(controller, action_type)
        name = self.names.parallel if HAS_SPEED else self.names.command
        if name not in self._actions:
            self._actions[name] = ActionClient(
                self._node, _PARALLEL or control_msgs.action.GripperCommand, name
            )
        self._action = self._actions[name]

    def _await_result(self, sent: Future) -> None:
        note = self.note

        def conclude(ending: str) -> None:
            if sent is self._newest and self.note == note:
                self.note = f"{note} {ending}"

        if sent.result().accepted:
            sent.result().get_result_async().add_done_callback(lambda done: conclude(_ending(done.result())))
        else:
            conclude("It was rejected: see the bridge's log.")


def _cancel(sent: Future) -> None:
    if sent.result().accepted:
        sent.result().cancel_goal_async()


def _ending(answer: Any) -> str:
    return _ENDINGS.get(answer.status, "It ended in a stall." if answer.result.stalled else "It got there.")
