"""Keeps the energy of a tumbling object.

PhysX takes the gyroscopic term explicitly, once a step. That keeps the size of the angular momentum, but in
seconds a thrown plate gains energy and a rod loses most of its own. So before each step, a fast spin is
replaced by the one that PhysX will turn into the result of the implicit midpoint rule, which keeps both.
"""

from __future__ import annotations

import numpy as np

from robotiq_sim_bridge.geometry.pose import Array

SLOWEST, FASTEST = 0.01, 0.6
"""Radians in a step. Below, the error is too small to matter. Above, the iterations would not converge."""
_ITERATIONS = 8


def corrected_spin(spin: Array, inertia: Array, time_step: float) -> Array:
    """All in the body's axes."""
    inverse, momentum = np.linalg.inv(inertia), inertia @ spin

    def change(of: Array) -> Array:
        (x, y, z), (p, q, r) = of.tolist(), (inverse @ of).tolist()
        return time_step * np.array([y * r - z * q, z * p - x * r, x * q - y * p])

    wanted = momentum
    for _ in range(_ITERATIONS):
        wanted = momentum + change((momentum + wanted) / 2)
    size, start = np.linalg.norm(momentum), momentum
    for _ in range(_ITERATIONS):
        step = change(start)
        start = wanted * np.linalg.norm(start + step) / size - step
        start *= size / np.linalg.norm(start)
    return np.asarray(inverse @ start)
