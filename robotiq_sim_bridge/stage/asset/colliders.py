"""Gives a mounted asset's shapes the colliders that both engines read alike."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdPhysics, UsdShade

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.model import gripper
from robotiq_sim_bridge.model.geometry import Pose
from robotiq_sim_bridge.model.hull import convex_hull
from robotiq_sim_bridge.model.shapes import Collider, Hull
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.asset.fitting import Fitting
from robotiq_sim_bridge.stage.asset.mechanism import AssetCollider
from robotiq_sim_bridge.stage.asset.reference import mounted
from robotiq_sim_bridge.stage.physics_parts import make_editable
from robotiq_sim_bridge.stage.robot_layer import PAD_FRICTION, filter_pairs


def author_colliders(stage: Usd.Stage, fitting: Fitting, wrist: str) -> None:
    """Of the gripper's own parts, only the two pads touch each other: the links' hulls overlap."""
    pad = authoring.define_material(stage, paths.material("pad"), PAD_FRICTION)
    link = UsdShade.Material(stage.GetPrimAtPath(paths.material("link")))
    left, right = (fitting.pads[side].colliders for side in gripper.SIDES)
    authored = {
        each.path: _author(stage, each, pad if each.path in left + right else link)
        for each in fitting.mechanism.colliders
        if each.body in fitting.parts.poses and len(each.points)
    }
    for face in (left, right):
        filter_pairs(stage, [*(ours for path, ours in authored.items() if path not in face), wrist])


def _author(stage: Usd.Stage, collider: AssetCollider, material: UsdShade.Material) -> str:
    prim = make_editable(stage, mounted(collider.path))
    if prim.IsA(UsdGeom.Mesh):
        # The engines would work this hull out of tens of thousands of vertices again at each spawn.
        body, name = stage.GetPrimAtPath(mounted(collider.body)), f"{Sdf.Path(collider.path).name}_hull"
        while body.GetChild(name):
            name += "_"
        try:
            hull = Collider(name, *_hull(collider.points.tobytes()))
        except BridgeError as error:
            raise BridgeError(f"The gripper's collider {collider.path}: {error}") from None
        prim = authoring.define_collider(body, hull, material)
        UsdGeom.Imageable(prim).CreatePurposeAttr(UsdGeom.Tokens.guide)
    else:
        UsdPhysics.CollisionAPI.Apply(prim).CreateCollisionEnabledAttr(True)
        authoring.bind_material(prim, material)
    return str(prim.GetPath())


@lru_cache(maxsize=32)
def _hull(coordinates: bytes) -> tuple[Hull, Pose]:
    points = np.frombuffer(coordinates).reshape(-1, 3)
    hull = convex_hull(points)
    # It comes centred. The point furthest from the middle is always one of its corners, and places it again.
    outward = points - (points.min(axis=0) + points.max(axis=0)) / 2
    furthest = np.argmax(np.linalg.norm(outward, axis=1))
    corner = max(hull.vertices, key=outward[furthest].dot)
    return hull, Pose(tuple((points[furthest] - corner).tolist()))
