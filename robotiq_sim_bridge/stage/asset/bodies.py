"""Places a mounted asset's bodies, and gives them the masses and colliders that both engines read alike."""

from __future__ import annotations

import math

from pxr import Gf, Usd, UsdGeom, UsdPhysics, UsdShade

from robotiq_sim_bridge.model import gripper
from robotiq_sim_bridge.model.cell import Cell
from robotiq_sim_bridge.model.geometry import Pose
from robotiq_sim_bridge.model.rig import Rig
from robotiq_sim_bridge.model.shapes import Inertial
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.asset.fitting import Fitting
from robotiq_sim_bridge.stage.asset.reference import GRIPPER, mounted
from robotiq_sim_bridge.stage.physics_parts import make_editable
from robotiq_sim_bridge.stage.robot_layer import PAD_FRICTION, filter_pairs

_SMALL_PART = Inertial.of_box(0.001, (0.01, 0.01, 0.01))


def place_bodies(stage: Usd.Stage, fitting: Fitting, frame: Pose) -> None:
    """Opens the gripper, and puts its frame at `frame` in the world."""
    _place(stage.GetPrimAtPath(GRIPPER), frame)
    for path, pose in sorted(fitting.parts.poses.items()):  # A body may lie inside another's prim.
        body = make_editable(stage, mounted(path))
        UsdPhysics.RigidBodyAPI.Apply(body)
        _place(body, frame @ pose)


def complete_masses(stage: Usd.Stage, cell: Cell, rig: Rig) -> None:
    """Where the asset leaves a figure to the engine, which would weigh a hull of water, it gets ours."""
    ours: dict[str, Inertial] = {}
    for link in cell.robot.links:
        if link.inertial:
            body, pose = rig.links[link.name]
            inertial = Inertial(link.inertial.mass, link.inertial.moments, pose @ link.inertial.centre)
            ours.setdefault(body, inertial)
    for body in rig.bodies:
        if body.startswith(GRIPPER):
            _complete_mass(UsdPhysics.MassAPI.Apply(stage.GetPrimAtPath(body)), ours.get(body, _SMALL_PART))


def author_colliders(stage: Usd.Stage, fitting: Fitting, wrist: str) -> None:
    """Every mesh collides as its hull. Of the gripper's own parts, only the two pads touch each other."""
    pad = authoring.define_material(stage, paths.material("pad"), PAD_FRICTION)
    link = UsdShade.Material(stage.GetPrimAtPath(paths.material("link")))
    left, right = (fitting.pads[side].colliders for side in gripper.SIDES)
    colliders = [
        each.path
        for each in fitting.mechanism.colliders
        if each.body in fitting.parts.poses and len(each.points)
    ]
    for path in colliders:
        prim = make_editable(stage, mounted(path))
        UsdPhysics.CollisionAPI.Apply(prim).CreateCollisionEnabledAttr(True)
        if prim.IsA(UsdGeom.Mesh):
            UsdPhysics.MeshCollisionAPI.Apply(prim).CreateApproximationAttr(UsdPhysics.Tokens.convexHull)
        authoring.bind_material(prim, pad if path in left + right else link)
    for face in (left, right):
        filter_pairs(stage, [*(mounted(path) for path in colliders if path not in face), wrist])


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
