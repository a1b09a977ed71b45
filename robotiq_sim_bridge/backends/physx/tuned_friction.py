"""Keeps PhysX to Newton's rule once frictions are tuned: the table's acts, and else the object's.

PhysX has no priorities. It takes the larger or the smaller of two coefficients, so which one wins depends on
their values, and the PhysX layer chose for the values that it knew.
"""

from __future__ import annotations

from collections.abc import Collection

from pxr import Usd

from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.attribute_values import bound_material, read_value, write_value
from robotiq_sim_bridge.stage.physics_parts import find_parts
from robotiq_sim_bridge.tuning.attributes import ATTRIBUTES, Kind

FRICTION = ATTRIBUTES["material.friction"]


def restore_precedence(stage: Usd.Stage, tuned: Collection[str]) -> None:
    """`tuned` are the paths of the colliders that have a new friction."""

    def friction(path: str) -> float:
        value = read_value(stage.GetPrimAtPath(path), FRICTION, "physx")
        return value if isinstance(value, float) else 0.0

    colliders = [part.path for part in find_parts(stage) if part.kind is Kind.COLLIDER]
    objects = [path for path in colliders if path.startswith(f"{paths.OBJECTS}/")]
    if not objects:
        return
    for path in objects:
        mode = "min" if friction(path) > friction(paths.TABLE) else "max"
        combine = {"physxMaterial:frictionCombineMode": ("uniform token", mode)}
        authoring.apply(bound_material(stage.GetPrimAtPath(path)), ["PhysxMaterialAPI"], combine)
    # The robot's colliders take the larger coefficient.
    lowest = min(map(friction, objects))
    for path in tuned:
        if path.startswith(f"{paths.ROBOT}/") and friction(path) > lowest:
            write_value(stage, path, FRICTION, "physx", lowest)
