"""A tree of links and joints. The USD stage and the URDF are both written from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from robotiq_sim_bridge.geometry.pose import IDENTITY, Pose, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Inertial

WORLD = "world"


@dataclass(frozen=True)
class MeshFile:
    path: str
    """An OBJ file, relative to the `airo_models` package."""
    scale: float = 1.0


@dataclass(frozen=True)
class Visual:
    geometry: MeshFile | Box
    pose: Pose = IDENTITY
    colour: Vector | None = None
    """Red, green and blue from 0 to 1, or None for the mesh's own materials."""


@dataclass(frozen=True)
class Link:
    name: str
    inertial: Inertial | None = None
    """None for a bare frame, which is no body in the engine."""
    colliders: tuple[Collider, ...] = ()
    visuals: tuple[Visual, ...] = ()


@dataclass(frozen=True)
class Hinge:
    axis: Vector
    lower: float
    upper: float
    max_torque: float
    max_velocity: float
    armature: float = 0.0
    """Rotor inertia as the joint feels it, in kg·m²."""
    mimic_ratio: float | None = None
    """Its angle as a multiple of the driven knuckle's while the pads are parallel. None if it has a drive."""


@dataclass(frozen=True)
class Joint:
    name: str
    parent: str
    child: str
    origin: Pose = IDENTITY
    hinge: Hinge | None = None
    """None for a fixed joint."""


@dataclass(frozen=True)
class KinematicTree:
    links: tuple[Link, ...]
    joints: tuple[Joint, ...]
    """One for each link, parents first. The first hangs from `world`."""

    def hinges(self) -> dict[str, Hinge]:
        return {joint.name: joint.hinge for joint in self.joints if joint.hinge}

    def link_poses(self, angles: Mapping[str, float]) -> dict[str, Pose]:
        """Forward kinematics, in `world`. A joint that is not named is at zero."""
        poses = {WORLD: IDENTITY}
        for joint in self.joints:
            pose = poses[joint.parent] @ joint.origin
            if joint.hinge:
                pose = pose @ Pose.about(joint.hinge.axis, angles.get(joint.name, 0.0))
            poses[joint.child] = pose
        return poses

    def is_fixed(self, link: str) -> bool:
        """Whether no hinge lies between it and `world`."""
        joint = next(joint for joint in self.joints if joint.child == link)
        return not joint.hinge and (joint.parent == WORLD or self.is_fixed(joint.parent))

    def carrier(self, link: str) -> tuple[str, Pose]:
        """The nearest link at or above `link` that has mass, or else `world`, and `link`'s pose in it."""
        bodies = {WORLD, *(each.name for each in self.links if each.inertial)}
        joints = {joint.child: joint for joint in self.joints}
        offset = IDENTITY
        while link not in bodies:
            link, offset = joints[link].parent, joints[link].origin @ offset
        return link, offset
