"""How things touch on PhysX: offsets, whose friction acts, and the rubber on the pads."""

from __future__ import annotations

import math

from pxr import Usd, UsdGeom, UsdPhysics

from robotiq_sim_bridge.scene.scene import TABLE_FRICTION
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.authoring import Attributes

CONTACT_OFFSET = 0.002  # m
# A hard contact stops the motor's rotor in one step, with ten times the least grip force. So each pad is a
# damped spring over a hard core. Depths are from the pad's face, and the gains are for each point of contact.
RUBBER_OFFSET, CORE_OFFSET = 2e-4, -1e-4  # m
RUBBER_STIFFNESS = 1.5e5  # N/m
RUBBER_DAMPING = 350.0  # N·s/m
LIGHT_MASS = 0.08  # kg. That damping tips a lighter object until it chatters, so it meets only the core.
# The pads' arc wedges a wide object against the table. On a hard one it slips, and the force jerks.
# On a soft one a heavy, narrow object topples. So the scene's lightest object says how firm it may be.
TABLE_GAINS = {  # From this mass in kg: stiffness in N/m, and damping in N·s/m.
    0.0: (2e5, 100.0),
    LIGHT_MASS: (2e5, 300.0),
    2.0: (1.2e6, 750.0),
}


def tune_colliders(body: Usd.Prim) -> None:
    """No rest offset: the guide's skin of 0.5 mm would add 1 mm to every gap."""
    for collider in authoring.colliders_under(body):
        _set_offsets(collider, 0.0)


def report_contacts(body: Usd.Prim) -> None:
    authoring.apply(body, ["PhysxContactReportAPI"], {"physxContactReport:threshold": ("float", 0.0)})


def tune_table(stage: Usd.Stage) -> None:
    tune_colliders(stage.GetPrimAtPath(paths.TABLE))
    lightest = min(map(_mass, _objects(stage)), default=math.inf)
    gains = TABLE_GAINS[max(mass for mass in TABLE_GAINS if mass <= lightest)]
    _soften(stage.GetPrimAtPath(f"{paths.TABLE}_material"), *gains)


def tune_pad(body: Usd.Prim) -> None:
    """Covers each of the body's colliders with rubber."""
    rubber = authoring.define_material(body.GetStage(), paths.material("rubber"), 0.0)
    defer_friction(rubber.GetPrim())
    _soften(rubber.GetPrim(), RUBBER_STIFFNESS, RUBBER_DAMPING)
    for core in authoring.colliders_under(body):
        cover = _copy_collider(core, f"{core.GetName()}_rubber")
        authoring.bind_material(cover, rubber)
        _set_offsets(cover, RUBBER_OFFSET)
        _set_offsets(core, CORE_OFFSET)
        UsdPhysics.FilteredPairsAPI.Apply(cover).CreateFilteredPairsRel().AddTarget(paths.ROBOT)
        for item in filter(is_light, _objects(body.GetStage())):
            UsdPhysics.FilteredPairsAPI.Apply(item).CreateFilteredPairsRel().AddTarget(cover.GetPath())


def is_light(item: Usd.Prim) -> bool:
    return _mass(item) < LIGHT_MASS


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


def _soften(material: Usd.Prim, stiffness: float, damping: float) -> None:
    spring: Attributes = {
        "physxMaterial:compliantContactStiffness": ("float", stiffness),
        "physxMaterial:compliantContactDamping": ("float", damping),
    }
    authoring.apply(material, ["PhysxMaterialAPI"], spring)


def _set_offsets(collider: Usd.Prim, rest_offset: float) -> None:
    offsets: Attributes = {
        "physxCollision:contactOffset": ("float", CONTACT_OFFSET),
        "physxCollision:restOffset": ("float", rest_offset),
    }
    authoring.apply(collider, ["PhysxCollisionAPI"], offsets)


def _copy_collider(collider: Usd.Prim, name: str) -> Usd.Prim:
    copy = collider.GetStage().DefinePrim(collider.GetPath().ReplaceName(name), collider.GetTypeName())
    UsdPhysics.CollisionAPI.Apply(copy)
    if collider.HasAPI(UsdPhysics.MeshCollisionAPI):
        UsdPhysics.MeshCollisionAPI.Apply(copy)
    for attribute in collider.GetAuthoredAttributes():
        if attribute.GetNamespace() in ("", "xformOp", "physics"):
            attribute.FlattenTo(copy)
    UsdGeom.Imageable(copy).CreatePurposeAttr(UsdGeom.Tokens.guide)
    return copy
