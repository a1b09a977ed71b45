"""Gives a mounted asset the tuning that the built-in gripper has on the same engine."""

from __future__ import annotations

from pxr import Usd, UsdPhysics

from robotiq_sim_bridge.model import gripper
from robotiq_sim_bridge.model.cell import Cell
from robotiq_sim_bridge.stage import authoring, newton_layer, paths, physx_contact_layer, physx_layer
from robotiq_sim_bridge.stage.asset.fitting import Fitting
from robotiq_sim_bridge.stage.asset.joints import hinge_of
from robotiq_sim_bridge.stage.asset.reference import GRIPPER, mounted


def tune_asset(stage: Usd.Stage, fitting: Fitting, cell: Cell, backend: str, time_step: float) -> None:
    if backend == "physx":
        _tune_for_physx(stage, fitting, cell, time_step)
    else:
        _tune_for_newton(stage, fitting, cell, time_step)


def _tune_for_newton(stage: Usd.Stage, fitting: Fitting, cell: Cell, time_step: float) -> None:
    tree = fitting.tree
    for body in fitting.parts.poses:
        newton_layer.tune_colliders(_prim(stage, body), time_step)
        newton_layer.raise_inertia(_prim(stage, body))
    for collider in authoring.colliders_under(stage.GetPrimAtPath(GRIPPER)):
        if hull := UsdPhysics.MeshCollisionAPI(collider):  # Newton would need SciPy to find that it is one.
            hull.CreateApproximationAttr(UsdPhysics.Tokens.none)
    for pad in fitting.pads.values():
        newton_layer.tune_pad(_prim(stage, pad.body), time_step)
    for edge in tree.hinges:
        joint = _prim(stage, edge.path)
        newton_layer.tune_hinge(joint, hinge_of(edge, cell).armature, time_step)
        if edge.path in tree.couplings:
            newton_layer.couple(joint, mounted(tree.hinges[0].path), tree.couplings[edge.path], time_step)
        elif edge.pivot == "B":
            authoring.apply(joint, [], {"mjc:damping": ("uniform double", newton_layer.STOP_DAMPING)})
        elif edge.pivot == "C":
            newton_layer.add_spring(joint, -gripper.SIDES[edge.side])
    for edge in tree.loops:
        newton_layer.tune_loop(_prim(stage, edge.path), time_step)


def _tune_for_physx(stage: Usd.Stage, fitting: Fitting, cell: Cell, time_step: float) -> None:
    tree = fitting.tree
    physx_contact_layer.defer_friction(stage.GetPrimAtPath(paths.material("pad")))
    for body in fitting.parts.poses:
        physx_layer.tune_link(_prim(stage, body))
        newton_layer.raise_inertia(_prim(stage, body))  # Here too: on lighter links, 5 kg rattles and slips.
    for pad in fitting.pads.values():
        physx_contact_layer.tune_pad(_prim(stage, pad.body))
    for edge in tree.hinges:
        joint = _prim(stage, edge.path)
        physx_layer.tune_hinge(joint, max(hinge_of(edge, cell).armature, physx_layer.LINK_ARMATURE))
        if edge.path in tree.couplings:
            physx_layer.couple(joint, mounted(tree.hinges[0].path), tree.couplings[edge.path])
        elif edge.pivot == "B":
            physx_layer.damp_stop(joint)
        elif edge.pivot == "C":
            physx_layer.add_spring(joint, -gripper.SIDES[edge.side])
    if tree.loops:
        physx_layer.tune_loops(stage, time_step)


def _prim(stage: Usd.Stage, path: str) -> Usd.Prim:
    return stage.GetPrimAtPath(mounted(path))
