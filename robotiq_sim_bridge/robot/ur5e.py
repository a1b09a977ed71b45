"""The UR5e. Offsets, masses, inertias and frames are from Universal Robots' `ur_description`."""

from __future__ import annotations

from math import pi

from robotiq_sim_bridge.geometry.pose import ZERO, Pose, Vector
from robotiq_sim_bridge.geometry.shapes import Capsule, Collider, Cylinder, Inertial
from robotiq_sim_bridge.robot.arm import Arm
from robotiq_sim_bridge.robot.tree import WORLD, Hinge, Joint, Link, MeshFile, Visual

D1, A2, A3, D4, D5, D6 = 0.1625, -0.425, -0.3922, 0.1333, 0.0997, 0.0996
MAX_VELOCITY = pi

# Universal Robots publishes no rotor inertias. These are estimates, from the joints' torques.
_GEAR_RATIO = 101
_LARGE = Hinge((0, 0, 1), -2 * pi, 2 * pi, 150.0, MAX_VELOCITY, armature=1.5e-4 * _GEAR_RATIO**2)
_ELBOW = Hinge((0, 0, 1), -pi, pi, 150.0, MAX_VELOCITY, armature=_LARGE.armature)
_WRIST = Hinge((0, 0, 1), -2 * pi, 2 * pi, 28.0, MAX_VELOCITY, armature=2e-5 * _GEAR_RATIO**2)

_ALONG_X: Vector = (0, pi / 2, 0)
_ALONG_Y: Vector = (pi / 2, 0, 0)
_at = Pose.from_rpy


def _mesh(name: str, height: float, rpy: Vector) -> tuple[Visual, ...]:
    return (Visual(MeshFile(f"arms/ur5e/visual/{name}.obj"), _at((0, 0, height), rpy)),)


# The colliders are fitted to the visual meshes.
_LINKS = (
    Link("base_link"),
    Link("base"),
    Link(
        "base_link_inertia",
        Inertial.of_cylinder(4.0, 0.06, 0.05),
        (Collider("base_foot", Cylinder(0.0755, 0.097), Pose((0, 0, 0.0505))),),
        _mesh("base", 0, (0, 0, pi)),
    ),
    Link(
        "shoulder_link",
        Inertial(3.761, (0.0102675, 0.0102675, 0.00666), Pose((0, -0.00193, -0.02561))),
        (Collider("shoulder_housing", Capsule(0.06, 0.02)),),
        _mesh("shoulder", 0, (0, 0, pi)),
    ),
    Link(
        "upper_arm_link",
        Inertial(8.058, (0.1338858, 0.1338858, 0.0151074), _at((-0.2125, 0, 0.11336), _ALONG_X)),
        (Collider("upper_arm_tube", Capsule(0.056, -A2), _at((A2 / 2, 0, 0.138), _ALONG_X)),),
        _mesh("upperarm", 0.138, (pi / 2, 0, -pi / 2)),
    ),
    Link(
        "forearm_link",
        Inertial(2.846, (0.0312094, 0.0312094, 0.004095), _at((-0.2422, 0, 0.0265), _ALONG_X)),
        (Collider("forearm_tube", Capsule(0.042, -A3), _at((A3 / 2, 0, 0.007), _ALONG_X)),),
        _mesh("forearm", 0.007, (pi / 2, 0, -pi / 2)),
    ),
    Link(
        "wrist_1_link",
        Inertial(1.37, (0.0025599, 0.0025599, 0.0021942), Pose((0, -0.01634, -0.0018))),
        (Collider("wrist_1_housing", Capsule(0.039, 0.034), _at(ZERO, _ALONG_Y)),),
        _mesh("wrist1", -0.127, (pi / 2, 0, 0)),
    ),
    Link(
        "wrist_2_link",
        Inertial(1.3, (0.0025599, 0.0025599, 0.0021942), Pose((0, 0.01634, -0.0018))),
        (Collider("wrist_2_housing", Capsule(0.039, 0.034), _at(ZERO, _ALONG_Y)),),
        _mesh("wrist2", -D5, ZERO),
    ),
    Link(
        "wrist_3_link",
        Inertial(0.365, (9.89041e-5, 9.89041e-5, 1.321172e-4), Pose((0, 0, -0.001159))),
        (Collider("wrist_3_housing", Cylinder(0.0375, 0.042), Pose((0, 0, -0.022))),),
        _mesh("wrist3", -0.0989, (pi / 2, 0, 0)),
    ),
    Link("flange"),
    Link("tool0"),
)

_JOINTS = (
    Joint("base_joint", WORLD, "base_link"),
    Joint("base_link-base_fixed_joint", "base_link", "base", _at(ZERO, (0, 0, pi))),
    Joint("base_link-base_link_inertia", "base_link", "base_link_inertia", _at(ZERO, (0, 0, pi))),
    Joint("shoulder_pan_joint", "base_link_inertia", "shoulder_link", Pose((0, 0, D1)), _LARGE),
    Joint("shoulder_lift_joint", "shoulder_link", "upper_arm_link", _at(ZERO, (pi / 2, 0, 0)), _LARGE),
    Joint("elbow_joint", "upper_arm_link", "forearm_link", Pose((A2, 0, 0)), _ELBOW),
    Joint("wrist_1_joint", "forearm_link", "wrist_1_link", Pose((A3, 0, D4)), _WRIST),
    Joint("wrist_2_joint", "wrist_1_link", "wrist_2_link", _at((0, -D5, 0), (pi / 2, 0, 0)), _WRIST),
    Joint("wrist_3_joint", "wrist_2_link", "wrist_3_link", _at((0, D6, 0), (-pi / 2, 0, 0)), _WRIST),
    Joint("wrist_3-flange", "wrist_3_link", "flange", _at(ZERO, (0, -pi / 2, -pi / 2))),
    Joint("flange-tool0", "flange", "tool0", _at(ZERO, (pi / 2, 0, pi / 2))),
)

UR5E = Arm("ur5e", (D1, A2, A3, D4, D5, D6), _LINKS, _JOINTS)
