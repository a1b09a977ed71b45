"""Lets the pads hold a part that weighs less than a few grams."""

from __future__ import annotations

import mujoco

from robotiq_sim_bridge.backends.newton.contact_layer import LIGHT

# With its usual tolerance, the solver stops before so small an inertia is balanced, and throws the part out.
_TOLERANCE = 1e-14


def harden_light_parts(model: mujoco.MjModel, objects: list[int]) -> None:
    """MuJoCo softens a contact by each body's inverse mass. That figure is capped here; the mass stays."""
    for body in objects:
        if (mass := model.body_mass[body]) < 0.999 * LIGHT:
            model.body_invweight0[body] *= mass / LIGHT
            model.opt.tolerance = min(model.opt.tolerance, _TOLERANCE)
