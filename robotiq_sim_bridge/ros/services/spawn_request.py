"""Turns a SpawnEntity request into an object, or into the result code that says what is wrong with it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from simulation_interfaces.srv import SpawnEntity

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.files.yaml_file import parse_yaml
from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.ros.services.results import Refusal
from robotiq_sim_bridge.ros.services.versions import resource_of
from robotiq_sim_bridge.scene.file import read_object
from robotiq_sim_bridge.scene.layout import MAX_OBJECTS
from robotiq_sim_bridge.scene.scene import Scene, SceneObject
from robotiq_sim_bridge.settings import TABLE

_CODES = SpawnEntity.Response
_EXAMPLE = "{shape: box, size: [0.04, 0.04, 0.04]}"
SPAWN_CODES = {
    "InvalidName": _CODES.NAME_INVALID,
    "NameTaken": _CODES.NAME_NOT_UNIQUE,
    "InvalidPose": _CODES.INVALID_POSE,
}


def object_to_spawn(
    request: Any, robot: Robot, others: Scene, links: Mapping[str, Pose], pose: Pose | None
) -> SceneObject:
    uri, text = resource_of(request)
    how = f"Give one object of a scene file as resource_string, as in {_EXAMPLE}."
    if uri or text.lstrip().startswith(("<", "#usda")):
        raise Refusal(_CODES.UNSUPPORTED_FORMAT, f"A uri, SDF, URDF, MJCF or USD can't be spawned. {how}")
    if not text.strip():
        raise Refusal(_CODES.NO_RESOURCE, f"There is nothing to spawn. {how}")
    with _failing_as(_CODES.NAMESPACE_INVALID):
        TABLE["namespace"].parse("entity_namespace", request.entity_namespace)
    with _failing_as(_CODES.RESOURCE_PARSE_ERROR):
        name = request.name or _own_name(parse_yaml(text, "resource"))
    name = _free_name(name, {item.name for item in others}, request.allow_renaming)
    try:
        return read_object(text, robot, others, links, name, pose)
    except BridgeError as error:
        if len(others) >= MAX_OBJECTS:
            raise
        raise Refusal(
            SPAWN_CODES.get(type(error).__name__, _CODES.RESOURCE_PARSE_ERROR), str(error)
        ) from None


def _own_name(document: object) -> str:
    if isinstance(document, dict) and "objects" in document:
        document = document["objects"]
    if isinstance(document, list) and document:
        document = document[0]
    if not isinstance(document, dict):
        raise BridgeError(f"resource: this is no object. Write one as in {_EXAMPLE}.")
    name = document.get("name")
    return "" if name is None else str(name)


def _free_name(name: str, taken: set[str], may_rename: bool) -> str:
    if name and name not in taken:
        return name
    if not may_rename:
        code = _CODES.NAME_NOT_UNIQUE if name else _CODES.NAME_INVALID
        cause = f"The name '{name}' is taken" if name else "The entity has no name"
        raise Refusal(code, f"{cause}. Give a new one, or set allow_renaming.")
    numbered = (f"{name or 'object'}_{number}" for number in itertools.count(1))
    return next(candidate for candidate in numbered if candidate not in taken)


@contextmanager
def _failing_as(code: int) -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        raise Refusal(code, str(error)) from None
