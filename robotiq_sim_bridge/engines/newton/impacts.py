"""Holds fast objects back at an impact, after MuJoCo's step on the CPU. `sweep.py` says why."""

import mujoco
import numpy as np
import warp as wp

from robotiq_sim_bridge.engines import sweep
from robotiq_sim_bridge.engines.newton.free_bodies import FreeBodies, set_pose
from robotiq_sim_bridge.engines.newton.native import Handle, contacts, three, view

_FREE = int(mujoco.mjtJoint.mjJNT_FREE)


@wp.struct
class Shapes:
    at_rest: wp.array[sweep.MovingShape]
    """What does not change of each geom."""
    vertices: wp.array[wp.vec3]
    position: wp.array[wp.vec3d]
    axes: wp.array[wp.mat33d]
    is_free: wp.array[bool]
    """From here on, for each body."""
    centre: wp.array[wp.vec3d]
    motion: wp.array[wp.spatial_vectord]
    root: wp.array[int]
    tree_centre: wp.array[wp.vec3d]
    share: wp.array[float]


def shapes(model: mujoco.MjModel, data: mujoco.MjData) -> Shapes:
    made = Shapes()
    made.at_rest, made.vertices = sweep.shapes_at_rest(model), wp.array(model.mesh_vert, dtype=wp.vec3)
    made.position, made.axes = view(data.geom_xpos, wp.vec3d), view(data.geom_xmat, wp.mat33d)
    made.is_free = wp.array(
        np.isin(range(model.nbody), model.jnt_bodyid[model.jnt_type == _FREE]), dtype=bool
    )
    made.centre, made.motion = view(data.xipos, wp.vec3d), view(data.cvel, wp.spatial_vectord)
    made.root, made.tree_centre = view(model.body_rootid, int), view(data.subtree_com, wp.vec3d)
    made.share = wp.ones(model.nbody, dtype=float)
    return made


@wp.func
def _is_carrying(of: Shapes, body: int, place: wp.vec3d) -> bool:
    if of.is_free[body]:
        return False
    motion, lever = of.motion[body], place - of.tree_centre[of.root[body]]
    return (
        float(wp.length(wp.spatial_bottom(motion) + wp.cross(wp.spatial_top(motion), lever))) > sweep.CARRIED
    )


@wp.func
def _travel(of: Shapes, bodies: FreeBodies, body: int) -> wp.vec3d:
    """Of its centre of mass in the step that has just been taken."""
    place = bodies.first_coordinate[bodies.first_joint[body]]
    orientation = wp.quatd(three(bodies.qpos, place + 4), bodies.qpos[place + 3])
    return three(bodies.qpos, place) + wp.quat_rotate(orientation, bodies.centre[body]) - of.centre[body]


@wp.func
def _moving(of: Shapes, bodies: FreeBodies, geom: int, origin: wp.vec3d, dt: wp.float64) -> sweep.MovingShape:
    shape, body = of.at_rest[geom], bodies.geom_body[geom]
    shape.position = wp.vec3(of.position[geom] - origin)
    shape.axes = wp.mat33(of.axes[geom])
    if of.is_free[body]:
        shape.pivot = wp.vec3(of.centre[body] - origin)
        shape.travel = wp.vec3(_travel(of, bodies, body))
        shape.turn = wp.vec3(dt * (bodies.axes[body] @ three(bodies.qvel, bodies.first_dof[body] + 3)))
    return shape


@wp.func
def _take_share(of: Shapes, bodies: FreeBodies, body: int, share: wp.float64, dt: wp.float64) -> None:
    spin = three(bodies.qvel, bodies.first_dof[body] + 3)
    centre = of.centre[body] + share * _travel(of, bodies, body)
    turn = wp.quat_from_axis_angle(wp.normalize(spin), share * dt * wp.length(spin))
    orientation = wp.normalize(wp.quat_from_matrix(bodies.axes[body]) * turn)
    set_pose(bodies, body, centre - wp.quat_rotate(orientation, bodies.centre[body]), orientation)


@wp.func
def hold_back(mj: Handle, of: Shapes, bodies: FreeBodies, dt: wp.float64) -> None:
    found, last = contacts(mj), wp.vec2i(-1, -1)
    any_held = bool(False)
    for index in range(found.shape[0]):
        geoms, place = found[index].geom, found[index].pos
        first, second = bodies.geom_body[geoms[0]], bodies.geom_body[geoms[1]]
        if geoms == last or _is_carrying(of, first, place) or _is_carrying(of, second, place):
            continue
        last = wp.vec2i(geoms[0], geoms[1])
        a, b = _moving(of, bodies, geoms[0], place, dt), _moving(of, bodies, geoms[1], place, dt)
        share = sweep.safe_share(a, b, of.vertices, wp.vec3(found[index].frame[0]))
        if share < 1.0:
            of.share[first] = wp.min(of.share[first], share)
            of.share[second] = wp.min(of.share[second], share)
            any_held = True
    for body in range(wp.where(any_held, of.share.shape[0], 0)):
        if of.is_free[body] and of.share[body] < 1.0:
            _take_share(of, bodies, body, wp.float64(of.share[body]), dt)
        of.share[body] = 1.0
