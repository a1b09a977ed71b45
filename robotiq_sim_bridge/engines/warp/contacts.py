"""Applies the contact corrections inside MuJoCo Warp's step. Each kernel has a thread for each contact."""

import warp as wp
from mujoco_warp._src.types import vec5

from robotiq_sim_bridge.core.pose import GRAVITY
from robotiq_sim_bridge.engines import corrections as law
from robotiq_sim_bridge.engines.corrections import Surface

wp.set_module_options({"enable_backward": False, "max_unroll": 0})


@wp.struct
class Contacts:
    """MuJoCo Warp's arrays under its own names, but for the first six."""

    surfaces: wp.array(dtype=Surface)
    patches: wp.array3d(dtype=vec5)
    """By world and two geoms: the sums of depth times place, of depth, and of its square."""
    levers: wp.array(dtype=wp.vec2)
    dilation: wp.array(dtype=wp.vec2)
    """What has been taken out of the normal's reference acceleration, and what should be."""
    unsettled: wp.array2d(dtype=wp.bool)
    """By solve and world: whether a dilation has changed by more than its tolerance."""
    elliptic: bool
    nacon: wp.array(dtype=int)
    worldid: wp.array(dtype=int)
    geom: wp.array(dtype=wp.vec2i)
    dist: wp.array(dtype=float)
    pos: wp.array(dtype=wp.vec3)
    frame: wp.array(dtype=wp.mat33)
    dim: wp.array(dtype=int)
    friction: wp.array(dtype=vec5)
    solref: wp.array(dtype=wp.vec2)
    solimp: wp.array(dtype=vec5)
    efc_address: wp.array2d(dtype=int)
    geom_friction: wp.array2d(dtype=wp.vec3)
    geom_solimp: wp.array2d(dtype=vec5)
    geom_xpos: wp.array2d(dtype=wp.vec3)
    geom_quat: wp.array2d(dtype=wp.quat)
    geom_bodyid: wp.array(dtype=int)
    xquat: wp.array2d(dtype=wp.quat)


@wp.struct
class Rows:
    """Of the constraints. The last three say where a row of a sparse `J` is."""

    J: wp.array3d(dtype=float)
    vel: wp.array2d(dtype=float)
    aref: wp.array2d(dtype=float)
    force: wp.array2d(dtype=float)
    qacc_warmstart: wp.array2d(dtype=float)
    sparse: bool
    J_rowadr: wp.array2d(dtype=int)
    J_rownnz: wp.array2d(dtype=int)
    J_colind: wp.array3d(dtype=int)


@wp.func
def from_mujoco(stored: wp.quat) -> wp.quat:
    """MuJoCo has w first."""
    return wp.quat(stored[1], stored[2], stored[3], stored[0])


@wp.func
def geom_axes(of: Contacts, world: int, geom: int) -> wp.mat33:
    own = from_mujoco(of.geom_quat[world % of.geom_quat.shape[0], geom])
    return wp.quat_to_matrix(from_mujoco(of.xquat[world, of.geom_bodyid[geom]]) * own)


@wp.func
def _is_solved(of: Contacts, contact: int) -> bool:
    """Whether it has all its rows."""
    if contact >= of.nacon[0]:
        return False
    return of.efc_address[contact, 0] >= 0 and of.efc_address[contact, of.dim[contact] - 1] >= 0


@wp.kernel
def set_materials(of: Contacts) -> None:
    """Before the constraints are made. It also sums each patch."""
    contact = wp.tid()
    if contact >= of.nacon[0]:
        return
    world, first, second = of.worldid[contact], of.geom[contact][0], of.geom[contact][1]
    a, b, own = of.surfaces[first], of.surfaces[second], world % of.geom_friction.shape[0]
    sliding = law.pair_friction(a, b, of.geom_friction[own, first][0], of.geom_friction[own, second][0])
    rolling, normal = law.rolling_friction(a, b), of.frame[contact][0]
    of.friction[contact] = vec5(sliding, sliding, law.twisting_friction(a, b, sliding), rolling, rolling)
    if of.elliptic:
        size = law.contact_size(
            a, b, normal @ geom_axes(of, world, first), normal @ geom_axes(of, world, second)
        )
        of.dim[contact] = wp.min(size, of.efc_address.shape[1])
    if a.is_object and b.is_object:
        row = world % of.geom_solimp.shape[0]
        of.solimp[contact] = wp.max(of.geom_solimp[row, first], of.geom_solimp[row, second])
    depth, place = law.patch_weight(of.dist[contact]), of.pos[contact]
    wp.atomic_add(of.patches, world, first, second, vec5(place[0], place[1], place[2], 1.0, depth) * depth)


@wp.kernel
def even_out_grips(of: Contacts) -> None:
    """After `set_materials`."""
    contact = wp.tid()
    if contact < of.nacon[0]:
        first, second = of.geom[contact][0], of.geom[contact][1]
        if law.evens_out(of.surfaces[first], of.surfaces[second]):
            patch = of.patches[of.worldid[contact], first, second]
            of.dist[contact] = law.evened_distance(of.dist[contact], patch[4] / patch[3])


@wp.func
def _spread(rows: Rows, world: int, row: int, spin: int, lever: float) -> None:
    """Adds the row of `spin` to `row`."""
    if rows.sparse:
        for entry in range(rows.J_rownnz[world, row]):
            at, other = rows.J_rowadr[world, row] + entry, rows.J_rowadr[world, spin] + entry
            rows.J[world, 0, at] = rows.J[world, 0, at] + lever * rows.J[world, 0, other]
    else:
        for dof in range(rows.qacc_warmstart.shape[1]):
            rows.J[world, row, dof] = rows.J[world, row, dof] + lever * rows.J[world, spin, dof]
    rows.vel[world, row] = rows.vel[world, row] + lever * rows.vel[world, spin]


@wp.func
def _slip_left(of: Contacts, rows: Rows, contact: int) -> float:
    """With the accelerations of the latest solve, and weighted by the friction."""
    world, accelerations = of.worldid[contact], rows.qacc_warmstart[of.worldid[contact]]
    squares = float(0.0)
    for axis in range(1, of.dim[contact]):
        row, friction = of.efc_address[contact, axis], of.friction[contact][axis - 1]
        slip = -rows.aref[world, row]
        if rows.sparse:
            for entry in range(rows.J_rownnz[world, row]):
                at = rows.J_rowadr[world, row] + entry
                slip += rows.J[world, 0, at] * accelerations[rows.J_colind[world, 0, at]]
        else:
            for dof in range(accelerations.shape[0]):
                slip += rows.J[world, row, dof] * accelerations[dof]
        squares += friction * friction * slip * slip
    return wp.sqrt(squares)


@wp.func
def _note_change(of: Contacts, contact: int, solve: int, change: float) -> None:
    geoms = of.geom[contact]
    if change > law.dilation_tolerance(of.surfaces[geoms[0]], of.surfaces[geoms[1]]):
        of.unsettled[solve, of.worldid[contact]] = True


@wp.kernel
def correct_rows(of: Contacts, rows: Rows, dt: float, refined: bool) -> None:
    """Between making the constraints and solving them.

    Newton would damp friction by the shapes' `kf`, so weakly that a shaken object slips by centimetres.
    Unless the solve will be `refined`, the slip that it will leave is guessed from the last step.
    """
    contact = wp.tid()
    of.levers[contact] = wp.vec2()
    if not _is_solved(of, contact):
        return
    world, first, second = of.worldid[contact], of.geom[contact][0], of.geom[contact][1]
    a, b, patch, normal = (
        of.surfaces[first],
        of.surfaces[second],
        of.patches[world, first, second],
        of.efc_address[contact, 0],
    )
    if of.dim[contact] > 3:
        centre = wp.vec3(patch[0], patch[1], patch[2]) / patch[3]
        of.levers[contact] = law.twist_levers(
            of.pos[contact], centre, of.frame[contact][1], of.frame[contact][2]
        )
    own = 2.0 / (of.solimp[contact][1] * wp.max(of.solref[contact][0], 2.0 * dt))
    speed, grip = rows.vel[world, normal], law.is_grip(a, b)
    along = wp.where(grip, law.grip_damping(a, b, own, of.dist[contact], speed, dt), own)
    across = wp.where(grip, (a.friction_damping + b.friction_damping) / of.solimp[contact][1], own)
    unresisted = float(0.0)
    for axis in range(1, of.dim[contact]):
        row, friction = of.efc_address[contact, axis], of.friction[contact][axis - 1]
        if axis < 3 and of.dim[contact] > 3:
            _spread(rows, world, row, of.efc_address[contact, 3], of.levers[contact][axis - 1])
        reference = -across * rows.vel[world, row]
        rows.aref[world, row] = reference
        unresisted += (friction * reference) * (friction * reference)
    dilation = wp.where(law.dilates(speed), wp.sqrt(unresisted), 0.0)
    if refined:
        of.dilation[contact] = wp.vec2(dilation)
        _note_change(of, contact, 0, dilation)
    elif law.dilates(speed):  # It may gather speed, as on a slope.
        dilation = wp.min(_slip_left(of, rows, contact), dilation + GRAVITY * of.friction[contact][0])
    rows.aref[world, normal] = rows.aref[world, normal] + (own - along) * speed - dilation


@wp.kernel
def estimate_dilation(of: Contacts, rows: Rows, solve: int) -> None:
    """From the solve before this one. It may only fall: one that is too high lets the body sink in."""
    contact = wp.tid()
    if _is_solved(of, contact) and of.unsettled[solve - 1, of.worldid[contact]]:
        before = of.dilation[contact][0]
        now = wp.min(_slip_left(of, rows, contact), before)
        of.dilation[contact] = wp.vec2(before, now)
        _note_change(of, contact, solve, before - now)


@wp.kernel
def update_dilation(of: Contacts, rows: Rows, solve: int) -> None:
    """Only in the worlds in which a single cell would solve again."""
    contact = wp.tid()
    if _is_solved(of, contact) and of.unsettled[solve, of.worldid[contact]]:
        world, row, dilation = of.worldid[contact], of.efc_address[contact, 0], of.dilation[contact]
        rows.aref[world, row] = rows.aref[world, row] + dilation[0] - dilation[1]
        of.dilation[contact] = wp.vec2(dilation[1])


@wp.kernel
def finish(of: Contacts, rows: Rows) -> None:
    """After the solve: says the same forces as MuJoCo reads them, with the friction at each corner."""
    contact = wp.tid()
    if contact >= of.nacon[0]:
        return
    world, levers, at = of.worldid[contact], of.levers[contact], of.efc_address[contact]
    of.patches[world, of.geom[contact][0], of.geom[contact][1]] = vec5()
    if of.elliptic and of.dim[contact] > 3 and _is_solved(of, contact):
        twist = levers[0] * rows.force[world, at[1]] + levers[1] * rows.force[world, at[2]]
        rows.force[world, at[3]] = rows.force[world, at[3]] + twist
