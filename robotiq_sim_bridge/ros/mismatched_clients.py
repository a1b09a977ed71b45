"""Explains why a client of `gripper_cmd` waits for ever: ROS never connects two different action types."""

from __future__ import annotations

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from robotiq_sim_bridge.ros.names import GripperNames
from robotiq_sim_bridge.settings import Settings

_PERIOD = 2.0  # s of wall time
_TYPES = {"command": "GripperCommand", "parallel": "ParallelGripperCommand"}


def warn_of_mismatched_clients(node: Node, settings: Settings) -> None:
    """Logs the first such client, and then stops looking."""
    served = settings.gripper_action
    (other,) = _TYPES.keys() - {served}
    names = GripperNames.of(settings)
    shared, own = (names.command, names.parallel) if served == "command" else (names.parallel, names.command)
    action, alternative = node.resolve_topic_name(shared), node.resolve_topic_name(own)

    def look() -> None:
        for client in node.get_subscriptions_info_by_topic(f"{action}/_action/feedback"):
            if client.topic_type == f"control_msgs/action/{_TYPES[other]}_FeedbackMessage":
                node.get_logger().warning(
                    f"A client waits on {action} with the type {_TYPES[other]}, but that action has the type "
                    f"{_TYPES[served]}, so they will never connect. Launch with gripper_action:={other}, or "
                    f"point the client at {alternative}."
                )
                timer.cancel()
                return

    timer = node.create_timer(_PERIOD, look, clock=Clock(clock_type=ClockType.STEADY_TIME))
