"""Keeps light objects steady in a pinch, and tumbling ones true, in MuJoCo's step on the CPU."""

from collections.abc import Sequence

import mujoco
import numpy as np
import warp as wp

from robotiq_sim_bridge.engines import corrections as law
from robotiq_sim_bridge.engines.corrections import Surface
from robotiq_sim_bridge.engines.newton.contact_layer import LIGHT, UNSTEADY
from robotiq_sim_bridge.engines.newton.native import Handle, contacts, rotation, set_three, three, view
from robotiq_sim_bridge.engines.tumbling import FreeJoint, Tumble, begin_tumble, end_tumble

# With its usual tolerance, the solver stops before so small an inertia is balanced, and throws the part out.
_TOLERANCE = 1e-14
_STEADY = 0.5  # kg


def harden_light_parts(model: mujoco.MjModel, objects: Sequence[int]) -> None:
    """MuJoCo softens a contact by each body's inverse mass. That figure is capped here; the mass stays."""
    for body in objects:
        if (mass := model.body_mass[body]) < 0.999 * LIGHT:
            model.body_invweight0[body] *= mass / LIGHT
            model.opt.tolerance = min(model.opt.tolerance, _TOLERANCE)


@wp.struct
class FreeBodies:
    any_light: bool
    is_light: wp.array[bool]
    """For each body. The links of a model are not."""
    wobbly: wp.array[int]
    tumbling: wp.array[Tumble]
    """One for each of `wobbly`."""
    geom_body: wp.array[int]
    first_joint: wp.array[int]
    first_dof: wp.array[int]
    first_coordinate: wp.array[int]
    mass: wp.array[wp.float64]
    moments: wp.array[wp.vec3d]
    centre: wp.array[wp.vec3d]
    principal_axes: wp.array[wp.vec4d]
    axes: wp.array[wp.mat33d]
    inertia: wp.array[wp.float64]
    inertia_rows: wp.array[int]
    qpos: wp.array[wp.float64]
    qvel: wp.array[wp.float64]
    qacc: wp.array[wp.float64]
    bias: wp.array[wp.float64]


def free_bodies(model: mujoco.MjModel, data: mujoco.MjData, objects: Sequence[int]) -> FreeBodies:
    euler = model.opt.integrator == mujoco.mjtIntegrator.mjINT_EULER
    # Euler's step is right for a body that turns about its own origin, and alike about every axis.
    uneven = model.body_ipos.any(axis=1) | (
        np.ptp(model.body_inertia, axis=1) > 1e-3 * model.body_inertia[:, 0]
    )
    made = FreeBodies()
    light = np.isin(range(model.nbody), objects) & (model.body_mass < UNSTEADY)
    made.any_light, made.is_light = bool(light.any()), wp.array(light, dtype=bool, device="cpu")
    made.wobbly = wp.array([body for body in objects if euler and uneven[body]], dtype=int, device="cpu")
    made.tumbling = wp.zeros(len(made.wobbly), dtype=Tumble, device="cpu")
    made.geom_body, made.inertia_rows = view(model.geom_bodyid, int), view(model.M_rowadr, int)
    made.first_joint, made.first_dof = view(model.body_jntadr, int), view(model.body_dofadr, int)
    made.first_coordinate, made.mass = view(model.jnt_qposadr, int), view(model.body_mass)
    made.moments, made.centre = view(model.body_inertia, wp.vec3d), view(model.body_ipos, wp.vec3d)
    made.principal_axes, made.axes = view(model.body_iquat, wp.vec4d), view(data.xmat, wp.mat33d)
    made.qpos, made.qvel, made.qacc = view(data.qpos), view(data.qvel), view(data.qacc)
    made.inertia, made.bias = view(data.M), view(data.qfrc_bias)
    return made


@wp.func
def steady_light_parts(mj: Handle, of: FreeBodies, surfaces: wp.array[Surface]) -> None:
    """Gives a light object that a pad touches the inertia of a heavier one against rocking on that pad.

    Where two faces are almost parallel, MuJoCo often finds only one point of their contact. An object with
    no inertia rocks about that point and bears no force, so the pads close right through it. About the
    closing axis, which is the only one that a pinched object can turn about, its inertia stays its own.
    """
    if not of.any_light:
        return
    found = contacts(mj)
    last = int(-1)
    for index in range(found.shape[0]):
        first, second = found[index].geom[0], found[index].geom[1]
        body = of.geom_body[wp.where(surfaces[first].is_pad, second, first)]
        if not law.is_grip(surfaces[first], surfaces[second]) or body == last:
            continue
        if not of.is_light[body]:
            continue
        last = body
        normal, moments = found[index].frame[0] @ of.axes[body], of.moments[body]
        mean = (moments[0] + moments[1] + moments[2]) / wp.float64(3.0)
        added = mean * (wp.float64(_STEADY) / of.mass[body] - wp.float64(1.0))
        for row in range(3):
            start = of.inertia_rows[of.first_dof[body] + 3 + row] + 3
            for column in range(row + 1):
                across = wp.float64(wp.where(row == column, 1.0, 0.0)) - normal[row] * normal[column]
                of.inertia[start + column] = of.inertia[start + column] + added * across


@wp.func
def correct_gyroscopic_torque(of: FreeBodies, dt: wp.float64) -> None:
    """Before the solve."""
    for index in range(of.wobbly.shape[0]):
        body = of.wobbly[index]
        dof, place = of.first_dof[body], of.first_coordinate[of.first_joint[body]]
        orientation = wp.quatd(three(of.qpos, place + 4), of.qpos[place + 3])
        now = FreeJoint(three(of.qpos, place), orientation, three(of.qvel, dof), three(of.qvel, dof + 3))
        tumble = begin_tumble(now, of.centre[body], rotation(of.principal_axes[body]), of.moments[body], dt)
        set_three(of.bias, dof + 3, three(of.bias, dof + 3) + tumble.torque)
        of.tumbling[index] = tumble


@wp.func
def finish_tumble(of: FreeBodies, dt: wp.float64) -> None:
    """After Euler's step."""
    for index in range(of.wobbly.shape[0]):
        if of.tumbling[index].active:
            body = of.wobbly[index]
            dof = of.first_dof[body]
            now = end_tumble(
                of.tumbling[index], three(of.qacc, dof), three(of.qacc, dof + 3), three(of.qvel, dof + 3), dt
            )
            set_pose(of, body, now.position, now.orientation)
            set_three(of.qvel, dof, now.velocity)


@wp.func
def set_pose(of: FreeBodies, body: int, position: wp.vec3d, orientation: wp.quatd) -> None:
    place = of.first_coordinate[of.first_joint[body]]
    set_three(of.qpos, place, position)
    of.qpos[place + 3] = orientation[3]
    set_three(of.qpos, place + 4, wp.vec3d(orientation[0], orientation[1], orientation[2]))
