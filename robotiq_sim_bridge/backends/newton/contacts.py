"""The contacts of MuJoCo's last step, summed for each pair of bodies."""

from __future__ import annotations

import mujoco
import numpy as np

from robotiq_sim_bridge.backends.newton.compiled_model import CompiledModel
from robotiq_sim_bridge.geometry.contact import Contact, merged


def owner_paths(compiled: CompiledModel) -> dict[int, str]:
    """For each geom, its rigid body's path, or its own if it is fixed to the world."""
    bodies = {index: path for path, index in compiled.bodies.items()}
    body_of = compiled.model.geom_bodyid
    return {geom: bodies.get(body_of[geom], path) for path, geom in compiled.colliders.items()}


def pressing_contacts(model: mujoco.MjModel, data: mujoco.MjData, owners: dict[int, str]) -> list[Contact]:
    if not data.ncon:
        return []
    contacts, force, points = data.contact, np.empty(6), []
    rows = zip(contacts.geom.tolist(), contacts.pos.tolist(), contacts.frame[:, :3].tolist(), strict=True)
    for index, ((first, second), position, normal) in enumerate(rows):
        mujoco.mj_contactForce(model, data, index, force)
        points.append(Contact(owners[first], owners[second], force.item(0), tuple(position), tuple(normal)))
    return merged(points)
