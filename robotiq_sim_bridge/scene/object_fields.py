"""One object of a scene file: its keys, and the values that each may have."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.files.yaml_fields import Fields, Range
from robotiq_sim_bridge.geometry.hull import convex_hull
from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.geometry.shapes import Hull
from robotiq_sim_bridge.robot.gripper import GRASP_FRAME
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.scene.mesh_file import read_mesh_points
from robotiq_sim_bridge.scene.objects import DEFAULT_FRICTION, DEFAULT_MASS, SIZES, build_object
from robotiq_sim_bridge.scene.scene import SceneObject

KEYS = (
    "name",
    "shape",
    "size",
    "file",
    "scale",
    "mass",
    "friction",
    "position",
    "rpy",
    "frame",
    "fixed",
    "gravity",
)

_IN_METRES = "Is it in millimetres? Give it in metres."
SIZE = Range(1e-4, 2.0, "m", _IN_METRES)
POSITION = Range(-10.0, 10.0, "m", _IN_METRES)
ANGLE = Range(-6.3, 6.3, "rad", "Is it in degrees? Give it in radians.")
MASS = Range(1e-5, 1000.0, "kg", "Is it in grams? Give it in kilograms.")
FRICTION = Range(0.0, 10.0)
SCALE = Range(1e-6, 1000.0)


class ObjectReader:
    """Reads the objects of one scene, and each of their meshes once. `folder` is where those are."""

    def __init__(self, robot: Robot, link_poses: Mapping[str, Pose], folder: Path) -> None:
        self._robot, self._link_poses, self._folder = robot, link_poses, folder
        self._hull_in = lru_cache(maxsize=None)(lambda path: convex_hull(read_mesh_points(path)))

    def read(self, fields: Fields, name: str) -> SceneObject:
        kind = fields.choice("shape", (*SIZES, "mesh"))
        for key in ("size",) if kind == "mesh" else ("file", "scale"):
            if key in fields:
                raise fields.error(
                    key, f"is not for a {kind}. A mesh has `file` and `scale`, the rest `size`."
                )
        x, y, z = fields.vector("position", "xyz", POSITION, [0, 0, 0])
        roll, pitch, yaw = fields.vector("rpy", ("roll", "pitch", "yaw"), ANGLE, [0, 0, 0])
        return build_object(
            self._robot,
            name=name,
            shape=self._hull(fields) if kind == "mesh" else kind,
            size=() if kind == "mesh" else _size(fields, kind),
            mass=fields.number("mass", MASS, DEFAULT_MASS),
            friction=fields.number("friction", FRICTION, DEFAULT_FRICTION),
            position=(x, y, z) if "position" in fields else None,
            rpy=(roll, pitch, yaw),
            frame=fields.choice("frame", (WORLD, GRASP_FRAME), WORLD),
            fixed=fields.flag("fixed", False),
            gravity=fields.flag("gravity", True),
            link_poses=self._link_poses,
        )

    def _hull(self, fields: Fields) -> Hull:
        file, factor = fields.text("file"), fields.number("scale", SCALE, 1.0)
        try:
            hull = self._hull_in(Path(file) if file.startswith("~/") else self._folder / file)
        except BridgeError as error:
            raise fields.error("file", f"can't be used. {error}") from None
        corners = np.array(hull.vertices) * factor
        extents = np.ptp(corners, axis=0)
        if not SIZE.low <= extents.min() <= extents.max() <= SIZE.high:
            raise fields.error(
                "file",
                f"measures {' × '.join(f'{extent:.3g}' for extent in extents)} m, and each side must be from "
                f"{SIZE.low:g} to {SIZE.high:g} m. Set `scale` to its unit in metres: 0.001 for millimetres.",
            )
        return Hull(tuple(map(tuple, corners.tolist())), hull.triangles)


def _size(fields: Fields, kind: str) -> tuple[float, ...]:
    size = fields.vector("size", SIZES[kind], SIZE)
    if kind == "cup" and size[2] >= min(size[0] / 2, size[1]):
        raise fields.error("size", "leaves the cup no hollow. Make the wall less than its radius and height.")
    return size
