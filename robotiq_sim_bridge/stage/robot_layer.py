"""The robot in plain UsdPhysics, with its real masses and nothing that belongs to one engine."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdPhysics, UsdShade

from robotiq_sim_bridge.model import gripper, ur5e
from robotiq_sim_bridge.model.cell import ALL_JOINTS, Cell
from robotiq_sim_bridge.model.drives import Gains, arm_gains, gripper_gains
from robotiq_sim_bridge.model.geometry import IDENTITY, Pose
from robotiq_sim_bridge.model.gripper_links import offset
from robotiq_sim_bridge.model.rig import Rig
from robotiq_sim_bridge.model.robot import Hinge, Joint, Link
from robotiq_sim_bridge.stage import authoring, paths

PAD_FRICTION, LINK_FRICTION = 0.85, 0.5
"""Robotiq's figure for the pads, and a guess for the rest. Against an object, the object's acts."""

# USD's hinges turn about a positive axis, and the gripper's turn about -y.
_Z_ONTO_MINUS_Y = Pose.about((1, 0, 0), math.pi / 2)
# The pads meet just past 0.8 rad. The knuckle's own stop must not take the load from them.
_OVERTRAVEL = 0.03


def author_arm(stage: Usd.Stage, cell: Cell, time_step: float) -> None:
    UsdGeom.Xform.Define(stage, paths.ROBOT)
    UsdGeom.Scope.Define(stage, f"{paths.ROBOT}/joints")
    UsdGeom.Scope.Define(stage, f"{paths.ROBOT}/materials")
    authoring.define_material(stage, paths.material("link"), LINK_FRICTION)
    _define_links(stage, cell, ur5e.LINKS)
    base = next(link.name for link in ur5e.LINKS if link.inertial)
    root = UsdPhysics.FixedJoint.Define(stage, paths.ROOT_JOINT)
    connect(root, None, cell.start_poses()[base], paths.link(base), IDENTITY)
    UsdPhysics.ArticulationRootAPI.Apply(stage.GetPrimAtPath(paths.ROBOT))
    joints = [joint for joint in ur5e.JOINTS if joint.hinge]
    for joint, angle in zip(joints, cell.home, strict=True):
        hinge = ur5e.HINGES[joint.name]
        prim = _define_joint(stage, cell, joint, hinge, angle)
        define_drive(prim, arm_gains(hinge, time_step), hinge.max_torque, angle)


def author_gripper(stage: Usd.Stage, cell: Cell, compliant: bool, time_step: float) -> Rig:
    """The built-in gripper. Its followers are left for the engine's layer to couple: USD has no way to."""
    authoring.define_material(stage, paths.material("pad"), PAD_FRICTION)
    links = [link for link in cell.robot.links if link not in ur5e.LINKS and link.inertial]
    _define_links(stage, cell, links)
    for joint in cell.robot.joints:
        if any(link.name == joint.child for link in links):
            welded = joint.name in gripper.STOP_JOINTS and not compliant
            _define_joint(stage, cell, joint, None if welded else joint.hinge, 0.0)
    driven = stage.GetPrimAtPath(paths.joint(gripper.DRIVEN_JOINT))
    define_drive(driven, gripper_gains(time_step), gripper.MAX_FORCE * cell.fingertip.linkage.lever(0.7), 0.0)
    for side in gripper.SIDES:
        if compliant:
            _close_loop(stage, side)
        finger = [link.name for link in links if f"_{side}_" in link.name]
        filter_pairs(stage, map(paths.link, (gripper.BASE_LINK, *finger)))
    return _rig(cell, compliant)


def coupled_joints(cell: Cell, compliant: bool) -> dict[str, float]:
    """The joints that the engine has to tie to the driven one, and the ratio of each."""
    hinges = cell.robot.hinges()
    names = gripper.JOINT_NAMES[1:2] if compliant else gripper.JOINT_NAMES[1:]
    return {name: ratio for name in names if (ratio := hinges[name].follows)}


def connect(joint: UsdPhysics.Joint, parent: str | None, in_parent: Pose, child: str, in_child: Pose) -> None:
    if parent:
        joint.CreateBody0Rel().SetTargets([parent])
    joint.CreateBody1Rel().SetTargets([child])
    joint.CreateLocalPos0Attr(Gf.Vec3f(*in_parent.position))
    joint.CreateLocalRot0Attr(authoring.quaternion(in_parent.orientation))
    joint.CreateLocalPos1Attr(Gf.Vec3f(*in_child.position))
    joint.CreateLocalRot1Attr(authoring.quaternion(in_child.orientation))


def define_drive(joint: Usd.Prim, gains: Gains, max_torque: float, target: float) -> None:
    drive = UsdPhysics.DriveAPI.Apply(joint, "angular")
    drive.CreateTypeAttr(UsdPhysics.Tokens.force)
    drive.CreateStiffnessAttr(gains.stiffness * authoring.PER_DEGREE)
    drive.CreateDampingAttr(gains.damping * authoring.PER_DEGREE)
    drive.CreateMaxForceAttr(max_torque)
    drive.CreateTargetPositionAttr(math.degrees(target))
    drive.CreateTargetVelocityAttr(0.0)


def filter_pairs(stage: Usd.Stage, bodies: Iterable[str]) -> None:
    """Keeps these bodies from colliding with each other. Newton reads this only on colliders."""
    groups = [authoring.colliders_under(stage.GetPrimAtPath(body)) for body in bodies]
    for first, second in itertools.combinations(groups, 2):
        for collider, other in itertools.product(first, second):
            UsdPhysics.FilteredPairsAPI.Apply(collider).CreateFilteredPairsRel().AddTarget(other.GetPath())


def _define_links(stage: Usd.Stage, cell: Cell, links: Iterable[Link]) -> None:
    poses = cell.start_poses()
    for link in links:
        if not link.inertial:
            continue
        body = authoring.define_body(stage, paths.link(link.name), poses[link.name], link.inertial)
        material = stage.GetPrimAtPath(paths.material("pad" if link.name in gripper.PADS else "link"))
        for collider in link.colliders:
            prim = authoring.define_collider(body, collider, UsdShade.Material(material))
            UsdGeom.Imageable(prim).CreatePurposeAttr(UsdGeom.Tokens.guide)


def _define_joint(stage: Usd.Stage, cell: Cell, joint: Joint, hinge: Hinge | None, angle: float) -> Usd.Prim:
    parent, in_parent = cell.robot.carrier(joint.parent)
    axes = _Z_ONTO_MINUS_Y if hinge and hinge.axis == (0, -1, 0) else IDENTITY
    defined = (UsdPhysics.RevoluteJoint if hinge else UsdPhysics.FixedJoint).Define(
        stage, paths.joint(joint.name)
    )
    connect(defined, paths.link(parent), in_parent @ joint.origin @ axes, paths.link(joint.child), axes)
    if hinge:
        lower, upper = hinge.lower, hinge.upper
        if joint.name in gripper.JOINT_NAMES[:2]:
            lower, upper = lower - _OVERTRAVEL, upper + _OVERTRAVEL
        defined.CreateAxisAttr(UsdPhysics.Tokens.z)
        defined.CreateLowerLimitAttr(math.degrees(lower))
        defined.CreateUpperLimitAttr(math.degrees(upper))
        state = {
            "state:angular:physics:position": ("float", math.degrees(angle)),
            "state:angular:physics:velocity": ("float", 0.0),
        }
        authoring.apply(defined.GetPrim(), ["PhysicsJointStateAPI:angular"], state)
    return defined.GetPrim()


def _close_loop(stage: Usd.Stage, side: str) -> None:
    # A ball joint, as the hinges already keep the linkage in its plane.
    loop = UsdPhysics.SphericalJoint.Define(stage, paths.loop_joint(side))
    connect(
        loop,
        paths.link(f"robotiq_85_{side}_inner_knuckle_link"),
        Pose(offset(side, gripper.PIVOT_E, gripper.PIVOT_D)),
        paths.link(f"robotiq_85_{side}_finger_tip_link"),
        Pose(offset(side, gripper.PIVOT_C, gripper.PIVOT_D)),
    )
    loop.CreateExcludeFromArticulationAttr(True)


def _rig(cell: Cell, compliant: bool) -> Rig:
    joints = [name for name in ALL_JOINTS if compliant or name not in gripper.STOP_JOINTS]
    links = {link.name: (paths.link(link.name), IDENTITY) for link in cell.robot.links if link.inertial}
    return Rig(
        articulation=paths.ROBOT,
        joints=tuple(map(paths.joint, joints)),
        start=cell.home + (0.0,) * (len(joints) - len(cell.home)),
        to_ros=np.eye(len(ALL_JOINTS), len(joints)),
        bodies=tuple(body for body, _ in links.values()),
        links=links,
        pads=(paths.link(gripper.PADS[0]), paths.link(gripper.PADS[1])),
        mounted=paths.link(gripper.BASE_LINK),
        linkage=cell.fingertip.linkage,
    )
