"""The two services of ros2_control's controller manager with which clients choose the arm's controller."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from controller_manager_msgs.msg import ControllerState
from controller_manager_msgs.srv import ListControllers, SwitchController
from rclpy.node import Node

from robotiq_sim_bridge.control.arm.goal import (
    POSITION_CONTROLLER,
    TRAJECTORY_CONTROLLER,
    VELOCITY_CONTROLLER,
    SwitchControllers,
)
from robotiq_sim_bridge.errors import BridgeError, suggest
from robotiq_sim_bridge.robot.gripper import DRIVEN_JOINT
from robotiq_sim_bridge.ros.arm.messages import joint_names
from robotiq_sim_bridge.ros.arm.triggers import carry_out
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation

_FORCE_AUTO = 4  # Humble has no name for it.
_TYPES = {
    "scaled_joint_trajectory_controller": "ur_controllers/ScaledJointTrajectoryController",
    POSITION_CONTROLLER: "position_controllers/JointGroupPositionController",
    VELOCITY_CONTROLLER: "velocity_controllers/JointGroupVelocityController",
}
_TRAJECTORY_TYPE = "joint_trajectory_controller/JointTrajectoryController"
_GRIPPER_TYPES = {
    "command": "position_controllers/GripperActionController",
    "parallel": "parallel_gripper_action_controller/GripperActionController",
}
_ALWAYS_ACTIVE = {
    "joint_state_broadcaster": "joint_state_broadcaster/JointStateBroadcaster",
    "io_and_status_controller": "ur_controllers/GPIOController",
    "force_torque_sensor_broadcaster": "force_torque_sensor_broadcaster/ForceTorqueSensorBroadcaster",
    "tcp_pose_broadcaster": "pose_broadcaster/PoseBroadcaster",
    "robotiq_activation_controller": "robotiq_controllers/RobotiqActivationController",
}


class ControllerManager:
    """The trajectory controller answers to all its names, and is listed as active under the last one used."""

    def __init__(self, node: Node, simulation: RemoteSimulation, trajectory_names: Sequence[str]) -> None:
        self._node, self._simulation, self._listed = node, simulation, trajectory_names[0]
        self._arm = dict.fromkeys(trajectory_names, TRAJECTORY_CONTROLLER)
        self._arm.update({name: name for name in (POSITION_CONTROLLER, VELOCITY_CONTROLLER)})
        settings = simulation.settings
        self._others = _ALWAYS_ACTIVE | {settings.gripper_controller: _GRIPPER_TYPES[settings.gripper_action]}
        node.create_service(ListControllers, "controller_manager/list_controllers", self._list)
        node.create_service(SwitchController, "controller_manager/switch_controller", self._switch)

    def _list(self, _: Any, response: Any) -> Any:
        simulation = self._simulation
        active = simulation.view.snapshot.arm.controller
        active = self._listed if active == TRAJECTORY_CONTROLLER else active
        for name in self._arm:
            kind = "velocity" if name == VELOCITY_CONTROLLER else "position"
            interfaces = [f"{joint}/{kind}" for joint in joint_names(simulation)]
            plugin = _TYPES.get(name, _TRAJECTORY_TYPE)
            response.controller.append(_entry(name, plugin, interfaces, name == active))
        for name, plugin in self._others.items():
            grips = name == simulation.settings.gripper_controller
            interfaces = [f"{simulation.joint(DRIVEN_JOINT)}/position"] if grips else []
            response.controller.append(_entry(name, plugin, interfaces, True))
        return response

    async def _switch(self, request: Any, response: Any) -> Any:
        try:
            await carry_out(self._simulation, self._translate(request))
            named = (name for name in request.activate_controllers if self._is_trajectory(name))
            self._listed = next(named, self._listed)
            response.ok, text = True, "Successfully switched controllers!"
        except BridgeError as error:
            response.ok, text = False, str(error)
            self._node.get_logger().error(f"Did not switch controllers. {text}")
        if hasattr(response, "message"):  # Humble has none.
            response.message = text
        return response

    def _is_trajectory(self, name: str) -> bool:
        return self._arm.get(name) == TRAJECTORY_CONTROLLER

    def _translate(self, request: Any) -> SwitchControllers:
        activate, deactivate = request.activate_controllers, request.deactivate_controllers
        strict, known = request.strictness == request.STRICT, [*self._arm, *self._others]
        # Clients often deactivate, as best they can, every controller that the real driver has.
        for name in (*activate, *(deactivate if strict else ())):
            if name not in known:
                raise BridgeError(f"There is no controller {name[:200]!r}. {suggest(name[:200], known)}")
        for name in (*deactivate, *(activate if strict else ())):
            if name in self._others:
                raise BridgeError(f"{name} is always active.")
        return SwitchControllers(
            self._simulation.new_id(),
            tuple(self._arm[name] for name in activate if name in self._arm),
            tuple(self._arm[name] for name in deactivate if name in self._arm),
            strict,
            force=request.strictness == _FORCE_AUTO,
        )


def _entry(name: str, plugin: str, interfaces: list[str], active: bool) -> ControllerState:
    return ControllerState(
        name=name,
        type=plugin,
        state="active" if active else "inactive",
        claimed_interfaces=interfaces if active else [],
        required_command_interfaces=interfaces,
    )
