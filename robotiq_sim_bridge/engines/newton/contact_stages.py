"""Applies the contact corrections between the stages of MuJoCo's step on the CPU."""

import mujoco
import warp as wp

from robotiq_sim_bridge.engines import corrections as law
from robotiq_sim_bridge.engines.corrections import Surface
from robotiq_sim_bridge.engines.newton.native import (
    Arena,
    Call,
    Handle,
    call,
    contacts,
    integers,
    multiply_by_jacobian,
    reals,
    view,
)
from robotiq_sim_bridge.scene.scene import BOUNCE_SPEED


@wp.struct
class Colliders:
    surfaces: wp.array[Surface]
    friction: wp.array[wp.vec3d]
    solimp: wp.array[wp.types.vector(5, wp.float64)]
    axes: wp.array[wp.mat33d]
    levers: wp.array[wp.vec2]
    """For each contact, `law.twist_levers`."""
    dilation: wp.array[wp.float64]
    """For each contact, what has been taken out of its normal's reference acceleration."""


def colliders(model: mujoco.MjModel, data: mujoco.MjData, surfaces: wp.array) -> Colliders:
    made = Colliders()
    made.surfaces = surfaces
    made.friction, made.axes = view(model.geom_friction, wp.vec3d), view(data.geom_xmat, wp.mat33d)
    made.solimp = view(model.geom_solimp, wp.types.vector(5, wp.float64))
    most = model.narena // 320  # As many contacts as fit. Pages that are never touched cost nothing.
    made.levers = wp.empty(most, dtype=wp.vec2, device="cpu")
    made.dilation = wp.empty(most, dtype=wp.float64, device="cpu")
    return made


@wp.func
def set_materials(mj: Handle, of: Colliders) -> None:
    """Before the constraints are made."""
    found = contacts(mj)
    for index in range(found.shape[0]):
        first, second = found[index].geom[0], found[index].geom[1]
        a, b, contact = of.surfaces[first], of.surfaces[second], found[index]
        friction = law.pair_friction(a, b, float(of.friction[first][0]), float(of.friction[second][0]))
        rolling = law.rolling_friction(a, b)
        twisting, normal = law.twisting_friction(a, b, friction), contact.frame[0]
        contact.dim = law.contact_size(
            a, b, wp.vec3(normal @ of.axes[first]), wp.vec3(normal @ of.axes[second])
        )
        if a.is_object and b.is_object:  # The lighter one needs the higher impedance, or it sinks in.
            contact.solimp = wp.max(of.solimp[first], of.solimp[second])
        sliding = wp.float64(friction)
        contact.friction = type(contact.friction)(
            sliding, sliding, wp.float64(twisting), wp.float64(rolling), wp.float64(rolling)
        )
        found[index] = contact


@wp.func
def _patch_end(mj: Handle, start: int) -> int:
    """A patch's points lie together."""
    found = contacts(mj)
    end = int(start)
    while end < found.shape[0]:
        if found[end].geom[0] != found[start].geom[0] or found[end].geom[1] != found[start].geom[1]:
            break
        end += 1
    return end


@wp.func
def even_out_grips(mj: Handle, of: Colliders) -> None:
    """Before the constraints are made."""
    found = contacts(mj)
    start = int(0)
    while start < found.shape[0]:
        end = _patch_end(mj, start)
        if law.evens_out(of.surfaces[found[start].geom[0]], of.surfaces[found[start].geom[1]]):
            sums = wp.vec2()
            for index in range(start, end):
                depth = law.patch_weight(float(found[index].dist))
                sums += depth * wp.vec2(depth, 1.0)
            for index in range(start, end):
                contact = found[index]
                contact.dist = wp.float64(law.evened_distance(float(contact.dist), sums[0] / sums[1]))
                found[index] = contact
        start = end


@wp.func
def spread_friction(mj: Handle, of: Colliders) -> None:
    """Once they are made: moves each patch's friction in from its corners."""
    found, jacobian = contacts(mj), reals(mj, Arena.efc_J)
    start = int(0)
    while start < found.shape[0]:
        origin, moment = found[start].pos, wp.vec3()
        end = _patch_end(mj, start)
        total = float(0.0)
        for index in range(start, end):
            depth = law.patch_weight(float(found[index].dist))
            total += depth
            moment += depth * wp.vec3(found[index].pos - origin)
        for index in range(start, end):
            row, frame = found[index].efc_address, wp.mat33(found[index].frame)
            place = wp.vec3(found[index].pos - origin)
            levers = law.twist_levers(place, moment / total, frame[1], frame[2])
            of.levers[index] = levers
            if row >= 0 and end - start > 1:
                first = row * mj.nv
                width = mj.nv
                if mj.sparse:
                    first = integers(mj, Arena.efc_J_rowadr)[row]
                    width = integers(mj, Arena.efc_J_rownnz)[row]
                for entry in range(first + width, first + 2 * width):
                    spin = jacobian[entry + 2 * width]
                    jacobian[entry] = jacobian[entry] + wp.float64(levers[0]) * spin
                    jacobian[entry + width] = jacobian[entry + width] + wp.float64(levers[1]) * spin
        start = end


@wp.func
def gather_twist(mj: Handle, of: Colliders) -> None:
    """After the solve: says the same forces as MuJoCo reads them, with the friction at each corner."""
    found, force = contacts(mj), reals(mj, Arena.efc_force)
    for index in range(found.shape[0]):
        row, levers = found[index].efc_address, wp.vec2d(of.levers[index])
        if row >= 0:
            force[row + 3] = force[row + 3] + levers[0] * force[row + 1] + levers[1] * force[row + 2]


@wp.func
def damp_grips(mj: Handle, of: Colliders, dt: float) -> None:
    """Gives a pad on an object one damping along the normal, and another across it."""
    found, gains = contacts(mj), reals(mj, Arena.efc_KBIP)
    reference, speed = reals(mj, Arena.efc_aref), reals(mj, Arena.efc_vel)
    for index in range(found.shape[0]):
        row = found[index].efc_address
        a, b = of.surfaces[found[index].geom[0]], of.surfaces[found[index].geom[1]]
        if row >= 0 and law.is_grip(a, b):
            own = gains[4 * row + 1]
            damping = law.grip_damping(a, b, float(own), float(found[index].dist), float(speed[row]), dt)
            reference[row] = reference[row] + (own - wp.float64(damping)) * speed[row]
            across = wp.float64(a.friction_damping + b.friction_damping) / found[index].solimp[1]
            for axis in range(row + 1, row + 4):
                reference[axis] = -across * speed[axis]


@wp.func
def bounce(mj: Handle, of: Colliders, dt: wp.float64) -> None:
    """Asks a contact that closes in this step to part at its restitution's share of that speed."""
    found, gains = contacts(mj), reals(mj, Arena.efc_KBIP)
    reference, speed = reals(mj, Arena.efc_aref), reals(mj, Arena.efc_vel)
    for index in range(found.shape[0]):
        row = found[index].efc_address
        a, b = of.surfaces[found[index].geom[0]], of.surfaces[found[index].geom[1]]
        restitution = wp.max(a.restitution, b.restitution)
        if row < 0 or restitution == 0.0 or a.is_pad or b.is_pad:
            continue
        if float(speed[row]) < -BOUNCE_SPEED and float(found[index].dist + dt * speed[row]) < 0.0:
            # A contact achieves only its impedance's share of what it is asked.
            reference[row] = -wp.float64(1.0 + restitution) * speed[row] / (dt * gains[4 * row + 2])


@wp.func
def _remove_dilation(mj: Handle, of: Colliders, solved: bool) -> float:
    """Returns the largest change, as a multiple of what may be left.

    The slip that is left is an outcome of the solve. The first guess is that friction takes none away.
    Later ones may only fall: one that is too high lets the body sink in with no force.
    """
    found, reference, speed = contacts(mj), reals(mj, Arena.efc_aref), reals(mj, Arena.efc_vel)
    achieved = reals(mj, Arena.efc_b)
    change = float(0.0)
    for index in range(found.shape[0]):
        row, friction = found[index].efc_address, found[index].friction
        if row < 0:
            continue
        squares = wp.float64(0.0)
        for axis in range(1, found[index].dim):
            slip = wp.where(solved, achieved[row + axis], wp.float64(0.0)) - reference[row + axis]
            squares += friction[axis - 1] * friction[axis - 1] * slip * slip
        push, before = wp.sqrt(squares), wp.float64(0.0)
        if solved:
            before = of.dilation[index]
            push = wp.min(push, before)
        elif not law.dilates(float(speed[row])):
            push = wp.float64(0.0)
        of.dilation[index] = push
        reference[row] = reference[row] + before - push
        tolerance = law.dilation_tolerance(
            of.surfaces[found[index].geom[0]], of.surfaces[found[index].geom[1]]
        )
        change = wp.max(change, wp.abs(float(before - push)) / tolerance)
    return change


@wp.func
def solve_with_coulomb_friction(mj: Handle, of: Colliders, qacc: wp.array[wp.float64]) -> None:
    change = _remove_dilation(mj, of, False)
    call(mj, Call.fwdConstraint)
    solves = int(1)
    while change > 1.0 and solves <= law.REFINEMENTS:
        multiply_by_jacobian(mj, qacc, reals(mj, Arena.efc_b))  # Each solve fills efc_b anew.
        change = _remove_dilation(mj, of, True)
        if change > 1.0:
            call(mj, Call.fwdConstraint)
        solves += 1
