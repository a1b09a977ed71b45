"""Moves a spinning object so that it keeps its energy and its angular momentum.

MuJoCo's Euler step takes the gyroscopic term explicitly, so a tumbling body gains energy without end, and its
implicit steps lose as much. Here MuJoCo still finds the forces, and the motion under them is done again.
"""

from __future__ import annotations

import math

import mujoco

from robotiq_sim_bridge.geometry.pose import Pose, Vector, add, cross, scale, subtract

FAST = 2.0  # rad/s. Below it, Euler's step adds less than 0.5 % of the energy in a second.
_AXES: tuple[Vector, ...] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def can_wobble(model: mujoco.MjModel, body: int) -> bool:
    """Euler's step is right for a body that turns about its own origin, and alike about every axis."""
    moments = model.body_inertia[body]
    return bool(model.body_ipos[body].any() or moments.max() > 1.001 * moments.min())


class SpinningBody:
    """Call `before` and `after` round each step."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, body: int) -> None:
        place, dof = model.jnt_qposadr[model.body_jntadr[body]], model.body_dofadr[body]
        self._qpos = data.qpos[place : place + 7]
        self._qvel, self._qacc = data.qvel[dof : dof + 6], data.qacc[dof : dof + 6]
        w, x, y, z = model.body_iquat[body].tolist()
        self._principal = Pose(tuple(model.body_ipos[body].tolist()), (x, y, z, w))
        self._moments: Vector = tuple(model.body_inertia[body].tolist())
        self._time_step: float = model.opt.timestep

    def before(self) -> None:
        self._state = self._qpos.tolist(), self._qvel.tolist()

    def after(self) -> None:
        (px, py, pz, w, x, y, z), qvel = self._state
        qacc, principal, moments, dt = self._qacc.tolist(), self._principal, self._moments, self._time_step
        # A free joint has the motion of the body's origin in the world's axes, and its spin in the body's.
        body, offset = Pose((px, py, pz), (x, y, z, w)), principal.position
        spin, spin_rate = qvel[3:], qacc[3:]
        swing = cross(spin, offset)
        velocity = add(qvel[:3], body.rotate(swing))
        acceleration = add(qacc[:3], body.rotate(add(cross(spin_rate, offset), cross(spin, swing))))
        velocity = add(velocity, scale(acceleration, dt))

        spin, spin_rate = principal.unrotate(spin), principal.unrotate(spin_rate)
        momentum = _times(moments, spin)
        torque = add(_times(moments, spin_rate), cross(spin, momentum))
        turn, momentum = _tumble(add(momentum, scale(torque, dt)), moments, dt)

        centre = body @ principal @ turn
        body = Pose(add(centre.position, scale(velocity, dt)), centre.orientation) @ principal.inverse()
        spin = principal.rotate(
            (momentum[0] / moments[0], momentum[1] / moments[1], momentum[2] / moments[2])
        )
        x, y, z, w = body.orientation
        self._qpos[:] = (*body.position, w, x, y, z)
        mujoco.mju_normalize4(self._qpos[3:])
        self._qvel[:] = (*subtract(velocity, body.rotate(cross(spin, offset))), *spin)


def _tumble(momentum: Vector, moments: Vector, dt: float) -> tuple[Pose, Vector]:
    """How a body with no torque on it turns in `dt`, and its momentum then, both in its principal axes.

    The energy splits into that of a ball with the middle moment, and a remainder about each other axis.
    Each part alone is a steady turn, so the momentum is kept exactly, and the energy's error never grows.
    """
    least, middle, most = sorted(range(3), key=moments.__getitem__)
    size = math.hypot(*momentum)
    turn = Pose.about(scale(momentum, 1 / size), size / moments[middle] * dt) if size else Pose()
    for axis, time in ((most, dt / 2), (least, dt), (most, dt / 2)):
        part = Pose.about(_AXES[axis], momentum[axis] * (1 / moments[axis] - 1 / moments[middle]) * time)
        turn, momentum = turn @ part, part.unrotate(momentum)
    return turn, momentum


def _times(a: Vector, b: Vector) -> Vector:
    return (a[0] * b[0], a[1] * b[1], a[2] * b[2])
