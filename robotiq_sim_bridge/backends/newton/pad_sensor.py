"""Reads one pad from MuJoCo's arrays. It runs at every control tick, so it leaves numpy out."""

from __future__ import annotations

import mujoco

from robotiq_sim_bridge.backends.protocol import PadFace
from robotiq_sim_bridge.geometry.pose import Pose


class PadSensor:
    def __init__(self, data: mujoco.MjData, body: int, face: Pose) -> None:
        """`face` is the middle of the face in the body, with z out of it."""
        self._position, self._orientation = data.xpos[body].data, data.xquat[body].data
        self._axes, self.load = data.xmat[body].data, data.cfrc_ext[body].data
        self._face = (*face.position, *face.rotate((0.0, 0.0, 1.0)))

    def pose(self) -> Pose:
        w, x, y, z = self._orientation
        return Pose(tuple(self._position), (x, y, z, w))

    def face(self) -> PadFace:
        xx, xy, xz, yx, yy, yz, zx, zy, zz = self._axes.tolist()
        x, y, z = self._position.tolist()
        _, _, _, fx, fy, fz = self.load.tolist()
        a, b, c, u, v, w = self._face
        nx, ny, nz = xx * u + xy * v + xz * w, yx * u + yy * v + yz * w, zx * u + zy * v + zz * w
        centre = (x + xx * a + xy * b + xz * c, y + yx * a + yy * b + yz * c, z + zx * a + zy * b + zz * c)
        return centre, (nx, ny, nz), -(fx * nx + fy * ny + fz * nz)
