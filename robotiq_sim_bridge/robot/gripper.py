"""The 2F-85's figures, from Robotiq's manual, simulation guide and USD assets, and its names in ROS.

Points are (across, along) in metres in `robotiq_85_base_link`, for the left finger when open. Left is +x.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.robot.linkage import Linkage
from robotiq_sim_bridge.robot.tree import Link

Point = tuple[float, float]

COUPLING_THICKNESS = 0.011
_ON_COUPLING = Pose((0, 0, COUPLING_THICKNESS))


@dataclass(frozen=True)
class Fingertip:
    name: str
    mass: float
    face: float
    """Distance of its face from the middle, when open."""
    start: float
    end: float
    """Where its face begins and ends along the finger, when open."""
    width: float
    thickness: float
    shape: Link | None = None
    """A mesh fingertip, in the pad's frame. With none, it is a block of the sizes above."""

    @property
    def centre(self) -> Point:
        return (self.face, (self.start + self.end) / 2)

    @property
    def linkage(self) -> Linkage:
        return Linkage(open_gap=2 * self.face)


FINGERTIPS = {
    "standard": Fingertip(
        "standard", mass=0.0260, face=0.0425, start=0.1143, end=0.1518, width=0.022, thickness=0.0065
    ),
    "tactile": Fingertip(
        "tactile", mass=0.0288, face=0.0395, start=0.1024, end=0.1539, width=0.027, thickness=0.0095
    ),
}


@dataclass(frozen=True)
class Gripper:
    """The defaults are the 2F-85's. Only code that has no robot yet reads them off the class."""

    fingertip: Fingertip = FINGERTIPS["standard"]
    mount: Pose = _ON_COUPLING
    """`robotiq_85_base_link` in `tool0`."""
    payload: float = 5.0  # kg
    min_force: float = 20.0
    max_force: float = 235.0
    """Newtons on each pad."""
    min_speed: float = 0.002
    max_speed: float = 0.15
    """The rate of the gap, as in Robotiq's driver. Each finger moves at half of it."""
    closed_angle: float = 0.8
    position_resolution: float = 0.0004

    # docs/images/finger.svg shows these.
    pivot_a: Point = (0.03060, 0.05466)  # base to outer knuckle: driven
    pivot_b: Point = (0.06213, 0.05090)  # outer knuckle to outer finger: rests on a stop
    pivot_c: Point = (0.06776, 0.09809)  # outer finger to inner finger: sprung
    pivot_d: Point = (0.04986, 0.10461)  # inner finger to inner knuckle: closes the loop
    pivot_e: Point = (0.01270, 0.06118)  # base to inner knuckle

    stop_travel: float = math.radians(45)
    spring_stiffness: float = 0.0229  # N·m/rad
    spring_preload: float = math.radians(90)
    rotor_inertia: float = 181e-7  # kg·m²
    gear_ratio: float = 30

    base_mass: float = 0.777
    outer_knuckle_mass: float = 0.0200
    outer_finger_mass: float = 0.0392
    inner_finger_mass: float = 0.0133
    inner_knuckle_mass: float = 0.0273


SIDES = {"left": 1.0, "right": -1.0}
BASE_LINK = "robotiq_85_base_link"
GRASP_FRAME = "grasp_frame"
PADS = ("robotiq_85_left_pad", "robotiq_85_right_pad")
DRIVEN_JOINT = "robotiq_85_left_knuckle_joint"
JOINT_NAMES = tuple(
    f"robotiq_85_{side}_{part}_joint" for part in ("knuckle", "inner_knuckle", "finger_tip") for side in SIDES
)
"""The joints on /joint_states, the driven one first."""
STOP_JOINTS = ("robotiq_85_left_finger_joint", "robotiq_85_right_finger_joint")
"""Pivot B. `robotiq_description` has them fixed, and they move only in an encompassing grip."""
