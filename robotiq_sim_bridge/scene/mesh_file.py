"""The corners of a mesh in an STL or OBJ file, in the file's own unit."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.files.user_file import MEGABYTE, decode, read_limited
from robotiq_sim_bridge.geometry.pose import Array

MAX_BYTES = 20 * MEGABYTE

_STL_HEADER = 84
_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def read_mesh_points(path: Path) -> Array:
    """A row of x, y, z for each corner. Faces are not read, as a convex hull does not depend on them."""
    suffix = path.suffix.lower()
    if suffix not in (".stl", ".obj"):
        raise BridgeError(f"{path}: only .stl and .obj files are read. Export the mesh as one of them.")
    data = read_limited(path, MAX_BYTES)
    if data.startswith(b"version https://git-lfs"):
        raise BridgeError(f"{path}: this is a Git LFS pointer, not the mesh. Run `git lfs pull`.")
    points = _stl_points(data, path) if suffix == ".stl" else _text_points(decode(data), "v", path)
    if len(points) < 4:
        raise BridgeError(f"{path}: this has {len(points)} corners, too few for a solid. Export it again.")
    if not (np.abs(points) < 1e12).all():
        raise BridgeError(f"{path}: a corner is at infinity, or is not a number. Export the mesh again.")
    return points


def _stl_points(data: bytes, path: Path) -> Array:
    """Some binary files begin with `solid` too, and some are padded, so the length tells the two apart."""
    count = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    if 0 <= len(data) - _STL_HEADER - count * _STL_TRIANGLE.itemsize < _STL_TRIANGLE.itemsize:
        corners = np.frombuffer(data, _STL_TRIANGLE, count, _STL_HEADER)["corners"]
        with np.errstate(invalid="ignore"):
            return corners.reshape(-1, 3).astype(np.float64)
    text = decode(data)
    if "endsolid" not in text[-1000:].lower():
        raise BridgeError(f"{path}: this is cut short, or is no STL file. Export the mesh again.")
    return _text_points(text, "vertex", path)


def _text_points(text: str, keyword: str, path: Path) -> Array:
    lines = re.sub(r"\\\n", " ", text.replace("\r\n", "\n").replace("\r", "\n"))
    rows = []
    for match in re.finditer(rf"^[^\S\n]*{keyword}[^\S\n]([^#\n]*)", lines, re.MULTILINE | re.IGNORECASE):
        try:
            # Some exporters write the decimal comma of their locale, and colours may follow.
            x, y, z = map(float, match[1].replace(",", ".").split()[:3])
        except ValueError:
            number = lines.count("\n", 0, match.start()) + 1
            raise BridgeError(
                f"{path}, line {number}: expected `{keyword} x y z`. Export the mesh again."
            ) from None
        rows.append((x, y, z))
    return np.array(rows, dtype=np.float64)
