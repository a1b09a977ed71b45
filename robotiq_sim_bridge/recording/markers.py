"""The table, the objects and the contacts as markers."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from robotiq_sim_bridge.geometry.contact import Contact
from robotiq_sim_bridge.geometry.pose import IDENTITY, Array, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Cylinder, Sphere
from robotiq_sim_bridge.geometry.surface import triangle_corners
from robotiq_sim_bridge.recording.bag import Bag
from robotiq_sim_bridge.recording.types import Point, Vector3, message_type, new, pose_message
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.robot.visual_mesh import mesh_parts
from robotiq_sim_bridge.ros import names
from robotiq_sim_bridge.scene.colours import TABLE_COLOUR, object_colour
from robotiq_sim_bridge.scene.contact_rods import ROD_COLOUR, contact_rod
from robotiq_sim_bridge.scene.scene import TABLE_SIZE, Scene, SceneObject

Marker, MarkerArray = (
    message_type("visualization_msgs/Marker"),
    message_type("visualization_msgs/MarkerArray"),
)


class Markers:
    """Each message is whole, so that a player can start anywhere."""

    def __init__(self, bag: Bag, object_prefix: str, meshes: Path) -> None:
        self._bag, self._prefix, self._meshes = bag, object_prefix, meshes
        self._rod = self._marker(WORLD, "", Marker.CYLINDER, (0, 0, 0), ROD_COLOUR)
        self._delete_all = dataclasses.replace(self._rod, action=Marker.DELETEALL)

    def write_scene(self, scene: Scene) -> None:
        """Markers are locked to the objects' frames, so they are needed only when the scene changes."""
        table = self._marker(WORLD, f"{self._prefix}table", Marker.CUBE, TABLE_SIZE, TABLE_COLOUR)
        table.id, table.pose.position.z = 1, -TABLE_SIZE[2] / 2
        markers = [self._delete_all, table, *map(self._object, scene)]
        self._bag.write(names.SCENE_MARKERS, MarkerArray(markers), latched=True)

    def write_contacts(self, contacts: Iterable[Contact]) -> None:
        header, markers = self._bag.header(WORLD), [self._delete_all]
        for name, label, pose, size in map(contact_rod, contacts):
            placed = {"header": header, "pose": pose_message(*pose), "scale": Vector3(*size)}
            markers.append(dataclasses.replace(self._rod, ns=name, text=label, **placed))
        self._bag.write(names.CONTACT_MARKERS, MarkerArray(markers))

    def _object(self, item: SceneObject) -> Any:
        match item.visuals or item.colliders:
            case [Collider(shape=Box(size), pose=pose)] if pose == IDENTITY:
                kind = Marker.CUBE
            case [Collider(shape=Cylinder(radius, length), pose=pose)] if pose == IDENTITY:
                kind, size = Marker.CYLINDER, (2 * radius, 2 * radius, length)
            case [Collider(shape=Sphere(radius), pose=pose)] if pose == IDENTITY:
                kind, size = Marker.SPHERE, (2 * radius, 2 * radius, 2 * radius)
            case _:
                kind, size = Marker.TRIANGLE_LIST, (1.0, 1.0, 1.0)
        frame = self._prefix + item.name
        marker = self._marker(frame, frame, kind, size, object_colour(item.name))
        marker.frame_locked = True
        if kind == Marker.TRIANGLE_LIST:
            marker.points = [Point(*corner) for corner in self._corners(item).tolist()]
        return marker

    def _corners(self, item: SceneObject) -> Array:
        if not item.visuals:
            return triangle_corners(item.colliders)
        return np.concatenate(
            [
                part.points[part.triangles.ravel()] @ visual.pose.rotation_matrix().T + visual.pose.position
                for visual in item.visuals
                for part in mesh_parts(visual, self._meshes)
            ]
        )

    def _marker(self, frame: str, name: str, kind: int, size: Vector, colour: Vector) -> Any:
        return new(
            "visualization_msgs/Marker",
            header=self._bag.header(frame),
            ns=name,
            type=kind,
            pose=pose_message(*IDENTITY),
            scale=Vector3(*size),
            color=message_type("std_msgs/ColorRGBA")(*colour, 1.0),
        )
