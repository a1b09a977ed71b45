"""Attributes that are authored, and that this backend passes over without a word."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from functools import cache
from importlib import metadata

from pxr import Sdf, Usd, UsdPhysics

from robotiq_sim_bridge.inspection.subject import Fault, Subject
from robotiq_sim_bridge.stage.attribute_values import applied_schemas, bound_material

_OTHER_BACKEND = {"newton": ("physx", "PhysX"), "physx": ("mjc:", "Newton")}
_UNREAD = {
    "newton": {"newton:velocityLimit": "MuJoCo has no limit on a joint's speed"},
    "physx": {
        "physxJoint:maxJointVelocity": "standalone PhysX reads physxJointAxis:angular:maxJointVelocity",
        "physxJoint:armature": "standalone PhysX reads physxJointAxis:angular:armature",
    },
}


def ignored_attribute(subject: Subject) -> Iterator[Fault]:
    backend = subject.options.backend
    prefix, other = _OTHER_BACKEND[backend]
    prims = {part.path: subject.prim(part.path) for part in subject.parts}
    prims |= {joint.path: subject.prim(joint.path) for joint in subject.mechanism.joints}
    materials = (bound_material(subject.prim(collider.path)) for collider in subject.mechanism.colliders)
    prims |= {str(material.GetPath()): material for material in materials if material}
    for path, prim in prims.items():
        names = [each.GetName() for each in prim.GetAuthoredAttributes() if each.HasAuthoredValue()]
        namespaces = dict.fromkeys(name.partition(":")[0] for name in names if name.startswith(prefix))
        reasons = [f"only {other} reads {namespace}:*" for namespace in namespaces]
        reasons += [_reason(prim, name, backend) for name in names if not name.startswith(prefix)]
        for reason in dict.fromkeys(filter(None, reasons)):
            yield Fault(subject.label(path), reason)


def _reason(prim: Usd.Prim, name: str, backend: str) -> str:
    if name in _UNREAD[backend]:
        return f"{name} is not read: {_UNREAD[backend][name]}"
    if name == "physics:axis" and prim.IsA(UsdPhysics.FixedJoint):  # Left from a hinge that was welded.
        return ""
    if name.startswith(("physics:", "drive:")):
        known = list(prim.GetPrimDefinition().GetPropertyNames())
    elif name.startswith("physx") and _physx_schemas():
        known = [each for schema in applied_schemas(prim) for each in _physx_attributes(schema)]
    else:
        return ""
    if name in known:
        return ""
    namespace = name.rpartition(":")[0]
    siblings = [each for each in known if each.rpartition(":")[0] == namespace]
    nearest = difflib.get_close_matches(name, siblings, n=1, cutoff=0.85)
    if nearest:
        return f"{name} is in none of its schemas. Did you mean {nearest[0]}?"
    return f"{name if siblings else f'{namespace}:*'} is in none of the schemas that are applied to it"


def _physx_attributes(applied: str) -> list[str]:
    schema, _, instance = applied.partition(":")
    return [name.replace("__INSTANCE_NAME__", instance) for name in _physx_schemas().get(schema, ())]


@cache
def _physx_schemas() -> dict[str, list[str]]:
    """Read from the package's file, as plain USD does not have them registered. Empty without the package."""
    try:
        package = metadata.distribution("physx-usd-schemas").locate_file("physx_usd_schemas")
    except metadata.PackageNotFoundError:
        return {}
    layer = Sdf.Layer.FindOrOpen(f"{package}/PhysxSchema/resources/generatedSchema.usda")
    return {schema.name: list(schema.properties.keys()) for schema in layer.rootPrims}
