"""An action server that lists a finished goal only briefly, but keeps its result for long.

rclpy has one timeout for both. A long one makes each status message list thousands of goals, which brings
busy clients to a crawl. With a short one, a client that lags loses its results.
"""

from __future__ import annotations

from collections import OrderedDict
from typing import Any

from rclpy.action import ActionServer
from rclpy.serialization import deserialize_message, serialize_message
from rclpy.task import Future

_LISTED_FOR = 1  # s
_RESULTS_KEPT = 10_000


class ArchivingActionServer(ActionServer):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self._archive: OrderedDict[bytes, bytes] = OrderedDict()
        super().__init__(*arguments, result_timeout=_LISTED_FOR, **options)

    async def _execute_expire_goals(self, expired_goals: Any) -> None:
        for goal in expired_goals:
            key = bytes(goal.goal_id.uuid)
            self._archive[key] = serialize_message(self._result_futures[key].result())
        while len(self._archive) > _RESULTS_KEPT:
            self._archive.popitem(last=False)
        await super()._execute_expire_goals(expired_goals)

    async def _execute_get_result_request(self, request_header_and_message: Any) -> None:
        header, request = request_header_and_message
        key = bytes(request.goal_id.uuid)
        if key in self._goal_handles or key not in self._archive:
            await super()._execute_get_result_request(request_header_and_message)
            return
        result = Future()
        result.set_result(
            deserialize_message(self._archive[key], self.action_type.Impl.GetResultService.Response)
        )
        self._send_result_response(header, result)
