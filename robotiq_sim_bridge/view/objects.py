"""Draws the table and the objects of /scene_markers."""

from __future__ import annotations

from itertools import count

import numpy as np
from viser import SceneApi, SceneNodeHandle
from visualization_msgs.msg import Marker, MarkerArray

from robotiq_sim_bridge.view.conventions import place, pose_of, shade


class ObjectDrawing:
    def __init__(self, scene: SceneApi) -> None:
        self._scene = scene
        self._drawn: dict[tuple[str, int], tuple[Marker, SceneNodeHandle]] = {}
        self._numbers = count()  # Users' names may hold slashes, which viser takes for levels.

    def __len__(self) -> int:
        return len(self._drawn)

    def clear(self) -> None:
        while self._drawn:
            self._drawn.popitem()[1][1].remove()

    def redraw(self, message: MarkerArray) -> None:
        for marker in message.markers:
            key = (marker.ns, marker.id)
            if key in self._drawn and not _looks_alike(marker, self._drawn[key][0]):
                self._drawn.pop(key)[1].remove()
            if marker.action == Marker.ADD:
                if key not in self._drawn:
                    self._drawn[key] = (marker, self._draw(marker))
                place(self._drawn[key][1], pose_of(marker.pose.position, marker.pose.orientation))

    def _draw(self, marker: Marker) -> SceneNodeHandle:
        path, size = f"/objects/{next(self._numbers)}", marker.scale
        colour = shade((marker.color.r, marker.color.g, marker.color.b))
        match marker.type:
            case Marker.CUBE:
                return self._scene.add_box(path, colour, (size.x, size.y, size.z))
            case Marker.CYLINDER:
                return self._scene.add_cylinder(path, size.x / 2, size.z, colour, radial_segments=64)
            case Marker.SPHERE:
                return self._scene.add_icosphere(path, size.x / 2, colour)
        corners = np.array([(point.x, point.y, point.z) for point in marker.points])
        return self._scene.add_mesh_simple(
            path, corners, np.arange(len(corners)).reshape(-1, 3), color=colour
        )


def _looks_alike(a: Marker, b: Marker) -> bool:
    return (a.action, a.type, a.scale, a.points) == (b.action, b.type, b.scale, b.points)
