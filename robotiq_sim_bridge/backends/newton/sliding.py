"""Steps MuJoCo so that a sliding pad keeps its normal force.

MuJoCo's friction is convex: a contact that slides is also pushed apart, by its friction coefficient times the
slip. A pad that slides therefore hops, and its force swings between zero and twice the request or more. De
Saxcé's correction takes that push out of the contact's reference acceleration, which leaves Coulomb's law.
"""

from __future__ import annotations

import mujoco
import numpy as np
from numpy.typing import NDArray

from robotiq_sim_bridge.geometry.pose import Array

_SLIDING = 1e-3  # m/s
_ELLIPTIC = int(mujoco.mjtCone.mjCONE_ELLIPTIC)


def pads_slide(model: mujoco.MjModel, data: mujoco.MjData) -> bool:
    """Whether a pad slid on an object in the last step."""
    speeds = data.efc_vel
    if speeds.dot(speeds) < _SLIDING**2 or model.opt.cone != _ELLIPTIC:
        return False
    rows, _ = _pad_contacts(data)
    return bool((_across(speeds, rows) > _SLIDING).any())


def step_sliding(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    mujoco.mj_step1(model, data)
    rows, friction = _pad_contacts(data)
    reference = data.efc_aref
    normal, achieved = reference[rows], np.zeros(data.nefc)
    # The slip that is left is an outcome of the solve. Guess that friction takes none away, and refine once.
    reference[rows] = normal - friction * _across(reference, rows)
    mujoco.mj_fwdActuation(model, data)
    mujoco.mj_fwdAcceleration(model, data)
    mujoco.mj_fwdConstraint(model, data)
    mujoco.mj_mulJacVec(model, data, achieved, data.qacc)
    reference[rows] = normal - friction * _across(achieved - reference, rows)
    mujoco.mj_step2(model, data)


def _pad_contacts(data: mujoco.MjData) -> tuple[NDArray[np.int32], Array]:
    """The normal's row and the friction of each. Only the pads' contact pairs have a friction damping."""
    contacts = data.contact
    ours = (contacts.solreffriction[:, 1] != 0) & (contacts.efc_address >= 0)
    return contacts.efc_address[ours], contacts.friction[ours, 0]


def _across(values: Array, rows: NDArray[np.int32]) -> Array:
    """The size of a quantity in each contact's plane. Its two rows follow the normal's."""
    return np.hypot(values[rows + 1], values[rows + 2])
