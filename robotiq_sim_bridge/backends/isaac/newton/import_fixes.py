"""Makes Isaac Sim's Newton take a stage as the standalone one does. The stage's files are not changed."""

from __future__ import annotations

from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdPhysics

from robotiq_sim_bridge.backends.newton.compiled_model import CompiledModel
from robotiq_sim_bridge.backends.newton.light_parts import harden_light_parts
from robotiq_sim_bridge.stage.attribute_values import authored


def before_import(stage: Usd.Stage) -> None:
    with Usd.EditContext(stage, stage.GetSessionLayer()):
        for prim in stage.Traverse():
            # MuJoCo takes any mesh as its hull. Newton's collision pipeline would collide its triangles.
            if authored(prim, "physics:approximation") == UsdPhysics.Tokens.none:
                prim.GetAttribute("physics:approximation").Set(UsdPhysics.Tokens.convexHull)
            # Newton 1.2, in Isaac Sim 6.0, skips a coupling that lacks MuJoCo's names: a finger goes limp.
            if (leader := prim.GetRelationship("newton:mimicJoint")) and leader.GetTargets():
                prim.CreateRelationship("mjc:target", False).SetTargets(leader.GetTargets())
                ratio = prim.GetAttribute("newton:mimicCoef1").Get()
                prim.CreateAttribute("mjc:coef1", Sdf.ValueTypeNames.Double, False).Set(ratio)


def after_import(stage: Usd.Stage, compiled: CompiledModel, on_device: Any, objects: list[int]) -> None:
    """`on_device` is MuJoCo Warp's model, and `objects` are its bodies."""
    # Newton 1.2 takes a limit's stiffness as per degree.
    limits = on_device.jnt_solref.numpy()
    for path, joint in compiled.joints.items():
        if (prim := stage.GetPrimAtPath(path)) and (limit := authored(prim, "mjc:solreflimit")):
            limits[0, joint] = limit
    on_device.jnt_solref.assign(limits)

    compiled.model.body_invweight0[:] = on_device.body_invweight0.numpy()[0]
    harden_light_parts(compiled.model, objects)
    on_device.body_invweight0.assign(compiled.model.body_invweight0[None].astype(np.float32))
