"""Makes PhysX end a step with the spin that `tumbling.free_spin` gives, as the other engines do.

PhysX takes the gyroscopic term explicitly, once a step. That keeps the size of the angular momentum, but in
seconds a thrown plate gains energy and a rod loses most of its own.
"""

import warp as wp

from robotiq_sim_bridge.core.pose import Array, Vector
from robotiq_sim_bridge.engines.tumbling import free_spin, free_turn

SLOWEST, FASTEST = 0.01, 0.6
"""Radians in a step. Below, the error is too small to matter. Above, the iterations would not converge."""
_ITERATIONS = 8


@wp.kernel
def _correct(body: wp.array[wp.vec3d], dt: wp.float64) -> None:
    spin, moments = body[0], body[1]
    wanted = wp.cw_mul(moments, free_spin(spin, moments, free_turn(spin, moments, dt)))
    start = wp.cw_mul(moments, spin)
    for _ in range(_ITERATIONS):
        step = dt * wp.cross(start, wp.cw_div(start, moments))
        start = wp.length(wanted) * wp.normalize(wp.normalize(wanted) * wp.length(start + step) - step)
    body[0] = wp.cw_div(start, moments)


class SpinCorrection:
    def __init__(self, time_step: float) -> None:
        self._body = wp.zeros(2, dtype=wp.vec3d, device="cpu")
        self._values = self._body.numpy()
        self._launch = wp.launch(_correct, 1, [self._body, time_step], device="cpu", record_cmd=True).launch

    def __call__(self, spin: Array, moments: Vector) -> Array:
        """The spin to begin the step with. All are in the body's principal axes."""
        self._values[:] = spin, moments
        self._launch()
        return self._values[0].copy()
