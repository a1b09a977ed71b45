"""The gripper's names in ROS, relative to the node's namespace."""

from __future__ import annotations

GRIPPER = "robotiq_gripper_controller"
GAP = f"{GRIPPER}/gap"
OBJECT_DETECTION = f"{GRIPPER}/object_detection"
PAD_WRENCHES = (f"{GRIPPER}/left_fingertip/wrench", f"{GRIPPER}/right_fingertip/wrench")
WRIST_WRENCH = "force_torque_sensor_broadcaster/wrench"
REACTIVATE = "robotiq_activation_controller/reactivate_gripper"


def gripper_actions(gripper_action: str) -> tuple[str, str]:
    """The names of the GripperCommand and of the ParallelGripperCommand action, by that setting."""
    if gripper_action == "parallel":
        return f"{GRIPPER}/legacy_gripper_cmd", f"{GRIPPER}/gripper_cmd"
    return f"{GRIPPER}/gripper_cmd", f"{GRIPPER}/parallel_gripper_cmd"
