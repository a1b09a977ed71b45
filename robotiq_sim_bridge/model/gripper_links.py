"""The 2F-85 as links and joints, with the names and frames of Robotiq's `robotiq_description`.

When the gripper is open, every link's axes are the base's. Widths are measured on the visual meshes.
"""

from __future__ import annotations

import dataclasses
import math
from math import pi

from robotiq_sim_bridge.model import gripper
from robotiq_sim_bridge.model.geometry import ZERO, Pose, Vector
from robotiq_sim_bridge.model.gripper import PIVOT_A, PIVOT_B, PIVOT_C, PIVOT_D, PIVOT_E, Fingertip, Point
from robotiq_sim_bridge.model.robot import Hinge, Joint, Link, MeshFile, Visual
from robotiq_sim_bridge.model.shapes import Box, Collider, Cylinder, Inertial

_BLACK, _ALUMINIUM, _RUBBER = (0.13, 0.13, 0.14), (0.72, 0.75, 0.8), (0.25, 0.45, 0.75)
_MESHES = "grippers/robotiq_2f_85/meshes/visual"
_BAR_THICKNESS = 0.012
_SHANK_LENGTH = 0.0097
_GRASP_GAP = 0.04
_MAX_TORQUE, _MAX_VELOCITY = 50.0, 2.0  # Above what 235 N and 150 mm/s need at any opening.


def gripper_parts(fingertip: Fingertip) -> tuple[tuple[Link, ...], tuple[Joint, ...]]:
    """The gripper, hanging from `tool0`. Its five-bar loops are left open at pivot D."""
    linkage = fingertip.linkage
    grasp_height = fingertip.centre[1] + linkage.advance(linkage.angle(_GRASP_GAP))
    links = [_base(), Link(gripper.GRASP_FRAME)]
    joints = [
        Joint("robotiq_85_base_joint", "tool0", gripper.BASE_LINK, Pose((0, 0, gripper.COUPLING_THICKNESS))),
        Joint("grasp_frame_joint", gripper.BASE_LINK, gripper.GRASP_FRAME, Pose((0, 0, grasp_height))),
    ]
    for side in gripper.SIDES:
        links += _finger_links(side, fingertip)
        joints += _finger_joints(side, fingertip)
    return tuple(links), tuple(joints)


def offset(side: str, start: Point, end: Point) -> Vector:
    """From one point of the left finger to another, mirrored onto `side`."""
    return (gripper.SIDES[side] * (end[0] - start[0]), 0.0, end[1] - start[1])


def _base() -> Link:
    plate = gripper.COUPLING_THICKNESS
    coupling = MeshFile(f"{_MESHES}/robotiq_gripper_coupling.obj", 0.001)
    housing = MeshFile(f"{_MESHES}/robotiq_arg2f_85_base_link.obj")
    return Link(
        gripper.BASE_LINK,
        Inertial.of_cylinder(gripper.BASE_MASS, 0.0375, 0.075, Pose((0, 0, 0.0315))),
        (
            Collider("gripper_housing", Cylinder(0.0375, 0.036 + plate), Pose((0, 0, (0.036 - plate) / 2))),
            Collider("gripper_palm", Box((0.040, 0.022, 0.054)), Pose((0, 0, 0.063))),
        ),
        (
            Visual(coupling, Pose((0, 0, 0.007 - plate)), _BLACK),
            Visual(housing, Pose.about((0, 0, 1), pi / 2), _BLACK),
        ),
    )


def _finger_links(side: str, tip: Fingertip) -> list[Link]:
    def bar(
        part: str, span: tuple[Point, Point], width: float, mass: float, mesh: str, colour: Vector
    ) -> Link:
        x, _, z = offset(side, *span)
        pose = Pose.from_rpy((x / 2, 0, z / 2), (0, math.atan2(x, z), 0))
        size = (_BAR_THICKNESS, width, math.hypot(x, z))
        turned = Pose.about((0, 0, 1), -gripper.SIDES[side] * pi / 2)
        return Link(
            f"robotiq_85_{side}_{part}_link",
            Inertial.of_box(mass, size, pose),
            (Collider(f"{side}_{part}_bar", Box(size), pose),),
            (Visual(MeshFile(f"{_MESHES}/robotiq_arg2f_85_{mesh}.obj", 0.001), turned, colour),),
        )

    pad = Box((tip.end - tip.start, tip.width, tip.thickness))
    behind_face = Pose((0, 0, -tip.thickness / 2))
    inner_finger = bar(
        "finger_tip", (PIVOT_C, PIVOT_D), 0.015, gripper.INNER_FINGER_MASS, "inner_finger", _BLACK
    )
    shank = Collider(  # From pivot D up to the stock pad. An encompassed object rests on it.
        f"{side}_finger_tip_shank",
        Box((_BAR_THICKNESS, 0.015, _SHANK_LENGTH)),
        Pose(offset(side, PIVOT_C, (PIVOT_D[0], PIVOT_D[1] + _SHANK_LENGTH / 2))),
    )
    return [
        bar("knuckle", (PIVOT_A, PIVOT_B), 0.024, gripper.OUTER_KNUCKLE_MASS, "outer_knuckle", _ALUMINIUM),
        bar("finger", (PIVOT_B, PIVOT_C), 0.027, gripper.OUTER_FINGER_MASS, "outer_finger", _BLACK),
        dataclasses.replace(inner_finger, colliders=(*inner_finger.colliders, shank)),
        bar("inner_knuckle", (PIVOT_E, PIVOT_D), 0.039, gripper.INNER_KNUCKLE_MASS, "inner_knuckle", _BLACK),
        Link(
            f"robotiq_85_{side}_pad",
            Inertial.of_box(tip.mass, pad.size, behind_face),
            (Collider(f"{side}_pad_face", pad, behind_face),),
            (Visual(pad, behind_face, _RUBBER),),
        ),
    ]


def _finger_joints(side: str, tip: Fingertip) -> list[Joint]:
    sign = gripper.SIDES[side]

    def link(part: str) -> str:
        return f"robotiq_85_{side}_{part}_link"

    def pivot(
        part: str, parent: str, span: tuple[Point, Point], travel: Point, follows: float, armature: float = 0
    ) -> Joint:
        name = f"robotiq_85_{side}_{part}_joint"
        lower, upper = sorted(sign * limit + 0.0 for limit in travel)
        ratio = None if name == gripper.DRIVEN_JOINT else sign * follows
        hinge = Hinge((0, -1, 0), lower, upper, _MAX_TORQUE, _MAX_VELOCITY, armature, ratio)
        return Joint(name, parent, link(part), Pose(offset(side, *span)), hinge)

    origin = (0.0, 0.0)
    half_rotor = gripper.ROTOR_INERTIA * gripper.GEAR_RATIO**2 / 2  # One motor turns both knuckles.
    # +z out of the face and +x to the fingertip.
    facing_in = Pose.about((0, 0, 1), 0 if side == "left" else pi) @ Pose.from_rpy(ZERO, (0, -pi / 2, 0))
    face = Pose(offset(side, PIVOT_C, tip.centre), facing_in.orientation)
    return [
        pivot("knuckle", gripper.BASE_LINK, (origin, PIVOT_A), (0, gripper.CLOSED_ANGLE), 1, half_rotor),
        pivot("finger", link("knuckle"), (PIVOT_A, PIVOT_B), (-gripper.STOP_TRAVEL, 0), 0),
        # These two have no stop of their own: their ranges cover all that the loop allows.
        pivot("finger_tip", link("finger"), (PIVOT_B, PIVOT_C), (-0.9, 1.8), -1),
        pivot("inner_knuckle", gripper.BASE_LINK, (origin, PIVOT_E), (-0.9, 0.9), 1),
        Joint(f"robotiq_85_{side}_pad_joint", link("finger_tip"), f"robotiq_85_{side}_pad", face),
    ]
