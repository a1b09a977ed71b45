"""The colours of the table and the objects: red, green and blue from 0 to 1."""

from __future__ import annotations

import zlib

from robotiq_sim_bridge.geometry.pose import Vector

TABLE_COLOUR: Vector = (0.8, 0.78, 0.74)
ATTACHMENT_COLOUR: Vector = (0.35, 0.37, 0.42)
_PALETTE = ((0.2, 0.62, 0.45), (0.8, 0.27, 0.27), (0.55, 0.42, 0.75), (0.9, 0.72, 0.2), (0.93, 0.5, 0.16))


def object_colour(name: str) -> Vector:
    """By name, so that an object keeps its colour when others come and go."""
    return _PALETTE[zlib.crc32(name.encode()) % len(_PALETTE)]
