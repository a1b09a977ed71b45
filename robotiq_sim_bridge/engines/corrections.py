"""What we correct in MuJoCo's contacts, as Warp functions on plain values.

`newton/step.py` applies them to MuJoCo on the CPU, and `warp/step.py` to MuJoCo Warp. They change what
the solver is asked, never its answer, so every force still comes from the engine's contacts.
"""

import warp as wp

from robotiq_sim_bridge.robots.rubber import POINT_TWIST_RADIUS

MEAN_RADIUS = 0.53
"""Of an evenly pressed rectangle, as a share of its corners' radius: 0.50 for a line, 0.54 for a square."""
REFINEMENTS = 3
"""The most solves after the first, each with a better guess of the dilation."""
_STILL = 1e-3  # m/s
_DEEP = 5e-4  # m: a little more than a pad sinks in at full speed
_FAST = 0.2  # m/s: faster than the pads close on each other
_STRIKING = 0.02  # m/s
_LEAST_FRICTION = 1e-5  # MuJoCo's cone needs some width along every axis.


@wp.struct
class Surface:
    """What a collider brings to a contact. `newton/surfaces.py` reads it off the stage."""

    is_pad: bool
    is_object: bool
    friction_damping: float
    """A pad's, in 1/s."""
    damping_scale: float
    """The share of a contact's damping that acts along the normal is a pad's times an object's."""
    rolling: float
    """Metres: the torque that resists rolling, for each newton of load. Zero unless it is round."""
    has_flat_ends: bool
    restitution: float
    is_light: bool


@wp.func
def is_grip(a: Surface, b: Surface) -> bool:
    return (a.is_pad and b.is_object) or (b.is_pad and a.is_object)


@wp.func
def pair_friction(a: Surface, b: Surface, of_a: float, of_b: float) -> float:
    """A pad has an object's coefficient, and its own on anything else. Other pairs have the lower."""
    friction = wp.min(of_a, of_b)
    if is_grip(a, b):
        friction = wp.where(a.is_object, of_a, of_b)
    elif a.is_pad != b.is_pad:
        friction = wp.where(a.is_pad, of_a, of_b)
    return wp.max(friction, _LEAST_FRICTION)


@wp.func
def rolling_friction(a: Surface, b: Surface) -> float:
    return wp.max(wp.max(a.rolling, b.rolling), 0.1 * _LEAST_FRICTION)


@wp.func
def twisting_friction(a: Surface, b: Surface, sliding: float) -> float:
    """Each point of a pad stands for a small patch of rubber."""
    return wp.where(
        a.is_pad or b.is_pad, sliding * POINT_TWIST_RADIUS, wp.max(rolling_friction(a, b), _LEAST_FRICTION)
    )


@wp.func
def _rolls(surface: Surface, normal: wp.vec3) -> bool:
    return surface.rolling > 0.0 and not (surface.has_flat_ends and wp.abs(normal[2]) > 0.999)


@wp.func
def contact_size(a: Surface, b: Surface, normal_in_a: wp.vec3, normal_in_b: wp.vec3) -> int:
    """Its rows: the normal, two of sliding, one of twist, and two more if it resists rolling."""
    rolls = _rolls(a, normal_in_a) or _rolls(b, normal_in_b)
    return wp.where(rolls and not (a.is_pad or b.is_pad), 6, 4)


@wp.func
def patch_weight(distance: float) -> float:
    """Of a point, in the centre of pressure."""
    return 1e-12 + wp.max(-distance, 0.0)


@wp.func
def evens_out(a: Surface, b: Surface) -> bool:
    """A light object rocks between the pads, and needs all the stiffness against tilting that it can get."""
    return is_grip(a, b) and not (a.is_light or b.is_light)


@wp.func
def evened_distance(distance: float, mean_depth: float) -> float:
    """Of a point of a pad's patch, whose depths have this mean, weighted by `patch_weight`.

    Springs at the corners resist a tilt three times as hard as a bed of rubber does, so a finger that splays
    would press on one edge alone. A point that barely touches is left as it is, so that it lets go smoothly.
    """
    depth = patch_weight(distance)
    return distance - 2.0 / 3.0 * (mean_depth - depth) * wp.min(2.0 * depth / mean_depth, 1.0)


@wp.func
def twist_levers(place: wp.vec3, centre: wp.vec3, first: wp.vec3, second: wp.vec3) -> wp.vec2:
    """How much of a contact's spin to add to its sliding along the tangents `first` and `second`.

    MuJoCo puts a flat contact's load on the corners of the overlap, where friction holds 1.9 times the twist
    of an even pressure. With these, each point's friction acts nearer to the `centre` of pressure, at the
    mean radius. Its normal force stays at the corner, so the object tips as it should.
    """
    shift = (1.0 - MEAN_RADIUS) * (centre - place)
    return wp.vec2(-wp.dot(shift, second), wp.dot(shift, first))


@wp.func
def grip_damping(a: Surface, b: Surface, damping: float, distance: float, speed: float, dt: float) -> float:
    """A pad's damping along the normal, from MuJoCo's `damping`. `speed` is positive as they part.

    It is low, to stop the motor's rotor gently. But an object that jams askew and then slips square lets the
    fingers go at their full force, and they would sink in by millimetres.
    """
    if speed < -_FAST or (speed < -_STILL and distance + dt * speed < -_DEEP):
        return wp.min(damping, 1.0 / dt)
    return damping * a.damping_scale * b.damping_scale


@wp.func
def dilates(speed: float) -> bool:
    """Whether to take the dilation out of a contact.

    MuJoCo's friction pushes a sliding contact apart, by its coefficient times the slip, so a sliding body
    hops. De Saxcé's correction takes that push out of the reference acceleration, which leaves Coulomb's
    law. In an impact the slip can't be foreseen, and too much correction would let the body sink in.
    """
    return speed > -_STRIKING


@wp.func
def dilation_tolerance(a: Surface, b: Surface) -> float:
    """The error, in m/s², that is worth another solve. A heap's errors are many, and its solves slow."""
    return wp.where(is_grip(a, b), 0.5, 25.0)
