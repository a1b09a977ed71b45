"""Moves a free body so that it keeps its momentum and its energy, which Euler's step does not."""

import warp as wp

from robotiq_sim_bridge.core.warp_support import Struct

_SLOW = 2.0  # rad/s. Below it, Euler's step adds less than 0.5 % of the energy in a second.


@wp.struct
class FreeJoint(Struct):
    """As MuJoCo has it: the origin's motion in the world's axes, and the spin in the body's own."""

    position: wp.vec3d
    orientation: wp.quatd
    velocity: wp.vec3d
    spin: wp.vec3d


@wp.struct
class Tumble:
    """What `begin_tumble` leaves for `end_tumble`."""

    active: bool
    torque: wp.vec3d
    """To add to MuJoCo's bias, so that its step ends with `spin`."""
    turn: wp.quatd
    """With no torque on the body, in its own axes, as is `spin`."""
    spin: wp.vec3d
    offset: wp.vec3d
    """Of the centre of mass, in the body."""
    orientation: wp.quatd
    """At the start of the step, as are the place and the velocity of the centre of mass."""
    centre: wp.vec3d
    velocity: wp.vec3d
    swing: wp.vec3d
    """The centre's centripetal acceleration about the body's origin."""


@wp.func
def _turn_about(axis: int, momentum: wp.vec3d, moments: wp.vec3d, middle: int, time: wp.float64) -> wp.quatd:
    direction = wp.vec3d()
    direction[axis] = wp.float64(1.0)
    spin = momentum[axis] / moments[axis] - momentum[axis] / moments[middle]
    return wp.quat_from_axis_angle(direction, spin * time)


@wp.func
def free_turn(spin: wp.vec3d, moments: wp.vec3d, dt: wp.float64) -> wp.quatd:
    """How a body with no torque on it turns in `dt`, in its principal axes.

    Euler's step takes the gyroscopic term explicitly, so a tumbling body gains energy without end. Here the
    energy is split into that of a ball with the middle moment, and a remainder about each other axis. Each
    part alone is a steady turn, so the momentum is kept exactly, and the energy's error never grows.
    """
    least = int(wp.argmin(moments))
    most = wp.where(int(wp.argmax(moments)) == least, (least + 1) % 3, int(wp.argmax(moments)))
    middle, momentum = 3 - least - most, wp.cw_mul(moments, spin)
    turn = wp.quat_from_axis_angle(wp.normalize(momentum), wp.length(momentum) / moments[middle] * dt)
    half = dt / wp.float64(2.0)
    turn = turn * _turn_about(most, wp.quat_rotate_inv(turn, momentum), moments, middle, half)
    turn = turn * _turn_about(least, wp.quat_rotate_inv(turn, momentum), moments, middle, dt)
    return turn * _turn_about(most, wp.quat_rotate_inv(turn, momentum), moments, middle, half)


@wp.func
def free_spin(spin: wp.vec3d, moments: wp.vec3d, turn: wp.quatd) -> wp.vec3d:
    """The spin after the `turn` that `free_turn` gave."""
    return wp.cw_div(wp.quat_rotate_inv(turn, wp.cw_mul(moments, spin)), moments)


@wp.func
def begin_tumble(
    now: FreeJoint, offset: wp.vec3d, axes: wp.quatd, moments: wp.vec3d, dt: wp.float64
) -> Tumble:
    """Before the solve. `axes` are the principal ones, in the body."""
    tumble = Tumble()
    if float(wp.length_sq(now.spin)) > _SLOW * _SLOW:
        spin = wp.quat_rotate_inv(axes, now.spin)
        turn, momentum = free_turn(spin, moments, dt), wp.cw_mul(moments, spin)
        excess = (momentum - wp.quat_rotate_inv(turn, momentum)) / dt - wp.cross(spin, momentum)
        tumble.active = True
        tumble.torque = wp.quat_rotate(axes, excess)
        tumble.turn = axes * turn * wp.quat_inverse(axes)
        tumble.spin = wp.quat_rotate(axes, free_spin(spin, moments, turn))
        tumble.offset = offset
        tumble.orientation = now.orientation
        tumble.centre = now.position + wp.quat_rotate(now.orientation, offset)
        tumble.velocity = now.velocity + wp.quat_rotate(now.orientation, wp.cross(now.spin, offset))
        tumble.swing = wp.cross(now.spin, wp.cross(now.spin, offset))
    return tumble


@wp.func
def end_tumble(
    before: Tumble, linear: wp.vec3d, angular: wp.vec3d, spin: wp.vec3d, dt: wp.float64
) -> FreeJoint:
    """In place of Euler's step, which turns a body about one axis, and moves its origin in a straight line.

    `linear` and `angular` are the accelerations that the solver found, and `spin` is the one that they gave.
    """
    about_origin = wp.cross(angular, before.offset) + before.swing
    velocity = before.velocity + dt * (linear + wp.quat_rotate(before.orientation, about_origin))
    gained = spin - before.spin
    pushed = wp.quat_from_axis_angle(wp.normalize(gained), wp.length(gained) * dt)
    orientation = wp.normalize(before.orientation * pushed * before.turn)
    return FreeJoint(
        before.centre + dt * velocity - wp.quat_rotate(orientation, before.offset),
        orientation,
        velocity - wp.quat_rotate(orientation, wp.cross(spin, before.offset)),
        spin,
    )
