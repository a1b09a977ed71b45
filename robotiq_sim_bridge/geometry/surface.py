"""The surfaces of convex solids as triangles, for drawing."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable

import numpy as np

from robotiq_sim_bridge.geometry.pose import Array, Vector
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Cylinder, Hull, Shape, Sphere

_SIDES = 24


def triangle_corners(colliders: Iterable[Collider]) -> Array:
    """Three rows of x, y, z for each triangle, anticlockwise from outside, in the colliders' parent."""
    return np.vstack(
        [_corners(each.shape) @ each.pose.rotation_matrix().T + each.pose.position for each in colliders]
    )


def _corners(shape: Shape) -> Array:
    match shape:
        case Hull(vertices, triangles):
            return np.array(vertices)[np.ravel(triangles)]
        case Box((x, y, z)):
            return _prism(np.array([(x, y), (-x, y), (-x, -y), (x, -y)]) / 2, z)
        case Cylinder(radius, length):
            return _prism(radius * _circle(), length)
        case Sphere(radius):
            return radius * _unit_sphere()
    raise TypeError(f"A {type(shape).__name__} is never drawn as triangles.")


def _circle() -> Array:
    angles = np.arange(_SIDES) * math.tau / _SIDES
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _unit_sphere() -> Array:
    latitudes = np.linspace(-math.pi / 2, math.pi / 2, _SIDES // 2 + 1)
    rings = [[(x * math.cos(up), y * math.cos(up), math.sin(up)) for x, y in _circle()] for up in latitudes]
    return np.array([_band(low, high) for low, high in itertools.pairwise(rings)]).reshape(-1, 3)


def _band(low: list[Vector], high: list[Vector]) -> list[tuple[Vector, ...]]:
    return [(low[i - 1], low[i], high[i], low[i - 1], high[i], high[i - 1]) for i in range(len(low))]


def _prism(outline: Array, height: float) -> Array:
    low, high = ([(x, y, z) for x, y in outline] for z in (-height / 2, height / 2))
    ends = [(high[0], high[i - 1], high[i], low[0], low[i], low[i - 1]) for i in range(2, len(outline))]
    return np.array(_band(low, high) + ends).reshape(-1, 3)
