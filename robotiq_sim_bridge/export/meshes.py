"""Writes a triangle mesh as OBJ."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike


def write_obj(file: Path, points: ArrayLike, triangles: ArrayLike) -> None:
    with file.open("w", encoding="ascii") as text:
        np.savetxt(text, np.asarray(points), fmt="v %.7g %.7g %.7g")
        np.savetxt(text, np.asarray(triangles) + 1, fmt="f %d %d %d")
