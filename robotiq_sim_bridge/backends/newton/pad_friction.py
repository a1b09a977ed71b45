"""Corrects MuJoCo's friction on a pad that is near to slipping. Until then, neither fault shows.

MuJoCo puts a flat contact's load on the corners of the overlap, so a pinch holds nearly twice the twist that
evenly pressed rubber does. Here the points are drawn in to the overlap's mean radius.

Its friction is also convex: a contact that slides is pushed apart, by its friction coefficient times the
slip. A sliding pad would hop, and its force would swing between zero and twice the request. De Saxcé's
correction takes that push out of the contact's reference acceleration, which leaves Coulomb's law.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import compress
from math import hypot
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from robotiq_sim_bridge.backends.newton.contact_layer import PAD_NORMAL_DAMPING_SCALE
from robotiq_sim_bridge.geometry.pose import Array

Step = Callable[[mujoco.MjModel, mujoco.MjData], None]

MEAN_RADIUS = 0.53
"""Of an evenly pressed rectangle, as a share of its corners' radius: 0.50 for a line, 0.54 for a square."""
_MARGIN = 0.85  # The share of its friction that a patch may need before it counts as near to slipping.
_SLIDING = 1e-3  # m/s
_ROCKING = 5e-3  # m/s along a normal. An object that strikes or rocks needs its true corners to settle on.
_DEEP = 5e-4  # m: a little more than a pad sinks in at full speed
_FAST = 0.1  # m/s: faster than a pad closes
_REFINEMENTS = 3
_SETTLED = 0.5  # m/s², which a contact makes up for by sinking in 0.05 mm
_ELLIPTIC = int(mujoco.mjtCone.mjCONE_ELLIPTIC)


def choose_step(model: mujoco.MjModel, data: mujoco.MjData) -> Step:
    """The cheapest step that is right for the pads' contacts as the last step left them."""
    if not data.ncon:
        return mujoco.mj_step
    contacts = data.contact
    dampings = contacts.solreffriction[:, 1].tolist()  # Only the pads' contact pairs have one.
    if not any(dampings):
        return mujoco.mj_step
    if model.opt.cone != _ELLIPTIC:  # A pyramid's rows are not the normal and the friction.
        return step_twisting
    forces, speeds, loaded = data.efc_force.data, data.efc_vel.data, False
    rows, frictions = contacts.efc_address.data, contacts.friction[:, 0].data
    for row, friction in compress(zip(rows, frictions, strict=True), dampings):
        if row >= 0:
            if hypot(speeds[row + 1], speeds[row + 2]) > _SLIDING:
                return step_sliding
            limit = _MARGIN * MEAN_RADIUS * friction * forces[row]
            loaded = loaded or hypot(forces[row + 1], forces[row + 2]) > limit
    if not loaded:
        return mujoco.mj_step
    patches = defaultdict(list)
    for row, friction, (a, b) in compress(
        zip(rows, frictions, contacts.geom.tolist(), strict=True), dampings
    ):
        if row >= 0 and forces[row] > 0:
            patches[a, b].append((friction * forces[row], complex(forces[row + 1], forces[row + 2])))
    return step_twisting if any(map(_near_twisting, patches.values())) else mujoco.mj_step


def _near_twisting(points: list[tuple[float, complex]]) -> bool:
    """For each point of a patch: the most friction that it can bear, and the vector that it does bear."""
    limit, shear = sum(most for most, _ in points), sum(force for _, force in points)
    twist = sum(abs(force - shear * most / limit) for most, force in points) / MEAN_RADIUS
    return twist > (1 - _MARGIN) * limit and hypot(abs(shear), twist) > _MARGIN * limit


def step_twisting(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    _begin_step(model, data)
    mujoco.mj_step2(model, data)


def step_sliding(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    contacts, ours = _begin_step(model, data)
    rows = contacts.efc_address[ours]
    slip_rows, friction = rows[:, None] + (1, 2, 3), contacts.friction[ours, :3]
    reference = data.efc_aref
    normal, achieved = reference[rows] + _braking(model, data, contacts, ours), np.zeros(data.nefc)
    # The slip that is left is an outcome of the solve. Guess that friction takes none away, and refine.
    # A guess may only fall: one that is too high lets the pad sink in with no force.
    push = _lengths(friction * reference[slip_rows])
    reference[rows] = normal - push
    mujoco.mj_fwdActuation(model, data)
    mujoco.mj_fwdAcceleration(model, data)
    for _ in range(_REFINEMENTS):
        mujoco.mj_fwdConstraint(model, data)
        mujoco.mj_mulJacVec(model, data, achieved, data.qacc)
        guess, push = push, np.minimum(push, _lengths(friction * (achieved - reference)[slip_rows]))
        reference[rows] = normal - push
        if (guess - push < _SETTLED).all():
            break
    mujoco.mj_step2(model, data)


def _begin_step(model: mujoco.MjModel, data: mujoco.MjData) -> tuple[Any, NDArray[np.intp]]:
    """The first half of a step, with the points between a pad and each collider drawn in."""
    mujoco.mj_step1(model, data)
    contacts = data.contact
    ours = ((contacts.solreffriction[:, 1] != 0) & (contacts.efc_address >= 0)).nonzero()[0]
    if len(ours) and abs(data.efc_vel.take(contacts.efc_address.take(ours))).max() < _ROCKING:
        pairs = contacts.geom.take(ours, 0) @ (model.ngeom, 1)
        # Towards the deepest points, so that an object that tips still bears on the overlap's edge.
        distances, points = contacts.dist.take(ours), contacts.pos.take(ours, 0)
        weights = (pairs[:, None] == pairs) * (1e-12 + abs(distances))
        weights *= (1 - MEAN_RADIUS) / weights.sum(1, keepdims=True)
        contacts.pos[ours] = MEAN_RADIUS * points + weights @ points
        contacts.dist[ours] = MEAN_RADIUS * distances + weights @ distances
        mujoco.mj_makeConstraint(model, data)
        mujoco.mj_island(model, data)
        mujoco.mj_projectConstraint(model, data)
        mujoco.mj_referenceConstraint(model, data)
    return contacts, ours


def _braking(model: mujoco.MjModel, data: mujoco.MjData, contacts: Any, ours: NDArray[np.intp]) -> Array:
    """The acceleration that stops a pad which comes in too fast, or has sunk in deep and still goes on.

    An object that jams askew and then slips square lets the fingers go at their full force. A pad's low
    damping along the normal would then take several millimetres to stop them.
    """
    time_step, speeds = model.opt.timestep, np.minimum(data.efc_vel.take(contacts.efc_address[ours]), 0.0)
    deep, damping = (
        (contacts.dist[ours] + time_step * speeds < -_DEEP) | (speeds < -_FAST),
        2 / contacts.solref[ours, 0],
    )
    return np.asarray(
        deep * speeds * (damping - np.minimum(damping / PAD_NORMAL_DAMPING_SCALE, 1 / time_step))
    )


def _lengths(rows: Array) -> Array:
    return np.sqrt((rows * rows).sum(1))
