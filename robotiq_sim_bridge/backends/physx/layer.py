"""What PhysX needs on top of the plain stage. docs/physx.md sets each value against the guides'."""

from __future__ import annotations

import math

from pxr import Gf, Usd, UsdPhysics

from robotiq_sim_bridge.backends.physx.contact_layer import (
    LIGHT_MASS,
    defer_friction,
    defer_to_table,
    report_contacts,
    tune_colliders,
    tune_light,
    tune_table,
)
from robotiq_sim_bridge.backends.physx.pads import RUBBER_OFFSET, tune_pad
from robotiq_sim_bridge.backends.physx.tuned_friction import FRICTION, restore_precedence
from robotiq_sim_bridge.robot.arm import Arm
from robotiq_sim_bridge.robot.drives import Gains
from robotiq_sim_bridge.robot.gripper import SIDES, Gripper
from robotiq_sim_bridge.scene.scene import Scene, SceneObject
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.authoring import Attributes
from robotiq_sim_bridge.stage.paths import object_paths
from robotiq_sim_bridge.stage.rig import GripperPrims
from robotiq_sim_bridge.stage.robot_layer import define_drive
from robotiq_sim_bridge.stage.tuning_layer import Overrides

# The TGS solver takes a substep for each position iteration. Bodies that touch share the highest count.
SUBSTEP_RATE = 16000.0  # Hz
HARD_SUBSTEP_RATE = 32000.0  # Hz, for a closed loop, or a light object
FEATHER_MASS = 0.04  # kg. A lighter object passes so little force in a substep that it needs still more.
MIN_MASS = 0.01  # kg. A lighter object is given this mass, as there is a limit to the substeps.
_MIN_ITERATIONS, _MAX_ITERATIONS = 16, 255
VELOCITY_ITERATIONS = 0  # With one, a 5 g block that is held still reports a spin of 10 rad/s.

# Contacts exist from 4 mm apart. Friction anchored that early drags the object along the pads' arc.
FRICTION_REACH = 5e-4  # m
MAX_SPIN = 1000.0  # rad/s. PhysX cuts a spin off at 100 unless told.
LINK_ARMATURE = 1e-4  # kg·m² on a joint with no motor, whose link may have as little as 1e-6
MIN_ASSET_INERTIA = 1e-4  # kg·m². On an asset's lighter links, 5 kg rattles and slips.
PAD_SKIN = 2 * RUBBER_OFFSET
STOP_DAMPING = 0.02  # N·m·s/rad. It keeps the fingertips from flicking when the fingers start and stop.


def tune_scene(stage: Usd.Stage, scene: Scene, time_step: float) -> None:
    solver: Attributes = {
        "physxScene:timeStepsPerSecond": ("uint", round(1 / time_step)),
        # With PGS, the pads pass through a light object.
        "physxScene:solverType": ("uniform token", "TGS"),
        # Otherwise a heavy object creeps out of a hard grip.
        "physxScene:solveArticulationContactLast": ("bool", True),
        # One robot is too little work for a GPU.
        "physxScene:enableGPUDynamics": ("bool", False),
        "physxScene:broadphaseType": ("uniform token", "MBP"),
        # A stalled gripper would fall asleep, and report no contacts.
        "physxScene:disableSleeping": ("uniform bool", True),
        "physxScene:frictionOffsetThreshold": ("float", FRICTION_REACH),
        "physxScene:frictionCorrelationDistance": ("float", FRICTION_REACH),
    }
    authoring.apply(stage.GetPrimAtPath(paths.PHYSICS_SCENE), ["PhysxSceneAPI"], solver)
    tune_table(stage)
    for item, path in zip(scene, object_paths(scene), strict=True):
        tune_colliders(stage.GetPrimAtPath(path))
        defer_to_table(stage.GetPrimAtPath(f"{path}/material"), item.friction)
        if not item.fixed:
            tune_object(stage.GetPrimAtPath(path), item, time_step)


def tune_arm(stage: Usd.Stage, arm: Arm, time_step: float) -> None:
    solver: Attributes = {
        "physxArticulation:solverPositionIterationCount": ("int", _iterations(SUBSTEP_RATE, time_step)),
        "physxArticulation:solverVelocityIterationCount": ("int", VELOCITY_ITERATIONS),
        "physxArticulation:enabledSelfCollisions": ("bool", True),
    }
    authoring.apply(stage.GetPrimAtPath(paths.ROBOT), ["PhysxArticulationAPI"], solver)
    defer_friction(stage.GetPrimAtPath(paths.material("link")))
    for name, hinge in arm.hinges.items():
        tune_hinge(stage.GetPrimAtPath(paths.joint(name)), hinge.armature)
    for link in arm.links:
        if link.inertial:
            tune_link(stage.GetPrimAtPath(paths.link(link.name)))


def tune_gripper(stage: Usd.Stage, prims: GripperPrims, time_step: float) -> None:
    defer_friction(stage.GetPrimAtPath(paths.material("pad")))
    for body in map(stage.GetPrimAtPath, prims.bodies):
        tune_link(body)
        if prims.is_asset:
            authoring.raise_inertia(body, MIN_ASSET_INERTIA)
    for pad, face in prims.pads.items():
        tune_pad(stage.GetPrimAtPath(pad), face)
    for each in prims.joints:
        joint = stage.GetPrimAtPath(each.path)
        tune_hinge(joint, max(each.armature, LINK_ARMATURE))
        if each.mimic_ratio:
            couple(joint, prims.joints[0].path, each.mimic_ratio)
        elif each.pivot == "B":
            damp_stop(joint)
        elif each.pivot == "C":
            add_spring(joint, prims.gripper, -SIDES[each.side])
    if prims.loops:
        tune_loops(stage, time_step)


def follow_overrides(stage: Usd.Stage, overrides: Overrides) -> None:
    if tuned := [path for path, name in overrides if name == FRICTION.name]:
        restore_precedence(stage, tuned)


def tune_loops(stage: Usd.Stage, time_step: float) -> None:
    """For a gripper with closed five-bars, on which a heavy object rattles unless there are more substeps."""
    count = stage.GetPrimAtPath(paths.ROBOT).GetAttribute("physxArticulation:solverPositionIterationCount")
    count.Set(_iterations(HARD_SUBSTEP_RATE, time_step))


def tune_object(body: Usd.Prim, item: SceneObject, time_step: float) -> None:
    mass, rate = max(item.inertial.mass, MIN_MASS), SUBSTEP_RATE
    if mass > item.inertial.mass:
        inertial = UsdPhysics.MassAPI(body)
        inertial.CreateMassAttr(mass)
        inertial.CreateDiagonalInertiaAttr(Gf.Vec3f(*item.inertial.moments) * (mass / item.inertial.mass))
    if mass < LIGHT_MASS:
        tune_light(body.GetChild("material"), mass)
        rate = HARD_SUBSTEP_RATE * math.sqrt(max(FEATHER_MASS / mass, 1.0))
    attributes: Attributes = {
        "physxRigidBody:disableGravity": ("bool", not item.gravity),
        "physxRigidBody:linearDamping": ("float", 0.0),
        "physxRigidBody:angularDamping": ("float", 0.0),
        "physxRigidBody:maxAngularVelocity": ("float", math.degrees(MAX_SPIN)),
        "physxRigidBody:enableSpeculativeCCD": ("bool", True),
        "physxRigidBody:solverPositionIterationCount": ("int", _iterations(rate, time_step)),
        "physxRigidBody:solverVelocityIterationCount": ("int", VELOCITY_ITERATIONS),
    }
    authoring.apply(body, ["PhysxRigidBodyAPI"], attributes)
    report_contacts(body)


def tune_link(body: Usd.Prim) -> None:
    """PhysX's default damping would show up in the drives' torques."""
    authoring.apply(body, ["PhysxRigidBodyAPI"], {"physxRigidBody:angularDamping": ("float", 0.0)})
    tune_colliders(body)
    report_contacts(body)


def tune_hinge(joint: Usd.Prim, armature: float) -> None:
    _tune_axis(joint, "armature", armature)


def damp_stop(joint: Usd.Prim) -> None:
    """For pivot B, which stands still in a parallel grip, so that this costs no force there."""
    _tune_axis(joint, "viscousFrictionCoefficient", STOP_DAMPING * authoring.PER_DEGREE)


def couple(joint: Usd.Prim, driven: str, ratio: float) -> None:
    """A hard mimic joint. PhysX reads Newton's schema for it, and has deprecated its own."""
    mimic = {"newton:mimicCoef0": ("float", 0.0), "newton:mimicCoef1": ("float", ratio)}
    authoring.apply(joint, ["NewtonMimicAPI"], mimic)
    joint.CreateRelationship("newton:mimicJoint", False).SetTargets([driven])


def add_spring(joint: Usd.Prim, gripper: Gripper, direction: float) -> None:
    """Pivot C's spring, which turns the joint this way round and so holds pivot B on its stop."""
    define_drive(joint, Gains(gripper.spring_stiffness, 0.0), math.inf, direction * gripper.spring_preload)


def _tune_axis(joint: Usd.Prim, name: str, value: float) -> None:
    authoring.apply(
        joint, ["PhysxJointAxisAPI:angular"], {f"physxJointAxis:angular:{name}": ("float", value)}
    )


def _iterations(substep_rate: float, time_step: float) -> int:
    return min(max(round(substep_rate * time_step), _MIN_ITERATIONS), _MAX_ITERATIONS)
