"""The gripper on the arm, and the pose that they start in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from robotiq_sim_bridge.model import gripper, ur5e
from robotiq_sim_bridge.model.geometry import Pose
from robotiq_sim_bridge.model.gripper_links import gripper_parts
from robotiq_sim_bridge.model.robot import Robot

PUBLISHED_JOINTS = (*ur5e.JOINT_NAMES, *gripper.JOINT_NAMES)
ALL_JOINTS = (*PUBLISHED_JOINTS, *gripper.STOP_JOINTS)
DRIVEN = ALL_JOINTS.index(gripper.DRIVEN_JOINT)

_START_X, _START_Y = 0.45, ur5e.D4
_TABLE_CLEARANCE = 0.004


@dataclass(frozen=True)
class Cell:
    robot: Robot
    fingertip: gripper.Fingertip
    home: tuple[float, ...]
    """The arm's starting angles: pointing down, so low that closed fingertips just clear the table."""

    def start_poses(self) -> dict[str, Pose]:
        """Every link in `world`, at the start."""
        return self.robot.link_poses(dict(zip(ur5e.JOINT_NAMES, self.home, strict=True)))

    def arm_moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> tuple[float, ...]:
        """The arm's angles with the gripper this far from its start, in `world`, and turned the same way."""
        start = self.start_poses()["tool0"].position
        return ur5e.pointing_down(start[0] + x, start[1] + y, start[2] + z)


@cache
def build_cell(fingertip: str = "standard") -> Cell:
    tip = gripper.FINGERTIPS[fingertip]
    links, joints = gripper_parts(tip)
    closed_length = gripper.COUPLING_THICKNESS + tip.end + tip.linkage.advance(tip.linkage.angle(0.0))
    home = ur5e.pointing_down(_START_X, _START_Y, closed_length + _TABLE_CLEARANCE)
    return Cell(Robot(ur5e.LINKS + links, ur5e.JOINTS + joints), tip, home)
