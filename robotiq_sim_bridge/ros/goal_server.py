"""An action server whose goals run in the worker. Each accepted goal ends exactly once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from action_msgs.msg import GoalStatus
from rclpy.action import CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.task import Future

from robotiq_sim_bridge.control.arm.goal import ArmGoal
from robotiq_sim_bridge.control.gripper.goal import GripGoal
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.ros.archiving_server import ArchivingActionServer
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation
from robotiq_sim_bridge.session.messages import Sample

Goal = TypeVar("Goal", GripGoal, ArmGoal)
Result = TypeVar("Result")

REQUESTS = QoSProfile(depth=1000)
"""With ROS's default of ten, a burst of requests would lose some."""


class GoalServer(ABC, Generic[Goal, Result]):
    def __init__(self, node: Node, simulation: RemoteSimulation, action_type: type, name: str) -> None:
        self.node, self.simulation, self.name = node, simulation, name
        self._translated: Goal
        self._running: dict[bytes, tuple[Goal, Future]] = {}
        self._newest: tuple[ServerGoalHandle, Goal] | None = None
        self._server = ArchivingActionServer(
            node,
            action_type,
            name,
            self._execute,
            goal_callback=self._consider,
            handle_accepted_callback=self._begin,
            cancel_callback=self._cancel,
            goal_service_qos_profile=REQUESTS,
            result_service_qos_profile=REQUESTS,
            cancel_service_qos_profile=REQUESTS,
        )

    @abstractmethod
    def translate(self, request: Any, goal_id: int) -> Goal:
        """The worker's goal for a ROS goal. Raises BridgeError to reject it."""

    @abstractmethod
    def feedback(self, goal: Goal, sample: Sample) -> Any:
        """The feedback message, or None for none. This one is called on the thread that publishes."""

    @abstractmethod
    def conclude(self, goal: Goal, result: Result | None) -> tuple[int, Any]:
        """The GoalStatus and the result message. `result` is None if the simulation has ended."""

    def publish_feedback(self, sample: Sample) -> None:
        if newest := self._newest:
            handle, goal = newest
            if (message := self.feedback(goal, sample)) is not None:
                handle.publish_feedback(message)

    def _consider(self, request: Any) -> GoalResponse:
        try:
            self._translated = self.translate(request, self.simulation.new_id())
        except BridgeError as error:
            self.node.get_logger().error(f"Rejected a goal on {self.name}. {error}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _begin(self, handle: ServerGoalHandle) -> None:
        # rclpy calls this straight after `_consider`, but may start `_execute` later and out of order.
        goal = self._translated
        self._running[bytes(handle.goal_id.uuid)] = (goal, self.simulation.ask(goal))
        self._newest = (handle, goal)
        handle.execute()

    def _cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        if running := self._running.get(bytes(handle.goal_id.uuid)):
            self.simulation.cancel(running[0].id)
        return CancelResponse.ACCEPT if running else CancelResponse.REJECT

    async def _execute(self, handle: ServerGoalHandle) -> Any:
        key = bytes(handle.goal_id.uuid)
        goal, answer = self._running[key]
        status, message = self.conclude(goal, await answer)
        del self._running[key]
        if self._newest and self._newest[1] is goal:
            self._newest = None
        if status == GoalStatus.STATUS_SUCCEEDED:
            handle.succeed()
        elif status == GoalStatus.STATUS_CANCELED:
            handle.canceled()
        else:
            handle.abort()
        return message
