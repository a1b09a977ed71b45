"""Keeps tumbling objects true, and fast ones from passing through others, in MuJoCo Warp's step."""

import warp as wp

from robotiq_sim_bridge.engines import sweep
from robotiq_sim_bridge.engines.tumbling import FreeJoint, Tumble, begin_tumble, end_tumble
from robotiq_sim_bridge.engines.warp.contacts import Contacts, from_mujoco, geom_axes

wp.set_module_options({"enable_backward": False, "max_unroll": 0})


@wp.struct
class Bodies:
    """MuJoCo Warp's arrays under its own names, but for the first six."""

    free: wp.array(dtype=int)
    coordinates: wp.array(dtype=int)
    """For each body, where its free joint is in `qpos`, or -1."""
    shapes: wp.array(dtype=sweep.MovingShape)
    vertices: wp.array(dtype=wp.vec3)
    share: wp.array2d(dtype=float)
    tumbles: wp.array2d(dtype=Tumble)
    geom_bodyid: wp.array(dtype=int)
    body_dofadr: wp.array(dtype=int)
    body_rootid: wp.array(dtype=int)
    body_inertia: wp.array2d(dtype=wp.vec3)
    body_iquat: wp.array2d(dtype=wp.quat)
    body_ipos: wp.array2d(dtype=wp.vec3)
    qpos: wp.array2d(dtype=float)
    qvel: wp.array2d(dtype=float)
    qacc: wp.array2d(dtype=float)
    qfrc_bias: wp.array2d(dtype=float)
    xquat: wp.array2d(dtype=wp.quat)
    xipos: wp.array2d(dtype=wp.vec3)
    cvel: wp.array2d(dtype=wp.spatial_vector)
    subtree_com: wp.array2d(dtype=wp.vec3)


@wp.func
def _three(row: wp.array(dtype=float), start: int) -> wp.vec3:
    return wp.vec3(row[start], row[start + 1], row[start + 2])


@wp.func
def _set_three(row: wp.array(dtype=float), start: int, values: wp.vec3) -> None:
    for axis in range(3):
        row[start + axis] = values[axis]


@wp.func
def _set_pose(of: Bodies, world: int, body: int, position: wp.vec3, orientation: wp.quat) -> None:
    at = of.coordinates[body]
    _set_three(of.qpos[world], at, position)
    of.qpos[world, at + 3] = orientation[3]
    _set_three(of.qpos[world], at + 4, wp.vec3(orientation[0], orientation[1], orientation[2]))


@wp.func
def _offset(of: Bodies, world: int, body: int) -> wp.vec3:
    return of.body_ipos[world % of.body_ipos.shape[0], body]


@wp.kernel
def look_ahead(
    shapes: wp.array(dtype=int),
    shape_body: wp.array(dtype=int),
    radii: wp.array(dtype=float),
    body_qd: wp.array(dtype=wp.spatial_vector),
    dt: float,
    gaps: wp.array(dtype=float),
) -> None:
    """Has Newton report the contacts that each of these `shapes` could make within the step."""
    shape = shapes[wp.tid()]
    motion = body_qd[shape_body[shape]]
    travel = dt * (wp.length(wp.spatial_top(motion)) + wp.length(wp.spatial_bottom(motion)) * radii[shape])
    gaps[shape] = wp.where(travel > sweep.DEPTH, wp.min(travel, 0.05), 0.0)


@wp.kernel
def correct_gyroscopic_torque(of: Bodies, dt: wp.float64) -> None:
    """Before the solve."""
    world, index = wp.tid()
    body, qvel = of.free[index], of.qvel[world]
    dof, axes = of.body_dofadr[body], from_mujoco(of.body_iquat[world % of.body_iquat.shape[0], body])
    now = FreeJoint(
        wp.vec3d(_three(of.qpos[world], of.coordinates[body])),
        wp.quatd(from_mujoco(of.xquat[world, body])),
        wp.vec3d(_three(qvel, dof)),
        wp.vec3d(_three(qvel, dof + 3)),
    )
    moments = wp.vec3d(of.body_inertia[world % of.body_inertia.shape[0], body])
    tumble = begin_tumble(now, wp.vec3d(_offset(of, world, body)), wp.normalize(wp.quatd(axes)), moments, dt)
    _set_three(of.qfrc_bias[world], dof + 3, _three(of.qfrc_bias[world], dof + 3) + wp.vec3(tumble.torque))
    of.tumbles[world, index] = tumble


@wp.kernel
def finish_tumble(of: Bodies, dt: wp.float64) -> None:
    """After Euler's step."""
    world, index = wp.tid()
    if of.tumbles[world, index].active:
        body, qacc, qvel = of.free[index], of.qacc[world], of.qvel[world]
        dof = of.body_dofadr[body]
        linear, angular = wp.vec3d(_three(qacc, dof)), wp.vec3d(_three(qacc, dof + 3))
        now = end_tumble(of.tumbles[world, index], linear, angular, wp.vec3d(_three(qvel, dof + 3)), dt)
        _set_pose(of, world, body, wp.vec3(now.position), wp.quat(now.orientation))
        _set_three(qvel, dof, wp.vec3(now.velocity))


@wp.func
def _travel(of: Bodies, world: int, body: int) -> wp.vec3:
    """Of its centre of mass in the step that has just been taken."""
    qpos, at = of.qpos[world], of.coordinates[body]
    centre = wp.quat_rotate(wp.quat(_three(qpos, at + 4), qpos[at + 3]), _offset(of, world, body))
    return _three(qpos, at) + centre - of.xipos[world, body]


@wp.func
def _moving(of: Bodies, contacts: Contacts, world: int, geom: int, dt: float) -> sweep.MovingShape:
    shape = of.shapes[geom]
    body = of.geom_bodyid[geom]
    shape.position = contacts.geom_xpos[world, geom]
    shape.axes = geom_axes(contacts, world, geom)
    shape.pivot = of.xipos[world, body]
    if of.coordinates[body] >= 0:
        shape.travel = _travel(of, world, body)
        spin = _three(of.qvel[world], of.body_dofadr[body] + 3)
        shape.turn = dt * wp.quat_rotate(from_mujoco(of.xquat[world, body]), spin)
    return shape


@wp.func
def _is_carrying(of: Bodies, world: int, body: int, place: wp.vec3) -> bool:
    motion, lever = of.cvel[world, body], place - of.subtree_com[world, of.body_rootid[body]]
    speed = wp.length(wp.spatial_bottom(motion) + wp.cross(wp.spatial_top(motion), lever))
    return of.coordinates[body] < 0 and speed > sweep.CARRIED


@wp.kernel
def find_impacts(of: Bodies, contacts: Contacts, dt: float) -> None:
    """After Euler's step, with a thread for each contact."""
    contact = wp.tid()
    if contact >= contacts.nacon[0]:
        return
    world, geoms, place = contacts.worldid[contact], contacts.geom[contact], contacts.pos[contact]
    first, second = of.geom_bodyid[geoms[0]], of.geom_bodyid[geoms[1]]
    if not (_is_carrying(of, world, first, place) or _is_carrying(of, world, second, place)):
        a, b = _moving(of, contacts, world, geoms[0], dt), _moving(of, contacts, world, geoms[1], dt)
        share = sweep.safe_share(a, b, of.vertices, contacts.frame[contact][0])
        wp.atomic_min(of.share, world, first, share)
        wp.atomic_min(of.share, world, second, share)


@wp.kernel
def hold_back(of: Bodies, dt: float) -> None:
    world, index = wp.tid()
    body = of.free[index]
    share = float(of.share[world, body])
    of.share[world, body] = 1.0
    if share < 1.0:
        spin = _three(of.qvel[world], of.body_dofadr[body] + 3)
        turn = wp.quat_from_axis_angle(wp.normalize(spin), share * dt * wp.length(spin))
        orientation = wp.normalize(from_mujoco(of.xquat[world, body]) * turn)
        centre = of.xipos[world, body] + share * _travel(of, world, body)
        _set_pose(
            of, world, body, centre - wp.quat_rotate(orientation, _offset(of, world, body)), orientation
        )
