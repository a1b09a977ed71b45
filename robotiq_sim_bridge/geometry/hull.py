"""The convex hull of a mesh, and its inertia."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.pose import Array, Pose
from robotiq_sim_bridge.geometry.shapes import Hull, Inertial

MAX_CORNERS = 64
"""Both engines cut a hull down to this many. Doing it here gives them the same solid, and shows it."""

_Triangle = tuple[int, int, int]


def convex_hull(points: Array) -> Hull:
    """Quickhull, furthest point first. The origin is the centre of the hull's bounding box."""
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    tolerance = 1e-6 * float(np.abs(points).max())  # STL has seven digits.
    faces = _tetrahedron(points, tolerance)
    outside = np.arange(len(points))
    heights, above = np.zeros(len(points)), np.zeros(len(points), dtype=int)
    planes = [_plane(points, face) for face in faces]
    alive, stale = set(range(4)), outside
    while len({corner for face in alive for corner in faces[face]}) < MAX_CORNERS:
        heights[stale] = 0.0
        unplaced = points[stale]
        for face in sorted(alive):
            height = unplaced @ planes[face][:3] + planes[face][3]
            higher = height > heights[stale]
            heights[stale[higher]], above[stale[higher]] = height[higher], face
        outside = outside[heights[outside] > tolerance]
        if not len(outside):
            break
        apex = int(outside[np.argmax(heights[outside])])
        lit = [face for face in sorted(alive) if planes[face] @ (*points[apex], 1.0) > tolerance * 1e-6]
        edges = {(faces[face][i - 1], faces[face][i]) for face in lit for i in range(3)}
        cone = [(start, end, apex) for start, end in sorted(edges) if (end, start) not in edges]
        alive = alive.difference(lit).union(range(len(faces), len(faces) + len(cone)))
        faces += cone
        planes += [_plane(points, face) for face in cone]
        stale = outside[np.isin(above[outside], lit)]
    used, triangles = np.unique([faces[face] for face in sorted(alive)], return_inverse=True)
    corners = points[used] - (points[used].min(axis=0) + points[used].max(axis=0)) / 2
    return Hull(_rows(corners), _rows(triangles.reshape(-1, 3)))


def hull_inertial(hull: Hull, mass: float) -> Inertial:
    """Of a uniform solid, summed over the tetrahedra between the origin and each triangle."""
    corners = np.array(hull.vertices)[np.array(hull.triangles)]
    volumes = np.linalg.det(corners)
    shares, sums = volumes / volumes.sum(), corners.sum(axis=1)
    centre = shares @ sums / 4
    squares = np.einsum("tki,tkj->tij", corners, corners) + np.einsum("ti,tj->tij", sums, sums)
    spread = np.einsum("t,tij->ij", shares, squares) / 20 - np.outer(centre, centre)
    moments, axes = np.linalg.eigh(mass * (np.trace(spread) * np.eye(3) - spread))
    x, y, z = centre.tolist()
    # Pitch and yaw aim x along the first principal axis, and the roll about it finds the second.
    first, second = axes[:, 0].tolist(), axes[:, 1].tolist()
    pitch, yaw = math.atan2(-first[2], math.hypot(first[0], first[1])), math.atan2(first[1], first[0])
    _, across, up = Pose.from_rpy((x, y, z), (0, pitch, yaw)).unrotate(tuple(second))
    frame = Pose.from_rpy((x, y, z), (math.atan2(up, across), pitch, yaw))
    return Inertial(mass, tuple(moments.tolist()), frame)


def _tetrahedron(points: Array, tolerance: float) -> list[_Triangle]:
    """Four outward faces between four points that lie far apart."""
    corners = [int(np.argmax(np.linalg.norm(points, axis=1)))]
    rest = points - points[corners[0]]
    for _ in range(3):
        distances = np.linalg.norm(rest, axis=1)
        corners.append(int(np.argmax(distances)))
        if distances.max() <= 100 * tolerance:
            raise BridgeError("The mesh is flat, so it has no volume. Give it some thickness.")
        direction = rest[corners[-1]] / distances.max()
        rest = rest - np.outer(rest @ direction, direction)
    a, b, c, d = corners
    if np.linalg.det(points[[b, c, d]] - points[a]) > 0:
        b, c = c, b
    return [(a, b, c), (a, d, b), (b, d, c), (c, d, a)]


def _rows(table: NDArray[Any]) -> tuple[Any, ...]:
    return tuple(map(tuple, table.tolist()))


def _plane(points: Array, face: _Triangle) -> Array:
    """The unit normal and the offset that give a point's height above `face`."""
    a, b, c = points[list(face)]
    normal = np.cross(b - a, c - a)
    return np.append(normal, -normal @ a) / np.linalg.norm(normal)
