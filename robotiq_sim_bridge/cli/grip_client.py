"""The part of `grip` that runs in the ROS environment. It asks the bridge how it was launched."""

from __future__ import annotations

import argparse
import json
import os
import time
from typing import Any

import control_msgs.action
import rclpy
from action_msgs.msg import GoalStatus
from rcl_interfaces.srv import GetParameters
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from robotiq_sim_bridge.environments.cache import to_stderr
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.robot.gripper import Gripper
from robotiq_sim_bridge.robot.linkage import Linkage
from robotiq_sim_bridge.ros.names import GripperNames
from robotiq_sim_bridge.settings import NODE_NAME, TABLE
from robotiq_sim_bridge.signals import interrupt_deferred

_PATIENCE = 5.0


def grip(node: Node, arguments: argparse.Namespace) -> int:
    unit, controller, owner, open_gap = _launched_with(
        node, arguments.wait, "position_unit", "gripper_controller", "gripper_action", "open_gap"
    )
    linkage, in_metres = Linkage(open_gap), unit == "gap"
    gap = _clamped("gap", arguments.gap, 0.0, open_gap, "m")
    position = gap if in_metres else max(linkage.angle(gap), 0.0) if gap else Gripper.closed_angle
    force, speed = arguments.force, arguments.speed
    force = _clamped("force", force, Gripper.min_force, Gripper.max_force, "N") if force > 0 else 0.0
    speed = _clamped("speed", speed, Gripper.min_speed, Gripper.max_speed, "m/s") if speed > 0 else 0.0

    status, result = _send(node, GripperNames(controller, owner), position, force, speed)
    position, force = (
        (result.state.position[0], result.state.effort[0]) if speed else (result.position, result.effort)
    )
    gap = position if in_metres else max(linkage.gap(position), 0.0)
    ending = {GoalStatus.STATUS_SUCCEEDED: "succeeded", GoalStatus.STATUS_CANCELED: "canceled"}.get(
        status, "aborted"
    )
    if arguments.json:
        flags = {"reached_goal": result.reached_goal, "stalled": result.stalled}
        print(json.dumps({"status": ending, **flags, "gap": gap, "force": force}))
    elif ending == "succeeded":
        verb = "Stalled on an object at" if result.stalled else "Reached"
        print(f"{verb} a gap of {gap * 1e3:.1f} mm, with {force:.1f} N on each pad.")
    if ending != "succeeded":
        raise BridgeError(f"The goal was {ending} at a gap of {gap * 1e3:.1f} mm. The bridge's log says why.")
    return 0


def _launched_with(node: Node, wait: float, *names: str) -> list[Any]:
    client = node.create_client(GetParameters, f"{NODE_NAME}/get_parameters")
    deadline, told = time.monotonic() + wait, False
    while True:
        # The bridge answers only once it is ready, and a request that is sent during discovery can get lost.
        if client.wait_for_service(min(_PATIENCE, max(wait, 0.0))):
            answer = client.call_async(GetParameters.Request(names=names))
            if _done_within(node, answer, _PATIENCE):
                return [parameter_value_to_python(value) for value in answer.result().values]
        if time.monotonic() >= deadline:
            raise BridgeError(
                f"No bridge is ready in the namespace {node.get_namespace()} on ROS_DOMAIN_ID "
                f"{os.environ.get('ROS_DOMAIN_ID') or 0}. Start one in another terminal with "
                f"`{os.environ.get('ROBOTIQ_SIM_COMMAND', 'robotiq-sim')} launch`, and wait for `ready`."
            )
        if not told:
            told = True
            to_stderr("Waiting for a bridge to be ready...")


def _send(node: Node, names: GripperNames, position: float, force: float, speed: float) -> tuple[int, Any]:
    """Only the parallel action has a speed, and not every ROS 2 has that action."""
    action_type = getattr(control_msgs.action, "ParallelGripperCommand" if speed else "GripperCommand", None)
    if action_type is None:
        raise BridgeError(
            "--speed needs ParallelGripperCommand, which this control_msgs lacks. Update it, or run: "
            f"ros2 param set {NODE_NAME} default_speed {speed:g}"
        )
    goal = action_type.Goal()
    if speed:
        goal.command.position, goal.command.effort, goal.command.velocity = [position], [force], [speed]
    else:
        goal.command.position, goal.command.max_effort = position, force
    client = ActionClient(node, action_type, names.parallel if speed else names.command)
    client.wait_for_server(4 * _PATIENCE)
    handle = _outcome(node, client, client.send_goal_async(goal))
    if not handle.accepted:
        raise BridgeError("The bridge rejected the goal. Its log says why.")
    try:
        answer = _outcome(node, client, handle.get_result_async())
    except KeyboardInterrupt:
        _done_within(node, handle.cancel_goal_async(), 1.0)
        raise
    return answer.status, answer.result


def _outcome(node: Node, client: ActionClient, future: Future) -> Any:
    """Waits for as long as the bridge is there: a paused simulation keeps a goal waiting."""
    while not _done_within(node, future, 1.0):
        if not client.server_is_ready():
            raise BridgeError("The bridge went away before it answered. See its log.")
    return future.result()


def _done_within(node: Node, future: Future, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not future.done() and time.monotonic() < deadline:
        with interrupt_deferred():
            rclpy.spin_until_future_complete(node, future, timeout_sec=0.1)
    return bool(future.done())


def _clamped(name: str, value: float, low: float, high: float, unit: str) -> float:
    clamped = min(max(value, low), high)
    if clamped != value:
        to_stderr(f"warning: --{name} is from {low:g} to {high:g} {unit}, so {value:g} becomes {clamped:g}.")
    return clamped


def main(flags: dict[str, Any]) -> int:
    arguments = argparse.Namespace(**flags)
    namespace = str(TABLE["namespace"].parse("--namespace", arguments.namespace))
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = Node(f"robotiq_sim_grip_{os.getpid()}", namespace=namespace, start_parameter_services=False)
    try:
        return grip(node, arguments)
    finally:
        node.destroy_node()
        rclpy.shutdown()
