"""What is particular to Isaac Sim's Newton. It imports no Isaac Sim, so it is tested on real Newton."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from robotiq_sim_bridge.geometry.pose import Array, Pose, Wrench, cross

if TYPE_CHECKING:
    from isaacsim.physics.newton import MuJoCoSolverConfig, NewtonConfig

_SPARE_CONTACTS, _CONTACTS_PER_OBJECT = 200, 64
_ROWS_PER_CONTACT = 4  # Three for an elliptic cone, and room for the joints' own constraints.


def configure(config: NewtonConfig, solver: MuJoCoSolverConfig, objects: int) -> NewtonConfig:
    """Sets up Isaac Sim's Newton to simulate what the stage says, with room for this many objects."""
    # The default is added to every joint that names none, and to each free object.
    config.armature = 0.0
    config.solver_outputs.link_incoming_joint_force = True
    # Its default too. With MuJoCo Warp's own contacts, a box is squeezed askew above 120 N.
    solver.use_mujoco_contacts = False
    solver.nconmax = config.collision_cfg.rigid_contact_max = _SPARE_CONTACTS + _CONTACTS_PER_OBJECT * objects
    solver.njmax = _ROWS_PER_CONTACT * solver.nconmax
    config.solver_cfg = solver
    return config


def contact_wrench(model: Any, contacts: Any, body: str, pose: Pose) -> Wrench:
    """What Newton's contacts apply to the body at this prim path and pose, about the world's origin.

    Isaac Sim's contact views give the force, but not enough to find its torque.
    """
    count = int(contacts.rigid_contact_count.numpy()[0])
    on_first: Array = contacts.force.numpy()[:count, :3].astype(float)
    own_shapes = model.shape_body.numpy() == model.body_label.index(body)
    load = np.zeros((2, 3))
    for sign, shapes, points in (
        (1, contacts.rigid_contact_shape0, contacts.rigid_contact_point0),
        (-1, contacts.rigid_contact_shape1, contacts.rigid_contact_point1),
    ):
        own = own_shapes[shapes.numpy()[:count]]
        for point, force in zip(points.numpy()[:count][own].tolist(), sign * on_first[own], strict=True):
            load += force, cross(pose.transform(point), force)
    return Wrench(tuple(load[0].tolist()), tuple(load[1].tolist()))
