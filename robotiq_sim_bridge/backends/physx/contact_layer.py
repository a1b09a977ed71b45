"""How things touch on PhysX: offsets, whose friction acts, and which contacts are springs."""

from __future__ import annotations

import math

from pxr import Usd, UsdPhysics

from robotiq_sim_bridge.scene.scene import TABLE_FRICTION
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.authoring import Attributes

CONTACT_OFFSET = 0.002  # m
LIGHT_MASS = 0.08  # kg. A lighter object's contacts are springs.
LIGHT_STIFFNESS, LIGHT_DAMPING = 2e8, 4e3  # N/m and N·s/m at each point, for each kg of it
# The pads' arc wedges a wide object against the table. On a hard one it slips, and the force jerks.
# On a soft one a heavy, narrow object topples. So the scene's lightest object says how firm it may be.
TABLE_GAINS = {  # From this mass in kg: stiffness in N/m, and damping in N·s/m.
    0.0: (6e4, 50.0),
    0.02: (6e4, 100.0),
    LIGHT_MASS: (6e4, 400.0),
    0.5: (2e5, 300.0),
    2.0: (1.2e6, 750.0),
}


def tune_colliders(body: Usd.Prim) -> None:
    """No rest offset: the guide's skin of 0.5 mm would add 1 mm to every gap."""
    for collider in authoring.colliders_under(body):
        set_offsets(collider, 0.0)


def report_contacts(body: Usd.Prim) -> None:
    authoring.apply(body, ["PhysxContactReportAPI"], {"physxContactReport:threshold": ("float", 0.0)})


def tune_table(stage: Usd.Stage) -> None:
    tune_colliders(stage.GetPrimAtPath(paths.TABLE))
    lightest = min(map(_mass, _objects(stage)), default=math.inf)
    gains = TABLE_GAINS[max(mass for mass in TABLE_GAINS if mass <= lightest)]
    material = stage.GetPrimAtPath(f"{paths.TABLE}_material")
    soften(material, *gains)
    _combine_springs(material, damping="max")  # On its own damping, a light object bounces.


def tune_light(material: Usd.Prim, mass: float) -> None:
    """Against a hard contact, a light object bounces between its neighbours in each substep, and escapes."""
    soften(material, LIGHT_STIFFNESS * mass, LIGHT_DAMPING * mass)
    _combine_springs(material, damping="min")


def defer_friction(material: Usd.Prim) -> None:
    """For the robot: `max` outranks every other mode, so the other side's coefficient acts."""
    physics = UsdPhysics.MaterialAPI(material)
    physics.CreateStaticFrictionAttr(0.0)
    physics.CreateDynamicFrictionAttr(0.0)
    combine_friction(material, "max")


def defer_to_table(material: Usd.Prim, friction: float) -> None:
    """For an object: of its own coefficient and the table's, the mode picks the table's."""
    combine_friction(material, "min" if friction > TABLE_FRICTION else "max")


def combine_friction(material: Usd.Prim, mode: str) -> None:
    combine: Attributes = {"physxMaterial:frictionCombineMode": ("uniform token", mode)}
    authoring.apply(material, ["PhysxMaterialAPI"], combine)


def _objects(stage: Usd.Stage) -> list[Usd.Prim]:
    return list(stage.GetPrimAtPath(paths.OBJECTS).GetChildren())


def _mass(item: Usd.Prim) -> float:
    """A fixed object has none of its own, and is as good as infinitely heavy."""
    return UsdPhysics.MassAPI(item).GetMassAttr().Get() if item.HasAPI(UsdPhysics.MassAPI) else math.inf


def soften(material: Usd.Prim, stiffness: float, damping: float) -> None:
    spring: Attributes = {
        "physxMaterial:compliantContactStiffness": ("float", stiffness),
        "physxMaterial:compliantContactDamping": ("float", damping),
    }
    authoring.apply(material, ["PhysxMaterialAPI"], spring)


def set_offsets(collider: Usd.Prim, rest_offset: float) -> None:
    offsets: Attributes = {
        "physxCollision:contactOffset": ("float", CONTACT_OFFSET),
        "physxCollision:restOffset": ("float", rest_offset),
    }
    authoring.apply(collider, ["PhysxCollisionAPI"], offsets)


def _combine_springs(material: Usd.Prim, damping: str) -> None:
    """The softer of two springs acts. PhysX keeps a stiffness as a negative restitution, hence `max`."""
    modes: Attributes = {
        "physxMaterial:restitutionCombineMode": ("uniform token", "max"),
        "physxMaterial:dampingCombineMode": ("uniform token", damping),
    }
    authoring.apply(material, [], modes)
