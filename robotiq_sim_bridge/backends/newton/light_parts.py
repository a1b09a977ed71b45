"""Lets the pads hold a part that weighs little."""

from __future__ import annotations

from collections.abc import Sequence

import mujoco
import numpy as np

from robotiq_sim_bridge.backends.newton.contact_layer import LIGHT

# With its usual tolerance, the solver stops before so small an inertia is balanced, and throws the part out.
_TOLERANCE = 1e-14
_UNSTEADY = 0.02  # kg. Its own weight seldom turns so light a part in a pinch, so more inertia hides little.
_STEADY = 0.5  # kg


def harden_light_parts(model: mujoco.MjModel, objects: Sequence[int]) -> None:
    """MuJoCo softens a contact by each body's inverse mass. That figure is capped here; the mass stays."""
    for body in objects:
        if (mass := model.body_mass[body]) < 0.999 * LIGHT:
            model.body_invweight0[body] *= mass / LIGHT
            model.opt.tolerance = min(model.opt.tolerance, _TOLERANCE)


class Steadying:
    """Gives a light object the rotational inertia of a heavier one, for as long as a pad touches it.

    Where two faces are almost parallel, MuJoCo often finds only one point of their contact. An object with
    no inertia rocks about that point and bears no force, so the pads close right through it.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, objects: Sequence[int]) -> None:
        self._model, self._data = model, data
        self._light = {body for body in objects if model.body_mass[body] < _UNSTEADY}
        self._steadied: set[int] = set()
        self._diagonal = model.dof_M0.copy()

    def update(self) -> None:
        if not self._light:
            return
        model, contacts = self._model, self._data.contact
        geoms = contacts.geom[contacts.solreffriction[:, 1] != 0] if self._data.ncon else []
        touched = self._light.intersection(model.geom_bodyid[geoms].ravel().tolist())
        for body in touched ^ self._steadied:
            dofs = model.body_dofadr[body] + np.arange(3, 6)
            added = (
                model.body_inertia[body].mean() * (_STEADY / model.body_mass[body] - 1) * (body in touched)
            )
            # For a body that turns about its own origin, MuJoCo reads only the second.
            model.dof_armature[dofs], model.dof_M0[dofs] = added, self._diagonal[dofs] + added
        self._steadied = touched
