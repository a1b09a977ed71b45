"""Gives each contact between a pad and an object one damping along its normal, and another across it.

MuJoCo has one damping for both, and the two pull opposite ways. Along the normal, it sets how abruptly the
motor's rotor is stopped, and so the peak on impact. Across it, it sets how far a held object drifts while
the arm swings. Only an explicit contact pair can have both, and USD has no schema for those, so the stage
marks the pads and this adds the pairs through Newton's API.
"""

from __future__ import annotations

import itertools

import newton
from pxr import Usd, UsdGeom, UsdPhysics

NORMAL_DAMPING_SCALE = "robotiq_sim:normalDampingScale"
FRICTION_DAMPING = "robotiq_sim:frictionDamping"


def add_pad_pairs(builder: newton.ModelBuilder, stage: Usd.Stage) -> None:
    colliders = {
        shape: prim
        for shape, path in enumerate(builder.shape_label)
        if builder.shape_flags[shape] & newton.ShapeFlags.COLLIDE_SHAPES
        and (prim := stage.GetPrimAtPath(path))
        and prim.HasAttribute("mjc:solref")
    }
    pads = [shape for shape, prim in colliders.items() if prim.HasAttribute(FRICTION_DAMPING)]
    objects = [shape for shape, prim in colliders.items() if not (_on_robot(prim) or prim.IsA(UsdGeom.Plane))]
    for pad, other in itertools.product(pads, objects):
        # All else is as MuJoCo would have it: the collider with the higher priority decides.
        decider = max(other, pad, key=lambda shape: colliders[shape].GetAttribute("mjc:priority").Get())
        time_constant, damping_ratio = colliders[decider].GetAttribute("mjc:solref").Get()
        scale = colliders[pad].GetAttribute(NORMAL_DAMPING_SCALE).Get()
        friction = builder.shape_material_mu[decider]
        newton.solvers.mujoco.add_contact_pair(
            builder,
            pad,
            other,
            solref=(time_constant / scale, damping_ratio * scale),  # The stiffness stays.
            solreffriction=(0.0, -colliders[pad].GetAttribute(FRICTION_DAMPING).Get()),
            solimp=tuple(colliders[decider].GetAttribute("mjc:solimp").Get()),
            friction=(friction, friction, 0.0, 0.0, 0.0),
        )


def _on_robot(prim: Usd.Prim) -> bool:
    return bool(prim) and (prim.HasAPI(UsdPhysics.ArticulationRootAPI) or _on_robot(prim.GetParent()))
