"""Every attribute that a tuning file sets. The reader, the layer, `inspect` and the docs follow it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum

from robotiq_sim_bridge.backends.registry import BACKENDS
from robotiq_sim_bridge.files.yaml_fields import Range

Value = bool | float | str | tuple[float, ...]


class Kind(Enum):
    """What has an attribute."""

    BODY = "body"
    JOINT = "joint"
    DRIVE = "joint with a drive"
    COLLIDER = "collider"
    ARTICULATION = "articulation"
    SOLVER = "solver"


@dataclass(frozen=True)
class Storage:
    """How a backend wants a value in USD."""

    schemas: str
    names: str
    """Like `schemas`, parted by spaces. Each gets the same value."""
    type: str = "float"
    scale: float = 1.0
    """USD's value for one SI unit."""
    within: tuple[float, ...] = ()
    start: int = 0
    """If the value is a part of an array: the engine's default for that array, and where the part begins."""
    on_material: bool = False


@dataclass(frozen=True)
class Attribute:
    name: str
    """`group.key`"""
    kind: Kind
    allowed: Range | tuple[str, ...] | None
    """Numbers, one of some words, or for None, true or false."""
    newton: Storage | None = None
    physx: Storage | None = None
    components: tuple[str, ...] = ()
    through_pads: bool = False
    """Whether the object's value acts in its contact with a pad, so that the pads' has to be passed on."""

    @property
    def group(self) -> str:
        return self.name.partition(".")[0]

    @property
    def key(self) -> str:
        return self.name.partition(".")[2]

    @property
    def unit(self) -> str:
        return self.allowed.unit if isinstance(self.allowed, Range) else ""

    @property
    def backends(self) -> tuple[str, ...]:
        return tuple(backend for backend in BACKENDS if self.storage(backend))

    @property
    def whole(self) -> bool:
        return any(storage and storage.type.endswith("int") for storage in (self.newton, self.physx))

    def storage(self, backend: str) -> Storage | None:
        return self.newton if backend == "newton" else self.physx


def _both(storage: Storage) -> tuple[Storage, Storage]:
    return storage, storage


def _mjc_array(schema: str, name: str, within: tuple[float, ...], start: int = 0) -> Storage:
    return Storage(schema, name, "uniform double[]", within=within, start=start)


_DEGREES, _PER_DEGREE = math.degrees(1), math.radians(1)
_SOLREF, _SOLIMP = (0.02, 1.0), (0.9, 0.95, 0.001, 0.5, 2.0)
_XYZ = ("x", "y", "z")
_MASS, _DRIVE, _AXIS = "PhysicsMassAPI", "PhysicsDriveAPI:angular", "PhysxJointAxisAPI:angular"
_METRES = "Lengths are in metres."
_ANGLE = Range(-6.3, 6.3, "rad", "Angles are in radians.")
_TIME_CONSTANT = Range(1e-5, 1, "s", "Times are in seconds.")
_POSITION_ITERATIONS, _VELOCITY_ITERATIONS = Range(1, 255), Range(0, 255)

# fmt: off
_TABLE = (
    Attribute("mass.mass", Kind.BODY, Range(1e-6, 1000, "kg"), *_both(Storage(_MASS, "physics:mass"))),
    Attribute("mass.inertia", Kind.BODY, Range(1e-12, 1000, "kg·m²"),
              *_both(Storage(_MASS, "physics:diagonalInertia", "float3")), components=_XYZ),
    Attribute("mass.center", Kind.BODY, Range(-2, 2, "m", _METRES),
              *_both(Storage(_MASS, "physics:centerOfMass", "point3f")), components=_XYZ),
    Attribute("body.linear_damping", Kind.BODY, Range(0, 1000, "1/s"),
              physx=Storage("PhysxRigidBodyAPI", "physxRigidBody:linearDamping")),
    Attribute("body.position_iterations", Kind.BODY, _POSITION_ITERATIONS,
              physx=Storage("PhysxRigidBodyAPI", "physxRigidBody:solverPositionIterationCount", "int")),
    Attribute("body.velocity_iterations", Kind.BODY, _VELOCITY_ITERATIONS,
              physx=Storage("PhysxRigidBodyAPI", "physxRigidBody:solverVelocityIterationCount", "int")),
    Attribute("body.speculative_ccd", Kind.BODY, None,
              physx=Storage("PhysxRigidBodyAPI", "physxRigidBody:enableSpeculativeCCD", "bool")),

    Attribute("material.friction", Kind.COLLIDER, Range(0, 10),
              *_both(Storage("PhysicsMaterialAPI", "physics:dynamicFriction physics:staticFriction",
                             on_material=True)), through_pads=True),
    Attribute("collision.enabled", Kind.COLLIDER, None,
              *_both(Storage("", "physics:collisionEnabled", "bool"))),
    Attribute("collision.time_constant", Kind.COLLIDER, _TIME_CONSTANT,
              _mjc_array("MjcCollisionAPI", "mjc:solref", _SOLREF), through_pads=True),
    Attribute("collision.damping_ratio", Kind.COLLIDER, Range(0.01, 100),
              _mjc_array("MjcCollisionAPI", "mjc:solref", _SOLREF, 1), through_pads=True),
    Attribute("collision.impedance", Kind.COLLIDER, Range(0.0001, 0.9999),
              _mjc_array("MjcCollisionAPI", "mjc:solimp", _SOLIMP), components=("touching", "pressed"),
              through_pads=True),
    Attribute("collision.stiffness", Kind.COLLIDER, Range(0, 1e9, "N/m"), through_pads=True,
              physx=Storage("PhysxMaterialAPI", "physxMaterial:compliantContactStiffness", on_material=True)),
    Attribute("collision.damping", Kind.COLLIDER, Range(0, 1e7, "N·s/m"), through_pads=True,
              physx=Storage("PhysxMaterialAPI", "physxMaterial:compliantContactDamping", on_material=True)),
    Attribute("collision.contact_offset", Kind.COLLIDER, Range(1e-6, 0.1, "m", _METRES),
              physx=Storage("PhysxCollisionAPI", "physxCollision:contactOffset")),
    Attribute("collision.rest_offset", Kind.COLLIDER, Range(-0.1, 0.1, "m", _METRES),
              physx=Storage("PhysxCollisionAPI", "physxCollision:restOffset")),

    Attribute("drive.stiffness", Kind.DRIVE, Range(0, 1e9, "N·m/rad"),
              *_both(Storage(_DRIVE, "drive:angular:physics:stiffness", scale=_PER_DEGREE))),
    Attribute("drive.damping", Kind.DRIVE, Range(0, 1e7, "N·m·s/rad"),
              *_both(Storage(_DRIVE, "drive:angular:physics:damping", scale=_PER_DEGREE))),
    Attribute("drive.max_torque", Kind.DRIVE, Range(0.001, 1e5, "N·m"),
              *_both(Storage(_DRIVE, "drive:angular:physics:maxForce"))),
    Attribute("joint.lower_limit", Kind.JOINT, _ANGLE,
              *_both(Storage("", "physics:lowerLimit", scale=_DEGREES))),
    Attribute("joint.upper_limit", Kind.JOINT, _ANGLE,
              *_both(Storage("", "physics:upperLimit", scale=_DEGREES))),
    Attribute("joint.armature", Kind.JOINT, Range(0, 100, "kg·m²"),
              Storage("MjcJointAPI", "mjc:armature", "uniform double"),
              Storage(_AXIS, "physxJointAxis:angular:armature")),
    Attribute("joint.friction", Kind.JOINT, Range(0, 1000, "N·m"),
              Storage("MjcJointAPI", "mjc:frictionloss", "uniform double"),
              Storage(_AXIS, "physxJointAxis:angular:dynamicFrictionEffort "
                             "physxJointAxis:angular:staticFrictionEffort")),
    Attribute("joint.damping", Kind.JOINT, Range(0, 1e4, "N·m·s/rad"),
              Storage("MjcJointAPI", "mjc:damping", "uniform double"),
              Storage(_AXIS, "physxJointAxis:angular:viscousFrictionCoefficient", scale=_PER_DEGREE)),
    Attribute("joint.limit_time_constant", Kind.JOINT, _TIME_CONSTANT,
              _mjc_array("MjcJointAPI", "mjc:solreflimit", _SOLREF)),
    Attribute("joint.max_velocity", Kind.JOINT, Range(0.001, 1e4, "rad/s"),
              physx=Storage(_AXIS, "physxJointAxis:angular:maxJointVelocity", scale=_DEGREES)),

    Attribute("articulation.self_collisions", Kind.ARTICULATION, None,
              Storage("NewtonArticulationRootAPI", "newton:selfCollisionEnabled", "bool"),
              Storage("PhysxArticulationAPI", "physxArticulation:enabledSelfCollisions", "bool")),
    Attribute("articulation.position_iterations", Kind.ARTICULATION, _POSITION_ITERATIONS,
              physx=Storage("PhysxArticulationAPI", "physxArticulation:solverPositionIterationCount", "int")),
    Attribute("articulation.velocity_iterations", Kind.ARTICULATION, _VELOCITY_ITERATIONS,
              physx=Storage("PhysxArticulationAPI", "physxArticulation:solverVelocityIterationCount", "int")),

    Attribute("solver.iterations", Kind.SOLVER, Range(1, 1000),
              Storage("MjcSceneAPI", "mjc:option:iterations", "uniform int")),
    Attribute("solver.impratio", Kind.SOLVER, Range(0.01, 1e4),
              Storage("MjcSceneAPI", "mjc:option:impratio", "uniform double")),
    Attribute("solver.cone", Kind.SOLVER, ("elliptic", "pyramidal"),
              Storage("MjcSceneAPI", "mjc:option:cone", "uniform token")),
    Attribute("solver.integrator", Kind.SOLVER, ("euler", "implicit", "implicitfast"),
              Storage("MjcSceneAPI", "mjc:option:integrator", "uniform token")),
    Attribute("solver.type", Kind.SOLVER, ("TGS", "PGS"),
              physx=Storage("PhysxSceneAPI", "physxScene:solverType", "uniform token")),
    Attribute("solver.stabilization", Kind.SOLVER, None,
              physx=Storage("PhysxSceneAPI", "physxScene:enableStabilization", "bool")),
    Attribute("solver.contacts_last", Kind.SOLVER, None,
              physx=Storage("PhysxSceneAPI", "physxScene:solveArticulationContactLast", "bool")),
)
# fmt: on

ATTRIBUTES = {attribute.name: attribute for attribute in _TABLE}
GROUPS = {each.group: {other.key: other for other in _TABLE if other.group == each.group} for each in _TABLE}

Readback = dict[str, dict[str, Value]]
"""For each prim path, the values that an engine holds, by attribute name. What it can't tell is left out."""
SOLVER = ""
"""Stands for the path of the physics scene in a `Readback`."""
