"""Draws the markers of one topic: the table and the objects, or the contacts."""

from __future__ import annotations

from itertools import count
from typing import Any, NamedTuple

import numpy as np
from viser import SceneApi

from robotiq_sim_bridge.view.conventions import meshes_at, place, pose_of, shade
from robotiq_sim_bridge.view.frames import Frames


class _Drawn(NamedTuple):
    marker: Any
    handle: Any


class MarkerDrawing:
    def __init__(self, scene: SceneApi, root: str) -> None:
        self._scene, self._root = scene, root
        self.markers: dict[tuple[str, int], Any] = {}
        """The latest of each, by its namespace and id."""
        self._drawn: dict[tuple[str, int], _Drawn] = {}
        self._numbers = count()  # Users' names may hold slashes, which viser takes for levels.

    def note(self, message: Any) -> None:
        for marker in message.markers:
            if marker.action == marker.ADD:
                self.markers[marker.ns, marker.id] = marker
            elif marker.action == marker.DELETE:
                self.markers.pop((marker.ns, marker.id), None)
            else:
                self.markers.clear()

    def redraw(self, frames: Frames) -> None:
        for key, (marker, handle) in list(self._drawn.items()):
            if key not in self.markers or not _same_shape(marker, self.markers[key]):
                del self._drawn[key]
                handle.remove()
        for key, marker in self.markers.items():
            handle = self._drawn[key].handle if key in self._drawn else self._draw(marker)
            self._drawn[key] = _Drawn(marker, handle)
            if frame := frames.in_world(marker.header.frame_id):
                place(handle, frame @ pose_of(marker.pose.position, marker.pose.orientation))
            handle.scale = tuple(round(size, 5) for size in (marker.scale.x, marker.scale.y, marker.scale.z))
            handle.visible = frame is not None

    def _draw(self, marker: Any) -> Any:
        """Hidden, and at a scale of 1."""
        scene, path = self._scene, f"{self._root}/{next(self._numbers)}"
        colour = shade((marker.color.r, marker.color.g, marker.color.b))
        match marker.type:
            case marker.CUBE:
                return scene.add_box(path, colour, (1, 1, 1), visible=False)
            case marker.CYLINDER:
                return scene.add_cylinder(path, 0.5, 1, colour, radial_segments=64, visible=False)
            case marker.SPHERE:
                return scene.add_icosphere(path, 0.5, colour, visible=False)
            case marker.MESH_RESOURCE:
                corners = np.array(
                    [each for mesh in meshes_at(marker.mesh_resource) for each in mesh.triangles]
                )
            case _:
                corners = np.array([(point.x, point.y, point.z) for point in marker.points])
        faces = np.arange(corners.size // 3).reshape(-1, 3)
        return scene.add_mesh_simple(path, corners.reshape(-1, 3), faces, color=colour, visible=False)


def _same_shape(a: Any, b: Any) -> bool:
    return a is b or (a.type, a.mesh_resource, a.points) == (b.type, b.mesh_resource, b.points)
