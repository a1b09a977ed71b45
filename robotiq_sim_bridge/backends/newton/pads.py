"""Gives each contact between a pad and an object one damping along its normal, and another across it.

MuJoCo has one damping for both, and the two pull opposite ways. Along the normal, it sets how abruptly the
motor's rotor is stopped, and so the peak on impact. Across it, it sets how far a held object drifts while
the arm swings. Only an explicit contact pair can have both, and USD has no schema for those, so the stage
marks the pads and this adds the pairs.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mujoco
from pxr import Usd

from robotiq_sim_bridge.backends.newton.contact_layer import FRICTION_DAMPING, HARDENING, NORMAL_DAMPING_SCALE
from robotiq_sim_bridge.stage.attribute_values import authored


def add_pad_pairs(spec: mujoco.MjSpec, stage: Usd.Stage, pads: Sequence[str], objects: Sequence[Any]) -> None:
    """`pads` are the paths of their bodies, and `objects` are geoms."""
    hardenings = [authored(stage.GetPrimAtPath(other.name), HARDENING) for other in objects]
    for pad in (geom for body in pads for geom in spec.body(body).geoms):
        prim = stage.GetPrimAtPath(pad.name)
        pad_scale, friction_damping = authored(prim, NORMAL_DAMPING_SCALE), authored(prim, FRICTION_DAMPING)
        for other, hardening in zip(objects, hardenings, strict=True):
            scale = pad_scale * hardening
            # All else is as MuJoCo would have it: the object has the higher priority, and so decides.
            time_constant, damping_ratio = other.solref
            sliding, twisting, _ = other.friction
            spec.add_pair(
                geomname1=pad.name,
                geomname2=other.name,
                condim=other.condim,
                solref=(time_constant / scale, damping_ratio * scale),  # The stiffness stays.
                solreffriction=(0.0, -friction_damping),
                solimp=other.solimp,
                friction=(sliding, sliding, twisting, 0.0, 0.0),
            )
