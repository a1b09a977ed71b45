"""Reads scene files, and sees that their objects can stand together."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from robotiq_sim_bridge.errors import BridgeError, suggest
from robotiq_sim_bridge.files.yaml_fields import Fields
from robotiq_sim_bridge.files.yaml_file import parse_yaml, read_yaml
from robotiq_sim_bridge.geometry.overlap import SKIN, Occupancy, solids_at, table_complaint
from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.scene.object_fields import KEYS, POSITION, ObjectReader
from robotiq_sim_bridge.scene.scene import Scene, SceneObject

MAX_OBJECTS = 200
MAX_NAME_LENGTH = 100

_BUNDLED = Path(__file__).with_name("bundled")


def bundled_scenes() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.yaml"))


def read_scene(name_or_path: str, robot: Robot) -> Scene:
    if name_or_path in bundled_scenes():
        name_or_path = str(_BUNDLED / f"{name_or_path}.yaml")
    elif not {"/", "."} & set(name_or_path) and not os.path.exists(name_or_path):
        hint = suggest(name_or_path.lower(), bundled_scenes())
        raise BridgeError(f"Unknown scene '{name_or_path}'. {hint} Or give the path of a scene file.")
    return _scene(read_yaml(name_or_path), robot, name_or_path, Path(name_or_path).parent)


def parse_scene(text: str, robot: Robot, source: str = "scene") -> Scene:
    """Meshes are looked for from the working directory."""
    return _scene(parse_yaml(text, source), robot, source, Path())


def read_object(
    text: str,
    robot: Robot,
    others: Scene,
    link_poses: Mapping[str, Pose] | None = None,
    name: str = "",
    pose: Pose | None = None,
) -> SceneObject:
    """One object to add to `others`, at their present poses. `name` and `pose` override the text's."""
    source = "resource"
    document = parse_yaml(text, source)
    if isinstance(document, dict) and "objects" in document:
        document = _entries(document, source)
    entries = document if isinstance(document, list) else [document]
    if len(entries) != 1:
        raise BridgeError(f"{source}: this holds {len(entries)} objects. Spawn one at a time.")
    if len(others) >= MAX_OBJECTS:
        raise BridgeError(f"The scene already has the limit of {MAX_OBJECTS} objects. Delete one first.")
    return _Layout(robot, link_poses or robot.start_poses(), source, Path(), others).place(
        entries[0], name, pose
    )


def _scene(document: object, robot: Robot, source: str, folder: Path) -> Scene:
    layout = _Layout(robot, robot.start_poses(), source, folder)
    return tuple(layout.place(entry) for entry in _entries(document, source))


def _entries(document: object, source: str) -> list[object]:
    if not isinstance(document, dict):
        raise BridgeError(f"{source}: a scene begins with `objects:`. For none, write `objects: []`.")
    fields = Fields(document, source)
    fields.allow_only(["objects"])
    entries = fields.items("objects")
    if len(entries) > MAX_OBJECTS:
        raise fields.error(
            "objects", f"has {len(entries)} items, over the limit of {MAX_OBJECTS}. Remove some."
        )
    return entries


class _Layout:
    """The names and the space that are taken so far."""

    def __init__(
        self, robot: Robot, link_poses: Mapping[str, Pose], source: str, folder: Path, others: Scene = ()
    ) -> None:
        self._source = source
        self._reader = ObjectReader(robot, link_poses, folder)
        self._frames = {WORLD, *(link.name for link in robot.tree.links)}
        self._names = {other.name for other in others}
        self._count = 0
        self._space = Occupancy()
        for link in robot.tree.links:
            if link.colliders:
                self._space.add(f"the robot's {link.name}", solids_at(link.colliders, link_poses[link.name]))
        for other in others:
            self._space.add(f"the object '{other.name}'", solids_at(other.colliders, other.pose))

    def place(self, entry: object, name: str = "", pose: Pose | None = None) -> SceneObject:
        self._count += 1
        fields = Fields(entry, f"{self._source}, object {self._count}")
        if name or "name" in fields:
            name = self._free_name(fields, name or fields.text("name"))
            fields = Fields(entry, f"{self._source}, object '{name}'")
        fields.allow_only(KEYS)
        placed = self._reader.read(fields, name or fields.text("name"))
        if pose is not None:
            placed = replace(placed, pose=_checked(pose, fields))
        self._take_space(placed, fields)
        self._names.add(name)
        return placed

    def _free_name(self, fields: Fields, name: str) -> str:
        if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable() or name.startswith("/"):
            raise fields.error(
                "name",
                f"is {name[:MAX_NAME_LENGTH]!r}, which can't name a TF frame. "
                f"Give 1 to {MAX_NAME_LENGTH} visible characters or spaces, with no '/' first.",
            )
        if name in self._frames or name in self._names:
            owner = "a frame of the robot" if name in self._frames else "another object"
            raise fields.error("name", f"is '{name}', as {owner} is called. Choose another.")
        return name

    def _take_space(self, placed: SceneObject, fields: Fields) -> None:
        solids = solids_at(placed.colliders, placed.pose)
        if complaint := table_complaint(solids, placed.pose, allowed=2 * SKIN):
            raise fields.error("position", complaint)
        if occupant := self._space.occupant(solids):
            cause = "puts it" if "position" in fields else "is left out, and it would start"
            raise fields.error("position", f"{cause} inside {occupant}. Move it, or change its 'size'.")
        self._space.add(f"the object '{placed.name}'", solids)


def _checked(pose: Pose, fields: Fields) -> Pose:
    for coordinate in pose.position:
        if complaint := POSITION.complaint(coordinate):
            raise fields.error("position", complaint)
    length = math.hypot(*pose.orientation)
    if not 1e-6 < length < math.inf:
        raise fields.error("orientation", "is no rotation. Give a unit quaternion.")
    x, y, z, w = (part / length for part in pose.orientation)
    return Pose(pose.position, (x, y, z, w))
