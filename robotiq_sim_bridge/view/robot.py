"""Draws the links of /robot_description where TF has them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree.ElementTree import Element, fromstring

import numpy as np
import trimesh
from tf2_msgs.msg import TFMessage
from viser import FrameHandle, SceneApi

from robotiq_sim_bridge.environments.meshes import mesh_root
from robotiq_sim_bridge.geometry.pose import IDENTITY, Pose, Vector
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.view.conventions import place, pose_of, shade

_GREY = (0.6, 0.6, 0.6)


class RobotDrawing:
    def __init__(self, scene: SceneApi) -> None:
        self._scene = scene
        self._links: dict[str, FrameHandle] = {}
        self._transforms: dict[str, tuple[str, Pose]] = {}

    def describe(self, urdf: str) -> None:
        for frame in self._links.values():
            frame.remove()
        self._links = {}
        for index, link in enumerate(fromstring(urdf).iterfind("link[visual]")):
            path = f"/robot/{index}"
            self._links[link.attrib["name"]] = self._scene.add_frame(path, show_axes=False, visible=False)
            parts = [part for visual in link.iterfind("visual") for part in visual_parts(visual)]
            for number, (mesh, colour) in enumerate(parts):
                self._scene.add_mesh_simple(
                    f"{path}/{number}", mesh.vertices, mesh.faces, color=shade(colour)
                )

    def note_transforms(self, message: TFMessage) -> None:
        for each in message.transforms:
            pose = pose_of(each.transform.translation, each.transform.rotation)
            self._transforms[each.child_frame_id] = (each.header.frame_id, pose)

    def redraw(self) -> bool:
        """Whether all of the robot is in its place."""
        for name, frame in self._links.items():
            if pose := self._in_world(name):
                place(frame, pose)
            frame.visible = pose is not None
        return bool(self._links) and all(frame.visible for frame in self._links.values())

    def _in_world(self, frame: str) -> Pose | None:
        pose = IDENTITY
        for _ in self._transforms:  # No chain is longer, unless another node has published a loop.
            if frame not in self._transforms or frame == WORLD:
                break
            frame, step = self._transforms[frame]
            pose = step @ pose
        return pose if frame == WORLD else None


def visual_parts(visual: Element) -> Iterator[tuple[trimesh.Trimesh, Vector]]:
    """A mesh in the link's frame for each material, with its colour from 0 to 1."""
    origin = Pose.from_rpy(_three(visual, "origin", "xyz"), _three(visual, "origin", "rpy"))
    if (file := visual.find("geometry/mesh")) is not None:
        meshes = list(trimesh.load_scene(_local_file(file.attrib["filename"])).geometry.values())
        scale = _three(visual, "geometry/mesh", "scale", "1 1 1")
    else:
        meshes, scale = [trimesh.creation.box()], _three(visual, "geometry/box", "size")
    for mesh in meshes:
        material = getattr(mesh.visual, "material", None)
        own = tuple(material.main_color[:3] / 255) if material else _GREY
        has_colour = visual.find("material/color") is not None
        vertices = (np.array(mesh.vertices) * scale) @ origin.rotation_matrix().T + origin.position
        placed = trimesh.Trimesh(vertices, mesh.faces, process=False)
        if has_colour:  # These files have no normals, and viser would round off every shared corner.
            placed.unmerge_vertices()
        yield placed, _three(visual, "material/color", "rgba") if has_colour else own


def _local_file(uri: str) -> Path:
    """The bridge may run on another machine or in a container. Our own cache has the same meshes."""
    path = Path(unquote(urlparse(uri).path))
    return path if path.exists() else mesh_root() / str(path).rpartition("/airo_models/")[2]


def _three(parent: Element, tag: str, attribute: str, default: str = "0 0 0") -> Vector:
    element = parent.find(tag)
    x, y, z = map(float, (default if element is None else element.get(attribute, default)).split()[:3])
    return (x, y, z)
