"""The robot as one value: the gripper on the arm, and the pose that they start in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.robot.arm import ARM_JOINTS, Arm
from robotiq_sim_bridge.robot.gripper import DRIVEN_JOINT, FINGERTIPS, JOINT_NAMES, STOP_JOINTS, Gripper
from robotiq_sim_bridge.robot.gripper_links import gripper_parts
from robotiq_sim_bridge.robot.tree import KinematicTree
from robotiq_sim_bridge.robot.ur5e import UR5E

PUBLISHED_JOINTS = (*ARM_JOINTS, *JOINT_NAMES)
ALL_JOINTS = (*PUBLISHED_JOINTS, *STOP_JOINTS)
DRIVEN = ALL_JOINTS.index(DRIVEN_JOINT)

_START_X = 0.45
_TABLE_CLEARANCE = 0.004


@dataclass(frozen=True)
class Robot:
    arm: Arm
    gripper: Gripper
    tree: KinematicTree
    """Every link and joint of both, from `world` on."""
    home: tuple[float, ...]
    """The arm's starting angles: pointing down, so low that closed fingertips just clear the table."""

    def start_poses(self) -> dict[str, Pose]:
        """Every link in `world`, at the start."""
        return self.tree.link_poses(dict(zip(ARM_JOINTS, self.home, strict=True)))

    def arm_moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> tuple[float, ...]:
        """The arm's angles with the gripper this far from its start, in `world`, and turned the same way."""
        start = self.start_poses()["tool0"].position
        return self.arm.pointing_down(start[0] + x, start[1] + y, start[2] + z)


@cache
def build_robot(fingertip: str = "standard") -> Robot:
    arm, gripper = UR5E, Gripper(FINGERTIPS[fingertip])
    tip = gripper.fingertip
    links, joints = gripper_parts(gripper)
    closed_length = gripper.coupling_thickness + tip.end + tip.linkage.advance(tip.linkage.angle(0.0))
    home = arm.pointing_down(_START_X, arm.offsets[3], closed_length + _TABLE_CLEARANCE)
    return Robot(arm, gripper, KinematicTree(arm.links + links, arm.joints + joints), home)
