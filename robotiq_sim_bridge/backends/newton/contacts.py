"""The contacts of MuJoCo's last step, summed for each pair of bodies."""

from __future__ import annotations

import mujoco

from robotiq_sim_bridge.backends.newton.compiled_model import CompiledModel
from robotiq_sim_bridge.geometry.contact import Contact

_PYRAMIDAL = int(mujoco.mjtCone.mjCONE_PYRAMIDAL)
_NOTHING = (0.0,) * 7


def owner_paths(compiled: CompiledModel) -> dict[int, str]:
    """For each geom, its rigid body's path, or its own if it is fixed to the world."""
    bodies = {index: path for path, index in compiled.bodies.items()}
    body_of = compiled.model.geom_bodyid
    return {geom: bodies.get(body_of[geom], path) for path, geom in compiled.colliders.items()}


def pressing_contacts(model: mujoco.MjModel, data: mujoco.MjData, owners: dict[int, str]) -> list[Contact]:
    """The sums are written out, as a recording reads them many times a second."""
    if not data.ncon:
        return []
    contacts, forces = data.contact, data.efc_force.tolist()
    pyramids = model.opt.cone == _PYRAMIDAL
    columns = (contacts.efc_address, contacts.dim, contacts.geom, contacts.pos, contacts.frame[:, :3])
    sums: dict[tuple[str, str], tuple[float, ...]] = {}
    for row, size, (a, b), (x, y, z), (u, v, w) in zip(*(each.tolist() for each in columns), strict=True):
        if row < 0:
            continue
        # A pyramid has a row for each of its edges, and they all press.
        force = sum(forces[row : row + max(2 * size - 2, 1)]) if pyramids else forces[row]
        if force <= 0:
            continue
        first, second, signed = owners[a], owners[b], force
        if second < first:
            first, second, signed = second, first, -force
        total, px, py, pz, nx, ny, nz = sums.get((first, second), _NOTHING)
        sums[first, second] = (
            total + force,
            px + force * x,
            py + force * y,
            pz + force * z,
            nx + signed * u,
            ny + signed * v,
            nz + signed * w,
        )
    return [
        Contact(first, second, force, (x / force, y / force, z / force), (u / force, v / force, w / force))
        for (first, second), (force, x, y, z, u, v, w) in sums.items()
    ]
