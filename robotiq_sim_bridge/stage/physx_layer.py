"""What PhysX needs on top of the plain stage. docs/physx.md sets each value against the guides'."""

from __future__ import annotations

import math

from pxr import Usd, UsdPhysics, UsdShade

from robotiq_sim_bridge.model import gripper, ur5e
from robotiq_sim_bridge.model.cell import Cell
from robotiq_sim_bridge.model.drives import Gains
from robotiq_sim_bridge.model.scene import TABLE_FRICTION, Scene
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.authoring import Attributes
from robotiq_sim_bridge.stage.robot_layer import coupled_joints, define_drive
from robotiq_sim_bridge.stage.scene_layer import object_paths

POSITION_ITERATIONS, VELOCITY_ITERATIONS = 32, 0
CONTACT_OFFSET, REST_OFFSET = 0.002, 0.0
OBJECT_DAMPING = 0.1
LINK_ARMATURE = 1e-4
STOP_DAMPING = 0.02
CONTACT_STIFFNESS, CONTACT_DAMPING = 0.0, 0.0
SOLVER = "TGS"
STABILIZATION = False
CONTACT_LAST = False
CCD = True
MIMIC = (0.0, 0.0)
EXTRA: dict = {}
BODY: dict = {}


def tune_scene(stage: Usd.Stage, scene: Scene, time_step: float) -> None:
    solver: Attributes = {
        "physxScene:timeStepsPerSecond": ("uint", round(1 / time_step)),
        "physxScene:solverType": ("uniform token", SOLVER),
        "physxScene:enableGPUDynamics": ("bool", False),
        "physxScene:broadphaseType": ("uniform token", "MBP"),
        "physxScene:enableStabilization": ("bool", STABILIZATION),
        "physxScene:solveArticulationContactLast": ("bool", CONTACT_LAST),
        "physxScene:disableSleeping": ("uniform bool", True),
        **EXTRA,
    }
    authoring.apply(stage.GetPrimAtPath(paths.PHYSICS_SCENE), ["PhysxSceneAPI"], solver)
    tune_colliders(stage.GetPrimAtPath(paths.TABLE))
    for item, path in zip(scene, object_paths(scene), strict=True):
        prim = stage.GetPrimAtPath(path)
        tune_colliders(prim)
        combine_friction(
            stage.GetPrimAtPath(f"{path}/material"), "min" if item.friction > TABLE_FRICTION else "max"
        )
        if not item.fixed:
            tune_object(prim, item.gravity)


def tune_arm(stage: Usd.Stage, time_step: float) -> None:
    solver: Attributes = {
        "physxArticulation:solverPositionIterationCount": ("int", POSITION_ITERATIONS),
        "physxArticulation:solverVelocityIterationCount": ("int", VELOCITY_ITERATIONS),
        "physxArticulation:enabledSelfCollisions": ("bool", True),
    }
    authoring.apply(stage.GetPrimAtPath(paths.ROBOT), ["PhysxArticulationAPI"], solver)
    defer_friction(stage.GetPrimAtPath(paths.material("link")))
    for name, hinge in ur5e.HINGES.items():
        tune_hinge(stage.GetPrimAtPath(paths.joint(name)), hinge.armature)
    for link in ur5e.LINKS:
        if link.inertial:
            tune_link(stage.GetPrimAtPath(paths.link(link.name)))


def tune_gripper(stage: Usd.Stage, cell: Cell, compliant: bool, time_step: float) -> None:
    """The built-in gripper."""
    defer_friction(stage.GetPrimAtPath(paths.material("pad")))
    for link in cell.robot.links:
        if link.inertial and link not in ur5e.LINKS:
            tune_link(stage.GetPrimAtPath(paths.link(link.name)))
    for pad in gripper.PADS:
        report_contacts(stage.GetPrimAtPath(paths.link(pad)))
    hinges = cell.robot.hinges()
    for name in gripper.JOINT_NAMES + (gripper.STOP_JOINTS if compliant else ()):
        tune_hinge(stage.GetPrimAtPath(paths.joint(name)), max(hinges[name].armature, LINK_ARMATURE))
    for name, ratio in coupled_joints(cell, compliant).items():
        couple(stage.GetPrimAtPath(paths.joint(name)), paths.joint(gripper.DRIVEN_JOINT), ratio)
    if compliant:
        for side, sign in gripper.SIDES.items():
            add_spring(stage.GetPrimAtPath(paths.joint(f"robotiq_85_{side}_finger_tip_joint")), -sign)


def tune_object(body: Usd.Prim, gravity: bool) -> None:
    attributes: Attributes = {
        "physxRigidBody:disableGravity": ("bool", not gravity),
        "physxRigidBody:linearDamping": ("float", OBJECT_DAMPING),
        "physxRigidBody:enableSpeculativeCCD": ("bool", CCD),
        "physxRigidBody:solverVelocityIterationCount": ("int", VELOCITY_ITERATIONS),
        **BODY,
    }
    authoring.apply(body, ["PhysxRigidBodyAPI"], attributes)


def tune_link(body: Usd.Prim) -> None:
    authoring.apply(body, ["PhysxRigidBodyAPI"], {"physxRigidBody:angularDamping": ("float", 0.0), **BODY})
    tune_colliders(body)


def tune_colliders(body: Usd.Prim) -> None:
    offsets: Attributes = {
        "physxCollision:contactOffset": ("float", CONTACT_OFFSET),
        "physxCollision:restOffset": ("float", REST_OFFSET),
    }
    for collider in authoring.colliders_under(body):
        authoring.apply(collider, ["PhysxCollisionAPI"], offsets)


def combine_friction(material: Usd.Prim, mode: str) -> None:
    authoring.apply(
        material, ["PhysxMaterialAPI"], {"physxMaterial:frictionCombineMode": ("uniform token", mode)}
    )


def defer_friction(material: Usd.Prim) -> None:
    physics = UsdPhysics.MaterialAPI(material)
    physics.CreateStaticFrictionAttr(0.0)
    physics.CreateDynamicFrictionAttr(0.0)
    combine_friction(material, "max")
    authoring.apply(
        material,
        [],
        {
            "physxMaterial:compliantContactStiffness": ("float", CONTACT_STIFFNESS),
            "physxMaterial:compliantContactDamping": ("float", CONTACT_DAMPING),
        },
    )


def report_contacts(pad: Usd.Prim) -> None:
    authoring.apply(pad, ["PhysxContactReportAPI"], {"physxContactReport:threshold": ("float", 0.0)})


def tune_hinge(joint: Usd.Prim, armature: float) -> None:
    authoring.apply(
        joint, ["PhysxJointAxisAPI:angular"], {"physxJointAxis:angular:armature": ("float", armature)}
    )


def couple(joint: Usd.Prim, driven: str, ratio: float) -> None:
    mimic = {"newton:mimicCoef0": ("float", 0.0), "newton:mimicCoef1": ("float", ratio)}
    authoring.apply(joint, ["NewtonMimicAPI"], mimic)
    joint.CreateRelationship("newton:mimicJoint", False).SetTargets([driven])


def add_spring(joint: Usd.Prim, direction: float) -> None:
    """Pivot C's spring, which turns the joint this way round and so holds pivot B on its stop."""
    define_drive(
        joint, Gains(gripper.SPRING_STIFFNESS, STOP_DAMPING), math.inf, direction * gripper.SPRING_PRELOAD
    )
