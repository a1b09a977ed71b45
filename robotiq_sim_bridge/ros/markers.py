"""Publishes the table and the objects, for RViz and the browser view."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import lru_cache

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from rclpy.node import Node
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from robotiq_sim_bridge.geometry.pose import Array, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Cylinder, Sphere
from robotiq_sim_bridge.geometry.surface import triangle_corners
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.scene.colours import TABLE_COLOUR, object_colour
from robotiq_sim_bridge.scene.scene import TABLE_SIZE, Scene, SceneObject

TOPIC = "scene_markers"

# A list of triangles is slow to send, so in a crowded scene those at rest take turns.
_RESTING_MESHES_AT_ONCE = 4
_AT_REST = 1e-5


@dataclass
class _Drawn:
    source: SceneObject
    marker: Marker
    is_mesh: bool
    row: list[float] | None = None

    def move(self, row: list[float]) -> bool:
        """Whether that is a new pose."""
        if self.row and max(abs(new - old) for new, old in zip(row, self.row, strict=True)) < _AT_REST:
            return False
        self.row = row
        position, turn = self.marker.pose.position, self.marker.pose.orientation
        position.x, position.y, position.z, turn.x, turn.y, turn.z, turn.w = row
        return True


class MarkerPublisher:
    """One marker an object, in `world`, so that they need no TF. Its namespace is the object's frame."""

    def __init__(self, node: Node, frame_prefix: str) -> None:
        self._publisher = node.create_publisher(MarkerArray, TOPIC, 10)
        self._prefix = frame_prefix
        self._header = Header(frame_id=WORLD)
        self._table = self._marker("table", Marker.CUBE, TABLE_SIZE, TABLE_COLOUR)
        self._table.id = 1  # An object may be called table too.
        self._table.pose.position.z = -TABLE_SIZE[2] / 2
        self._scene: Scene = ()
        self._drawn: dict[str, _Drawn] = {}
        self._turns: deque[str] = deque()

    def publish(self, stamp: Time, scene: Scene, object_poses: Array) -> None:
        if not self._publisher.get_subscription_count():
            return
        self._header.stamp = stamp
        markers = [self._table, *self._follow(scene)]
        due = list(self._turns)[:_RESTING_MESHES_AT_ONCE]
        self._turns.rotate(-len(due))
        for drawn, row in zip(self._drawn.values(), object_poses.tolist(), strict=True):
            if drawn.move(row) or not drawn.is_mesh or drawn.source.name in due:
                markers.append(drawn.marker)
        self._publisher.publish(MarkerArray(markers=markers))

    def _follow(self, scene: Scene) -> list[Marker]:
        """Draws the objects that are new, and returns a deletion for each that has gone."""
        if scene is self._scene:
            return []
        before, self._drawn, self._scene = self._drawn, {}, scene
        for item in scene:
            old = before.pop(item.name, None)
            self._drawn[item.name] = (
                old if old and old.source.colliders == item.colliders else self._draw(item)
            )
        meshes = [name for name, drawn in self._drawn.items() if drawn.is_mesh]
        if set(meshes) != set(self._turns):
            self._turns = deque(meshes)
        return [Marker(header=self._header, ns=self._prefix + name, action=Marker.DELETE) for name in before]

    def _draw(self, item: SceneObject) -> _Drawn:
        match [collider.shape for collider in item.colliders]:
            case [Box(size)]:
                kind = Marker.CUBE
            case [Cylinder(radius, length)]:
                kind, size = Marker.CYLINDER, (2 * radius, 2 * radius, length)
            case [Sphere(radius)]:
                kind, size = Marker.SPHERE, (2 * radius, 2 * radius, 2 * radius)
            case _:
                kind, size = Marker.TRIANGLE_LIST, (1.0, 1.0, 1.0)
        marker = self._marker(item.name, kind, size, object_colour(item.name))
        if kind == Marker.TRIANGLE_LIST:
            marker.points = _points(item.colliders)
        return _Drawn(item, marker, kind == Marker.TRIANGLE_LIST)

    def _marker(self, name: str, kind: int, size: Vector, colour: Vector) -> Marker:
        x, y, z = map(float, size)
        return Marker(
            header=self._header,
            ns=self._prefix + name,
            type=kind,
            scale=Vector3(x=x, y=y, z=z),
            color=ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0),
        )


@lru_cache(maxsize=8)  # A crowded scene is mostly copies.
def _points(colliders: tuple[Collider, ...]) -> list[Point]:
    return [Point(x=x, y=y, z=z) for x, y, z in triangle_corners(colliders).tolist()]
