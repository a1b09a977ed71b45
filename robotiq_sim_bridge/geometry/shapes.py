"""Convex solids, each centred on its own origin, in metres."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from robotiq_sim_bridge.geometry.pose import IDENTITY, Pose, Vector


@dataclass(frozen=True)
class Box:
    size: Vector


@dataclass(frozen=True)
class Sphere:
    radius: float


@dataclass(frozen=True)
class Cylinder:
    """Along z."""

    radius: float
    length: float


@dataclass(frozen=True)
class Capsule:
    """Along z. `length` is between the centres of its two caps."""

    radius: float
    length: float


@dataclass(frozen=True)
class Hull:
    """A triangle mesh that collides as its convex hull."""

    vertices: tuple[Vector, ...]
    triangles: tuple[tuple[int, int, int], ...]

    @cached_property
    def reach(self) -> float:
        """From its origin to its furthest corner."""
        return max(math.hypot(*vertex) for vertex in self.vertices)


Shape = Box | Sphere | Cylinder | Capsule | Hull


@dataclass(frozen=True)
class Collider:
    name: str
    shape: Shape
    pose: Pose = IDENTITY
    """In the frame of its link or object."""


@dataclass(frozen=True)
class Inertial:
    """Mass in kg, and principal moments in kg·m² about the axes of `centre`, the centre of mass."""

    mass: float
    moments: Vector
    centre: Pose = IDENTITY

    @staticmethod
    def of_box(mass: float, size: Vector, centre: Pose = IDENTITY) -> Inertial:
        x, y, z = (mass * side**2 / 12 for side in size)
        return Inertial(mass, (y + z, x + z, x + y), centre)

    @staticmethod
    def of_cylinder(mass: float, radius: float, length: float, centre: Pose = IDENTITY) -> Inertial:
        across = mass * (3 * radius**2 + length**2) / 12
        return Inertial(mass, (across, across, mass * radius**2 / 2), centre)
