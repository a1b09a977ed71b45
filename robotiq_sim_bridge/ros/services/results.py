"""What the simulation_interfaces services share: each answers with a result code and a message."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from simulation_interfaces.msg import Result

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.ros.goal_server import REQUESTS
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation
from robotiq_sim_bridge.session.messages import Request


class Refusal(BridgeError):
    """A failure with a more specific code than RESULT_OPERATION_FAILED."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def serve(
    node: Node,
    service_type: type,
    name: str,
    handle: Callable[[Any, Any], Awaitable[None]],
    group: CallbackGroup | None = None,
) -> None:
    """`handle` takes the request and the response, and raises BridgeError to fail."""

    async def callback(request: Any, response: Any) -> Any:
        try:
            await handle(request, response)
            response.result.result = Result.RESULT_OK
        except BridgeError as error:
            code = error.code if isinstance(error, Refusal) else Result.RESULT_OPERATION_FAILED
            response.result = Result(result=code, error_message=str(error))
        return response

    node.create_service(service_type, name, callback, qos_profile=REQUESTS, callback_group=group)


async def carry_out(simulation: RemoteSimulation, request: Request) -> None:
    reply = await simulation.ask(request)
    if reply is None or reply.error:
        raise BridgeError(reply.error if reply else "The simulation has ended.")
