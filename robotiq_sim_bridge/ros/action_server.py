"""The three services and two topics that make a ROS 2 action (design.ros2.org/articles/actions.html).

rclpy's ActionServer has one timeout for how long a finished goal is listed and how long its result is kept.
A long one makes each status message list thousands of goals, which brings busy clients to a crawl. With a
short one, a client that lags loses its results. This server lists goals briefly, and keeps results long.
"""

from __future__ import annotations

import time
from collections import OrderedDict, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from action_msgs.msg import GoalInfo, GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile, qos_profile_action_status_default
from rclpy.serialization import deserialize_message, serialize_message
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

REQUESTS = QoSProfile(depth=1000)
"""With ROS's default of ten, a burst of requests would lose some."""

_LISTED_FOR = 1.0  # s of wall time
_RESULTS_KEPT = 10_000


class Execution(NamedTuple):
    """An accepted goal."""

    ending: Awaitable[tuple[int, Any]]
    """Gives the GoalStatus and the result message."""
    cancel: Callable[[], None]


@dataclass
class _Running:
    status: GoalStatus
    cancel: Callable[[], None]
    response: Future


class ActionServer:
    """`start` takes a goal's ID and its message, and returns None to reject it."""

    def __init__(
        self, node: Node, action_type: Any, name: str, start: Callable[[UUID, Any], Execution | None]
    ) -> None:
        self._node, self._types, self._start = node, action_type.Impl, start
        self._running: dict[bytes, _Running] = {}
        self._lately_ended: deque[tuple[float, GoalStatus]] = deque()
        self._results: OrderedDict[bytes, bytes] = OrderedDict()
        prefix = f"{node.resolve_topic_name(name)}/_action"
        self._feedback = node.create_publisher(self._types.FeedbackMessage, f"{prefix}/feedback", 10)
        self._status = node.create_publisher(
            GoalStatusArray, f"{prefix}/status", qos_profile_action_status_default
        )
        group = ReentrantCallbackGroup()  # A request for a result waits, and must hold up no other.
        for service_type, part, callback in (
            (self._types.GetResultService, "get_result", self._get_result),
            (CancelGoal, "cancel_goal", self._cancel_goal),
            (self._types.SendGoalService, "send_goal", self._send_goal),
        ):
            node.create_service(
                service_type, f"{prefix}/{part}", callback, qos_profile=REQUESTS, callback_group=group
            )

    def publish_feedback(self, goal_id: UUID, feedback: Any) -> None:
        """May be called on any thread."""
        self._feedback.publish(self._types.FeedbackMessage(goal_id=goal_id, feedback=feedback))

    def _send_goal(self, request: Any, response: Any) -> Any:
        key = bytes(request.goal_id.uuid)
        known = key in self._running or key in self._results
        if not known and (execution := self._start(request.goal_id, request.goal)):
            response.accepted, response.stamp = True, self._node.get_clock().now().to_msg()
            info = GoalInfo(goal_id=request.goal_id, stamp=response.stamp)
            status = GoalStatus(goal_info=info, status=GoalStatus.STATUS_EXECUTING)
            self._running[key] = _Running(status, execution.cancel, Future(executor=self._node.executor))
            # A task runs after the response is sent. Clients ignore the status of a goal they don't know yet.
            self._node.executor.create_task(self._follow, key, execution.ending)
        return response

    async def _follow(self, key: bytes, ending: Awaitable[tuple[int, Any]]) -> None:
        self._publish_status()
        code, result = await ending
        goal = self._running.pop(key)
        goal.status.status = code
        self._lately_ended.append((time.monotonic(), goal.status))
        self._publish_status()
        response = self._types.GetResultService.Response(status=code, result=result)
        self._results[key] = serialize_message(response)
        if len(self._results) > _RESULTS_KEPT:
            self._results.popitem(last=False)
        goal.response.set_result(response)
        self._node.executor.wake()

    async def _get_result(self, request: Any, response: Any) -> Any:
        key = bytes(request.goal_id.uuid)
        if key in self._running:
            return await self._running[key].response
        if key in self._results:
            return deserialize_message(self._results[key], type(response))
        response.status = GoalStatus.STATUS_UNKNOWN
        return response

    def _cancel_goal(self, request: Any, response: Any) -> Any:
        """An ID names one goal, and a stamp names all that were accepted by then. Neither means all."""
        named, until = bytes(request.goal_info.goal_id.uuid), _stamp(request.goal_info)
        everything = not any(named) and not any(until)
        for key, goal in self._running.items():
            if everything or key == named or (any(until) and _stamp(goal.status.goal_info) <= until):
                if goal.status.status != GoalStatus.STATUS_CANCELING:
                    goal.status.status = GoalStatus.STATUS_CANCELING
                    goal.cancel()
                response.goals_canceling.append(goal.status.goal_info)
        if response.goals_canceling:
            self._publish_status()
        elif any(named):
            ended = named in self._results
            response.return_code = response.ERROR_GOAL_TERMINATED if ended else response.ERROR_UNKNOWN_GOAL_ID
        return response

    def _publish_status(self) -> None:
        oldest = time.monotonic() - _LISTED_FOR
        while self._lately_ended and self._lately_ended[0][0] < oldest:
            self._lately_ended.popleft()
        statuses = [status for _, status in self._lately_ended]
        statuses += [goal.status for goal in self._running.values()]
        self._status.publish(GoalStatusArray(status_list=statuses))


def _stamp(info: GoalInfo) -> tuple[int, int]:
    return info.stamp.sec, info.stamp.nanosec
