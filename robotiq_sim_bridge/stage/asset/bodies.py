"""Places a mounted asset's bodies, and gives each a complete mass."""

from __future__ import annotations

import math

from pxr import Gf, Usd, UsdGeom, UsdPhysics

from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.geometry.shapes import Inertial
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.stage import authoring
from robotiq_sim_bridge.stage.asset.fitting import Fitting
from robotiq_sim_bridge.stage.asset.reference import GRIPPER, mounted
from robotiq_sim_bridge.stage.physics_parts import make_editable
from robotiq_sim_bridge.stage.rig import Rig

_SMALL_PART = Inertial.of_box(0.001, (0.01, 0.01, 0.01))


def place_bodies(stage: Usd.Stage, fitting: Fitting, frame: Pose) -> None:
    """Opens the gripper, and puts its frame at `frame` in the world."""
    _place(stage.GetPrimAtPath(GRIPPER), frame)
    for path, pose in sorted(fitting.parts.poses.items()):  # A body may lie inside another's prim.
        body = make_editable(stage, mounted(path))
        UsdPhysics.RigidBodyAPI.Apply(body)
        _place(body, frame @ pose)


def complete_masses(stage: Usd.Stage, robot: Robot, rig: Rig) -> None:
    """Where the asset leaves a figure to the engine, which would weigh a hull of water, it gets ours."""
    ours: dict[str, Inertial] = {}
    for link in robot.tree.links:
        if link.inertial and link.name in rig.links:
            body, pose = rig.links[link.name]
            inertial = Inertial(link.inertial.mass, link.inertial.moments, pose @ link.inertial.centre)
            ours.setdefault(body, inertial)
    for body in rig.bodies:
        if body.startswith(GRIPPER):
            _complete_mass(UsdPhysics.MassAPI.Apply(stage.GetPrimAtPath(body)), ours.get(body, _SMALL_PART))


def _place(prim: Usd.Prim, pose: Pose) -> None:
    xform = UsdGeom.Xformable(prim)
    in_world = Gf.Matrix4d(Gf.Rotation(Gf.Quatd(pose.orientation[3], *pose.orientation[:3])), pose.position)
    xform.MakeMatrixXform().Set(
        in_world * xform.ComputeParentToWorldTransform(Usd.TimeCode.Default()).GetInverse()
    )


def _complete_mass(mass: UsdPhysics.MassAPI, ours: Inertial) -> None:
    if not mass.GetMassAttr().Get() > 0:
        mass.CreateMassAttr(ours.mass)
    if not all(map(math.isfinite, mass.GetCenterOfMassAttr().Get())):
        mass.CreateCenterOfMassAttr(Gf.Vec3f(*ours.centre.position))
    if not min(mass.GetDiagonalInertiaAttr().Get()) > 0:
        mass.CreateDiagonalInertiaAttr(Gf.Vec3f(*ours.moments) * (mass.GetMassAttr().Get() / ours.mass))
        mass.CreatePrincipalAxesAttr(authoring.quaternion(ours.centre.orientation))
    elif not mass.GetPrincipalAxesAttr().Get().GetLength():
        mass.CreatePrincipalAxesAttr(Gf.Quatf(1))
