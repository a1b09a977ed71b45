"""What Newton's MuJoCo solver needs on top of the plain stage.

It starts from section 5 of Robotiq's guide. The two settings that the guide reapplies by script after every
play, impratio and the stiff coupling of the fingers, are attributes here.
"""

from __future__ import annotations

import math

from pxr import Gf, Usd, UsdPhysics

from robotiq_sim_bridge.model import gripper, ur5e
from robotiq_sim_bridge.model.cell import Cell
from robotiq_sim_bridge.model.scene import Scene
from robotiq_sim_bridge.stage import authoring, paths
from robotiq_sim_bridge.stage.authoring import Attributes
from robotiq_sim_bridge.stage.robot_layer import coupled_joints
from robotiq_sim_bridge.stage.scene_layer import object_paths

# A constraint gives way in proportion to 1 - impedance. The guide's 0.95 to 0.99 lets the gap err by 1.5 mm.
LINKAGE_IMPEDANCE = (0.999, 0.9999, 0.001, 0.5, 2.0)
CONTACT_IMPEDANCE = (0.998, 0.9999, 0.001, 0.5, 2.0)
LINKAGE_TIME_CONSTANT = 0.004
CONTACT_TIME_CONSTANT = 0.004
CONTACT_DAMPING_RATIO = 1.5
# It also gives way in inverse proportion to inertia, and a real link's is as small as 1e-6 kg·m².
MIN_LINK_INERTIA = 1e-4
STOP_DAMPING = 0.02  # N·m·s/rad

# In a contact, the collider with the higher priority decides the friction and the stiffness.
_ROBOT_PRIORITY, _OBJECT_PRIORITY, _TABLE_PRIORITY = 0, 1, 2


def tune_scene(stage: Usd.Stage, scene: Scene, time_step: float) -> None:
    solver: Attributes = {
        "newton:timeStepsPerSecond": ("uniform int", round(1 / time_step)),
        "mjc:option:timestep": ("uniform double", time_step),
        # The implicit integrators change the arm's acceleration after the contacts are solved, and grips slip.
        "mjc:option:integrator": ("uniform token", "euler"),
        # Friction that is the same in every direction, and ten times as stiff as the normal force: no creep.
        "mjc:option:cone": ("uniform token", "elliptic"),
        "mjc:option:impratio": ("uniform double", 10.0),
        # Without it, a cylinder or a mesh touches a pad at one point, and swings about it.
        "mjc:flag:multiccd": ("uniform bool", True),
    }
    authoring.apply(stage.GetPrimAtPath(paths.PHYSICS_SCENE), ["NewtonSceneAPI", "MjcSceneAPI"], solver)
    tune_colliders(stage.GetPrimAtPath(paths.TABLE), time_step, _TABLE_PRIORITY)
    for item, path in zip(scene, object_paths(scene), strict=True):
        prim = stage.GetPrimAtPath(path)
        tune_colliders(prim, time_step, _OBJECT_PRIORITY)
        if not item.gravity and not item.fixed:
            authoring.apply(prim, [], {"mjc:gravcomp": ("uniform float", 1.0)})


def tune_arm(stage: Usd.Stage, time_step: float) -> None:
    for name, hinge in ur5e.HINGES.items():
        tune_hinge(stage.GetPrimAtPath(paths.joint(name)), hinge.armature, time_step)
    for link in ur5e.LINKS:
        if link.inertial:
            tune_colliders(stage.GetPrimAtPath(paths.link(link.name)), time_step)


def tune_gripper(stage: Usd.Stage, cell: Cell, compliant: bool, time_step: float) -> None:
    """The built-in gripper."""
    for link in cell.robot.links:
        if link.inertial and link not in ur5e.LINKS:
            body = stage.GetPrimAtPath(paths.link(link.name))
            tune_colliders(body, time_step)
            raise_inertia(body)
    hinges = cell.robot.hinges()
    for name in gripper.JOINT_NAMES + (gripper.STOP_JOINTS if compliant else ()):
        tune_hinge(stage.GetPrimAtPath(paths.joint(name)), hinges[name].armature, time_step)
    for name, ratio in coupled_joints(cell, compliant).items():
        couple(stage.GetPrimAtPath(paths.joint(name)), paths.joint(gripper.DRIVEN_JOINT), ratio, time_step)
    if compliant:
        for (side, sign), stop in zip(gripper.SIDES.items(), gripper.STOP_JOINTS, strict=True):
            tune_loop(stage.GetPrimAtPath(paths.loop_joint(side)), time_step)
            add_spring(stage.GetPrimAtPath(paths.joint(f"robotiq_85_{side}_finger_tip_joint")), -sign)
            damping = {"mjc:damping": ("uniform double", STOP_DAMPING)}
            authoring.apply(stage.GetPrimAtPath(paths.joint(stop)), [], damping)


def tune_colliders(body: Usd.Prim, time_step: float, priority: int = _ROBOT_PRIORITY) -> None:
    contact: Attributes = {
        "mjc:solref": _solref(CONTACT_TIME_CONSTANT, CONTACT_DAMPING_RATIO, time_step),
        "mjc:solimp": ("uniform double[]", CONTACT_IMPEDANCE),
        "mjc:priority": ("uniform int", priority),
        # Newton would otherwise look for contacts 10 cm ahead, which costs time and changes nothing.
        "newton:contactGap": ("float", 0.0),
    }
    for collider in authoring.colliders_under(body):
        authoring.apply(collider, ["NewtonCollisionAPI", "MjcCollisionAPI"], contact)


def raise_inertia(body: Usd.Prim) -> None:
    inertia = UsdPhysics.MassAPI(body).GetDiagonalInertiaAttr()
    inertia.Set(Gf.Vec3f(*(max(moment, MIN_LINK_INERTIA) for moment in inertia.Get())))


def tune_hinge(joint: Usd.Prim, armature: float, time_step: float) -> None:
    attributes: Attributes = {
        "mjc:armature": ("uniform double", armature),
        "mjc:solreflimit": _solref(LINKAGE_TIME_CONSTANT, 1.0, time_step),
        "mjc:solimplimit": ("uniform double[]", LINKAGE_IMPEDANCE),
    }
    authoring.apply(joint, ["MjcJointAPI"], attributes)


def couple(joint: Usd.Prim, driven: str, ratio: float, time_step: float) -> None:
    mimic = {"newton:mimicCoef0": ("float", 0.0), "newton:mimicCoef1": ("float", ratio)}
    authoring.apply(joint, ["NewtonMimicAPI", "MjcEqualityJointAPI"], {**mimic, **_equality(time_step)})
    joint.CreateRelationship("newton:mimicJoint", False).SetTargets([driven])


def tune_loop(joint: Usd.Prim, time_step: float) -> None:
    authoring.apply(joint, ["MjcEqualityConnectAPI"], _equality(time_step))


def add_spring(joint: Usd.Prim, direction: float) -> None:
    """Pivot C's spring, which turns the joint this way round and so holds pivot B on its stop."""
    spring: Attributes = {
        "mjc:stiffness": ("uniform double", gripper.SPRING_STIFFNESS),
        "mjc:springref": ("uniform double", direction * math.degrees(gripper.SPRING_PRELOAD)),
    }
    authoring.apply(joint, [], spring)


def _equality(time_step: float) -> Attributes:
    return {
        "mjc:solref": _solref(LINKAGE_TIME_CONSTANT, 1.0, time_step),
        "mjc:solimp": ("uniform double[]", LINKAGE_IMPEDANCE),
    }


def _solref(time_constant: float, damping_ratio: float, time_step: float) -> tuple[str, tuple[float, float]]:
    """A time constant under two steps is unstable."""
    return "uniform double[]", (max(time_constant, 2 * time_step), damping_ratio)
