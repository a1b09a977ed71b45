"""A MuJoCo model, and where a stage's prims are in it."""

from __future__ import annotations

from dataclasses import dataclass

import mujoco


@dataclass(frozen=True)
class CompiledModel:
    model: mujoco.MjModel
    bodies: dict[str, int]
    joints: dict[str, int]
    colliders: dict[str, int]
    """MuJoCo's id for each prim path."""


def compile_spec(spec: mujoco.MjSpec) -> CompiledModel:
    """For a spec whose elements are named by their prims' paths."""
    model = spec.compile()
    bodies, joints, colliders = (
        {each.name: each.id for each in elements if each.name.startswith("/")}
        for elements in (spec.bodies, spec.joints, spec.geoms)
    )
    return CompiledModel(model, bodies, joints, colliders)
