"""Warp kernels that run inside MuJoCo Warp's step, once its constraints are made and before they are solved.

Newton's collision pipeline knows no contact pairs, so these give the pads' contacts what
`backends/newton/pads.py` and `sliding.py` give them standalone. There is one world, whose index is 0.
"""

# Warp reads the annotations when a kernel is defined, and they are calls to it.
# mypy: disable-error-code="untyped-decorator, valid-type"

import warp as wp
from mujoco_warp._src.types import vec5

wp.set_module_options({"enable_backward": False})

_SLIDING = 1e-3  # m/s


@wp.kernel
def set_drives(
    command: wp.array(dtype=float),
    actuators: wp.array(dtype=int),
    knuckle: int,
    ctrl: wp.array2d(dtype=float),
    torque_range: wp.array2d(dtype=wp.vec2),
) -> None:
    """`command` has a target for each of `actuators`, and then the knuckle's maxForce."""
    count = actuators.shape[0]
    for index in range(count):
        ctrl[0, actuators[index]] = command[index]
    torque_range[0, knuckle] = wp.vec2(-command[count], command[count])


@wp.kernel
def damp_contacts(
    count: wp.array(dtype=int),
    geoms: wp.array(dtype=wp.vec2i),
    dimensions: wp.array(dtype=int),
    rows: wp.array2d(dtype=int),
    solref: wp.array(dtype=wp.vec2),
    solimp: wp.array(dtype=vec5),
    velocity: wp.array2d(dtype=float),
    pad_damping: wp.array(dtype=wp.vec2),
    graspable: wp.array(dtype=bool),
    reference: wp.array2d(dtype=float),
    pad_reference: wp.array(dtype=wp.vec2),
    sliding: wp.array(dtype=int),
) -> None:
    """Gives a pad on an object its two dampings, and every other contact MuJoCo's own single one.

    Newton would damp friction by the shapes' `kf`, so weakly that a shaken object slips by centimetres.
    `pad_reference` gets 1 and the normal's reference acceleration for a pad on an object, and otherwise 0.
    """
    contact = wp.tid()
    pad_reference[contact] = wp.vec2()
    normal = rows[contact, 0]
    if contact >= count[0] or normal < 0 or rows[contact, dimensions[contact] - 1] < 0:
        return
    pad = wp.vec2()
    for side in range(2):
        if graspable[geoms[contact][1 - side]]:
            pad += pad_damping[geoms[contact][side]]
    damping = 2.0 / (solimp[contact][1] * solref[contact][0])
    if pad[1] > 0.0:
        reference[0, normal] += (1.0 - pad[0]) * damping * velocity[0, normal]
        pad_reference[contact] = wp.vec2(1.0, reference[0, normal])
        damping = pad[1] / solimp[contact][1]
    for axis in range(1, dimensions[contact]):
        row = rows[contact, axis]
        reference[0, row] = -damping * velocity[0, row]
        if pad[1] > 0.0 and axis < 3 and wp.abs(velocity[0, row]) > _SLIDING:
            sliding[0] = 1


@wp.kernel
def remove_dilation(
    pad_reference: wp.array(dtype=wp.vec2),
    dimensions: wp.array(dtype=int),
    rows: wp.array2d(dtype=int),
    friction: wp.array(dtype=vec5),
    achieved: wp.array(dtype=float),
    reference: wp.array2d(dtype=float),
) -> None:
    """De Saxcé's correction, for the slip that is left if each row accelerates as in `achieved`."""
    contact = wp.tid()
    if pad_reference[contact][0] == 0.0:
        return
    squares = float(0.0)  # noqa: UP018  Warp's way to declare a variable.
    for axis in range(1, dimensions[contact]):
        row = rows[contact, axis]
        slip = friction[contact][axis - 1] * (achieved[row] - reference[0, row])
        squares += slip * slip
    reference[0, rows[contact, 0]] = pad_reference[contact][1] - wp.sqrt(squares)


@wp.kernel
def dense_row_accelerations(
    count: wp.array(dtype=int),
    jacobian: wp.array3d(dtype=float),
    qacc: wp.array2d(dtype=float),
    achieved: wp.array(dtype=float),
) -> None:
    row = wp.tid()
    if row < count[0]:
        for dof in range(qacc.shape[1]):
            achieved[row] += jacobian[0, row, dof] * qacc[0, dof]


@wp.kernel
def sparse_row_accelerations(
    count: wp.array(dtype=int),
    jacobian: wp.array3d(dtype=float),
    starts: wp.array2d(dtype=int),
    lengths: wp.array2d(dtype=int),
    columns: wp.array3d(dtype=int),
    qacc: wp.array2d(dtype=float),
    achieved: wp.array(dtype=float),
) -> None:
    row = wp.tid()
    if row < count[0]:
        for entry in range(starts[0, row], starts[0, row] + lengths[0, row]):
            achieved[row] += jacobian[0, 0, entry] * qacc[0, columns[0, 0, entry]]
