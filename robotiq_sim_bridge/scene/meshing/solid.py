"""The solid that a surface encloses, even if the surface has holes or overlaps itself."""

from __future__ import annotations

import numpy as np
import trimesh
from manifold3d import Manifold, ManifoldError, Mesh64, OpType

_LEAST_FILL = 1e-3  # Of its hull. A surface that encloses less is a sheet, drawn on both sides.


def welded(loose: trimesh.Trimesh) -> trimesh.Trimesh:
    """Its triangles joined at their corners, each only once, and turned outwards."""
    loose.merge_vertices()
    faces = np.unique(loose.faces[(np.diff(np.sort(loose.faces)) > 0).all(axis=1)], axis=0)
    surface = trimesh.Trimesh(loose.vertices, faces, process=False)
    trimesh.repair.fix_winding(surface)
    if np.linalg.det(surface.triangles - surface.centroid).sum() < 0:
        surface.invert()
    return surface


def closed(surface: trimesh.Trimesh) -> trimesh.Trimesh:
    """With a fan of triangles over each hole."""
    rim = surface.edges[trimesh.grouping.group_rows(surface.edges_sorted, require_count=1)].reshape(-1, 2)
    holes = trimesh.graph.connected_components(rim) if len(rim) else []
    centre_of = np.zeros(len(surface.vertices), dtype=int)
    for index, hole in enumerate(holes, start=len(surface.vertices)):
        centre_of[hole] = index
    return trimesh.Trimesh(
        np.vstack([surface.vertices, *(surface.vertices[hole].mean(axis=0) for hole in holes)]),
        np.vstack([surface.faces, np.column_stack([rim[:, ::-1], centre_of[rim[:, 0]]])]),
        process=False,
    )


def enclosed(surface: trimesh.Trimesh) -> Manifold | None:
    """Shells that overlap become one. None if the closed surface still has no clear inside."""
    try:
        solid = Manifold(Mesh64(np.array(surface.vertices), np.array(surface.faces, dtype=np.uint64)))
    except ManifoldError:
        return None
    shells = solid.decompose()
    if all(shell.volume() > 0 for shell in shells):  # The others are cavities.
        solid = Manifold.batch_boolean(shells, OpType.Add)
    return (
        solid
        if _LEAST_FILL * solid.hull().volume() < solid.volume() <= 1.01 * solid.hull().volume()
        else None
    )


def surface_of(solid: Manifold) -> trimesh.Trimesh:
    mesh = solid.to_mesh64()
    return trimesh.Trimesh(mesh.vert_properties, mesh.tri_verts, process=False)
