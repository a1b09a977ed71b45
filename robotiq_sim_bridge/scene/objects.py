"""Builds the objects of a scene from their measures. It checks nothing: `scene_file` does."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from robotiq_sim_bridge.geometry.hull import hull_inertial
from robotiq_sim_bridge.geometry.overlap import solids_at
from robotiq_sim_bridge.geometry.pose import ZERO, Pose, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Cylinder, Hull, Inertial, Sphere
from robotiq_sim_bridge.robot.gripper import GRASP_FRAME
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.scene.scene import SceneObject

SIZES = {
    "box": ("x", "y", "z"),
    "cylinder": ("diameter", "height"),
    "sphere": ("diameter",),
    "cup": ("diameter", "height", "wall"),
}
"""What `size` lists for each shape."""
DEFAULT_MASS, DEFAULT_FRICTION = 0.1, 0.8

_STAVES = 16  # A multiple of four, so that two face each other squarely along x, and two along y.
_Body = tuple[tuple[Collider, ...], Inertial]


def build_object(
    robot: Robot,
    *,
    name: str = "block",
    shape: str | Hull = "box",
    size: Sequence[float] = (0.04, 0.04, 0.04),
    mass: float = DEFAULT_MASS,
    friction: float = DEFAULT_FRICTION,
    position: Vector | None = None,
    rpy: Vector = ZERO,
    frame: str = WORLD,
    fixed: bool = False,
    gravity: bool = True,
    link_poses: Mapping[str, Pose] | None = None,
) -> SceneObject:
    """The arguments are the keys of a scene file. `link_poses` places `frame` if the arm has moved."""
    links = link_poses or robot.start_poses()
    colliders, inertial = _body(shape, size, mass)
    pose = Pose.from_rpy(position or ZERO, rpy)
    if frame != WORLD:
        pose = links[frame] @ pose
    if position is None:
        x, y, _ = links[GRASP_FRAME].position
        lowest = min(solid.low[2] for solid in solids_at(colliders, Pose(ZERO, pose.orientation), skin=0.0))
        pose = Pose((x, y, -lowest), pose.orientation)
    return SceneObject(name, colliders, inertial, pose, friction, fixed, gravity)


def _body(shape: str | Hull, size: Sequence[float], mass: float) -> _Body:
    match shape, size:
        case Hull() as hull, _:
            return (Collider("hull", hull),), hull_inertial(hull, mass)
        case "box", (x, y, z):
            return (Collider("box", Box((x, y, z))),), Inertial.of_box(mass, (x, y, z))
        case "cylinder", (diameter, height):
            cylinder = Cylinder(diameter / 2, height)
            return (Collider("cylinder", cylinder),), Inertial.of_cylinder(mass, cylinder.radius, height)
        case "sphere", (diameter,):
            moment = mass * diameter**2 / 10
            return (Collider("sphere", Sphere(diameter / 2)),), Inertial(mass, (moment, moment, moment))
        case "cup", (diameter, height, wall):
            return _cup_colliders(diameter / 2, height, wall), _cup_inertial(diameter / 2, height, wall, mass)
    raise ValueError(f"No shape {shape!r} has a size of {len(size)} numbers.")


def _cup_colliders(radius: float, height: float, wall: float) -> tuple[Collider, ...]:
    """The staves end just above the table, so that it stands on its bottom alone, on a few contacts."""
    stave = Box((wall, 2 * radius * math.tan(math.pi / _STAVES), height - wall / 2))
    outwards = Pose((radius - wall / 2, 0.0, wall / 4))
    staves = (
        Collider(f"stave_{index}", stave, Pose.about((0, 0, 1), index * math.tau / _STAVES) @ outwards)
        for index in range(_STAVES)
    )
    bottom = Collider("bottom", Cylinder(radius - wall / 2, wall), Pose((0.0, 0.0, (wall - height) / 2)))
    return (bottom, *staves)


def _cup_inertial(radius: float, height: float, wall: float, mass: float) -> Inertial:
    """A full cylinder less the hollow, whose centre is half a wall higher."""
    full_volume, hollow_volume = radius**2 * height, (radius - wall) ** 2 * (height - wall)
    density = mass / (full_volume - hollow_volume)
    full = Inertial.of_cylinder(density * full_volume, radius, height)
    hollow = Inertial.of_cylinder(density * hollow_volume, radius - wall, height - wall)
    centre = -hollow.mass * (wall / 2) / mass
    across = full.moments[0] - hollow.moments[0] - hollow.mass * (wall / 2) ** 2 - mass * centre**2
    return Inertial(mass, (across, across, full.moments[2] - hollow.moments[2]), Pose((0.0, 0.0, centre)))
