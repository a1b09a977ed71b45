"""The 2F-85's figures, from Robotiq's manual, simulation guide and USD assets, and its names in ROS.

Points are (across, along) in metres in `robotiq_85_base_link`, for the left finger when open. Left is +x.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from robotiq_sim_bridge.model.linkage import Linkage

Point = tuple[float, float]

MIN_FORCE, MAX_FORCE = 20.0, 235.0
MIN_SPEED, MAX_SPEED = 0.002, 0.15
"""The rate of the gap, as in Robotiq's driver. Each finger moves at half of it."""
CLOSED_ANGLE = 0.8
POSITION_RESOLUTION = 0.0004

PIVOT_A: Point = (0.03060, 0.05466)  # base to outer knuckle: driven
PIVOT_B: Point = (0.06213, 0.05090)  # outer knuckle to outer finger: rests on a stop
PIVOT_C: Point = (0.06776, 0.09809)  # outer finger to inner finger: sprung
PIVOT_D: Point = (0.04986, 0.10461)  # inner finger to inner knuckle: closes the loop
PIVOT_E: Point = (0.01270, 0.06118)  # base to inner knuckle

STOP_TRAVEL = math.radians(45)
SPRING_STIFFNESS = 0.0229  # N·m/rad
SPRING_PRELOAD = math.radians(90)
ROTOR_INERTIA = 181e-7  # kg·m²
GEAR_RATIO = 30
COUPLING_THICKNESS = 0.011

BASE_MASS = 0.777
OUTER_KNUCKLE_MASS = 0.0200
OUTER_FINGER_MASS = 0.0392
INNER_FINGER_MASS = 0.0133
INNER_KNUCKLE_MASS = 0.0273


@dataclass(frozen=True)
class Fingertip:
    mass: float
    face: float
    """Distance of its face from the middle, when open."""
    start: float
    end: float
    """Where its face begins and ends along the finger, when open."""
    width: float
    thickness: float

    @property
    def centre(self) -> Point:
        return (self.face, (self.start + self.end) / 2)

    @property
    def linkage(self) -> Linkage:
        return Linkage(open_gap=2 * self.face)


FINGERTIPS = {
    "standard": Fingertip(mass=0.0260, face=0.0425, start=0.1143, end=0.1518, width=0.022, thickness=0.0065),
    "tactile": Fingertip(mass=0.0288, face=0.0395, start=0.1024, end=0.1539, width=0.027, thickness=0.0095),
}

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
