"""The 2F-85 as links and joints, with the names and frames of Robotiq's `robotiq_description`.

When the gripper is open, every link's axes are the base's. Widths are measured on the visual meshes.
"""

from __future__ import annotations

import dataclasses
import math
from math import pi

from robotiq_sim_bridge.geometry.pose import ZERO, Pose, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Cylinder, Inertial
from robotiq_sim_bridge.robot.gripper import (
    BASE_LINK,
    COUPLING_THICKNESS,
    DRIVEN_JOINT,
    GRASP_FRAME,
    SIDES,
    Fingertip,
    Gripper,
    Point,
)
from robotiq_sim_bridge.robot.tree import Hinge, Joint, Link, MeshFile, Visual

_BLACK, _ALUMINIUM, _RUBBER = (0.13, 0.13, 0.14), (0.72, 0.75, 0.8), (0.25, 0.45, 0.75)
_MESHES = "grippers/robotiq_2f_85/meshes/visual"
_BAR_THICKNESS = 0.012
_SHANK_LENGTH = 0.0097
_GRASP_GAP = 0.04
_MAX_TORQUE, _MAX_VELOCITY = 50.0, 2.0  # Above what 235 N and 150 mm/s need at any opening.


def gripper_parts(gripper: Gripper) -> tuple[tuple[Link, ...], tuple[Joint, ...]]:
    """The gripper, hanging from `tool0`. Its five-bar loops are left open at pivot D."""
    links = [_base(gripper), Link(GRASP_FRAME)]
    joints = [
        Joint("robotiq_85_base_joint", "tool0", BASE_LINK, gripper.mount),
        Joint("grasp_frame_joint", BASE_LINK, GRASP_FRAME, Pose((0, 0, grasp_height(gripper.fingertip)))),
    ]
    for side in SIDES:
        links += _finger_links(side, gripper)
        joints += _finger_joints(side, gripper)
    return tuple(links), tuple(joints)


def grasp_height(tip: Fingertip) -> float:
    """Of `grasp_frame` above the base: where the pads' centres are at a middling gap."""
    return tip.centre[1] + tip.linkage.advance(tip.linkage.angle(min(_GRASP_GAP, tip.linkage.open_gap)))


def offset(side: str, start: Point, end: Point) -> Vector:
    """From one point of the left finger to another, mirrored onto `side`."""
    return (SIDES[side] * (end[0] - start[0]), 0.0, end[1] - start[1])


def _base(gripper: Gripper) -> Link:
    """Mounted closer to the flange than the coupling is thick, it has none."""
    plate = COUPLING_THICKNESS if math.hypot(*gripper.mount.position) >= COUPLING_THICKNESS else 0.0
    coupling = MeshFile(f"{_MESHES}/robotiq_gripper_coupling.obj", 0.001)
    housing = MeshFile(f"{_MESHES}/robotiq_arg2f_85_base_link.obj")
    return Link(
        BASE_LINK,
        Inertial.of_cylinder(gripper.base_mass, 0.0375, 0.075, Pose((0, 0, 0.0315))),
        (
            Collider("gripper_housing", Cylinder(0.0375, 0.036 + plate), Pose((0, 0, (0.036 - plate) / 2))),
            Collider("gripper_palm", Box((0.040, 0.022, 0.054)), Pose((0, 0, 0.063))),
        ),
        (
            *([Visual(coupling, Pose((0, 0, 0.007 - plate)), _BLACK)] if plate else []),
            Visual(housing, Pose.about((0, 0, 1), pi / 2), _BLACK),
        ),
    )


def _finger_links(side: str, gripper: Gripper) -> list[Link]:
    def bar(
        part: str, span: tuple[Point, Point], width: float, mass: float, mesh: str, colour: Vector
    ) -> Link:
        x, _, z = offset(side, *span)
        pose = Pose.from_rpy((x / 2, 0, z / 2), (0, math.atan2(x, z), 0))
        size = (_BAR_THICKNESS, width, math.hypot(x, z))
        turned = Pose.about((0, 0, 1), -SIDES[side] * pi / 2)
        return Link(
            f"robotiq_85_{side}_{part}_link",
            Inertial.of_box(mass, size, pose),
            (Collider(f"{side}_{part}_bar", Box(size), pose),),
            (Visual(MeshFile(f"{_MESHES}/robotiq_arg2f_85_{mesh}.obj", 0.001), turned, colour),),
        )

    inner_finger = bar(
        "finger_tip",
        (gripper.pivot_c, gripper.pivot_d),
        0.015,
        gripper.inner_finger_mass,
        "inner_finger",
        _BLACK,
    )
    shank = Collider(  # From pivot D up to the stock pad. An encompassed object rests on it.
        f"{side}_finger_tip_shank",
        Box((_BAR_THICKNESS, 0.015, _SHANK_LENGTH)),
        Pose(offset(side, gripper.pivot_c, (gripper.pivot_d[0], gripper.pivot_d[1] + _SHANK_LENGTH / 2))),
    )
    return [
        bar(
            "knuckle",
            (gripper.pivot_a, gripper.pivot_b),
            0.024,
            gripper.outer_knuckle_mass,
            "outer_knuckle",
            _ALUMINIUM,
        ),
        bar(
            "finger",
            (gripper.pivot_b, gripper.pivot_c),
            0.027,
            gripper.outer_finger_mass,
            "outer_finger",
            _BLACK,
        ),
        dataclasses.replace(inner_finger, colliders=(*inner_finger.colliders, shank)),
        bar(
            "inner_knuckle",
            (gripper.pivot_e, gripper.pivot_d),
            0.039,
            gripper.inner_knuckle_mass,
            "inner_knuckle",
            _BLACK,
        ),
        _pad(side, gripper.fingertip),
    ]


def _pad(side: str, tip: Fingertip) -> Link:
    name = f"robotiq_85_{side}_pad"
    if tip.shape:
        pieces = (dataclasses.replace(each, name=f"{side}_pad_{each.name}") for each in tip.shape.colliders)
        return dataclasses.replace(tip.shape, name=name, colliders=tuple(pieces))
    block, behind_face = (
        Box((tip.end - tip.start, tip.width, tip.thickness)),
        Pose((0, 0, -tip.thickness / 2)),
    )
    return Link(
        name,
        Inertial.of_box(tip.mass, block.size, behind_face),
        (Collider(f"{side}_pad_face", block, behind_face),),
        (Visual(block, behind_face, _RUBBER),),
    )


def _finger_joints(side: str, gripper: Gripper) -> list[Joint]:
    sign, tip = SIDES[side], gripper.fingertip

    def link(part: str) -> str:
        return f"robotiq_85_{side}_{part}_link"

    def pivot(
        part: str, parent: str, span: tuple[Point, Point], travel: Point, past: Point, mimic: float
    ) -> Joint:
        name = f"robotiq_85_{side}_{part}_joint"
        lower, upper = sorted(sign * limit + 0.0 for limit in travel)
        ratio = None if name == DRIVEN_JOINT else sign * mimic
        armature = half_rotor if part == "knuckle" else 0
        overtravel = past if sign > 0 else (past[1], past[0])
        hinge = Hinge((0, -1, 0), lower, upper, _MAX_TORQUE, _MAX_VELOCITY, armature, ratio, overtravel)
        return Joint(name, parent, link(part), Pose(offset(side, *span)), hinge)

    origin, a, b, closed = (0.0, 0.0), gripper.pivot_a, gripper.pivot_b, gripper.closed_angle
    half_rotor = gripper.rotor_inertia * gripper.gear_ratio**2 / 2  # One motor turns both knuckles.
    # +z out of the face and +x to the fingertip.
    facing_in = Pose.about((0, 0, 1), 0 if side == "left" else pi) @ Pose.from_rpy(ZERO, (0, -pi / 2, 0))
    face = Pose(offset(side, gripper.pivot_c, tip.centre), facing_in.orientation)
    return [
        # The pads meet just past the closed angle. The knuckle's own stop must not take the load from them.
        pivot("knuckle", BASE_LINK, (origin, a), (0, closed), (0.03, 0.03), 1),
        pivot("finger", link("knuckle"), (a, b), (-gripper.stop_travel, 0), (0, 0), 0),
        # These two have no stop of their own: with the overtravel, they cover all that the loop allows.
        pivot("finger_tip", link("finger"), (b, gripper.pivot_c), (-closed, 1.8), (0.1, 0), -1),
        pivot("inner_knuckle", BASE_LINK, (origin, gripper.pivot_e), (-closed, closed), (0.1, 0.1), 1),
        Joint(f"robotiq_85_{side}_pad_joint", link("finger_tip"), f"robotiq_85_{side}_pad", face),
    ]
