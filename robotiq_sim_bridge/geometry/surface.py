"""The surface of a cup or a hull as triangles, for drawing."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from robotiq_sim_bridge.geometry.pose import Array
from robotiq_sim_bridge.geometry.shapes import Box, Collider, Cylinder, Hull, Shape

_CYLINDER_SIDES = 16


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
            angles = np.arange(_CYLINDER_SIDES) * math.tau / _CYLINDER_SIDES
            return _prism(radius * np.column_stack([np.cos(angles), np.sin(angles)]), length)
    raise TypeError(f"A {type(shape).__name__} is never part of an object that is drawn as triangles.")


def _prism(outline: Array, height: float) -> Array:
    low, high = ([(x, y, z) for x, y in outline] for z in (-height / 2, height / 2))
    walls = [(low[i - 1], low[i], high[i], low[i - 1], high[i], high[i - 1]) for i in range(len(outline))]
    ends = [(high[0], high[i - 1], high[i], low[0], low[i], low[i - 1]) for i in range(2, len(outline))]
    return np.array(walls + ends).reshape(-1, 3)
