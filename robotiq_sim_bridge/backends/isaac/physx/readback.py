"""The tunable values as Isaac Sim's engine holds them: those of joints and bodies."""

from __future__ import annotations

from collections.abc import Sequence

from isaacsim.core.experimental.prims import Articulation, RigidPrim
from isaacsim.core.experimental.utils.backend import use_backend

from robotiq_sim_bridge.backends.tensor_readback import body_values, joint_values
from robotiq_sim_bridge.tuning.attributes import Readback


def read_back(robot: Articulation, joints: Sequence[str], bodies: RigidPrim) -> Readback:
    # Left to themselves, these getters fall back on reading the stage.
    with use_backend("tensor", raise_on_unsupported=True, raise_on_fallback=True):
        stiffness, damping = robot.get_dof_gains()
        lower, upper = robot.get_dof_limits()
        columns = {
            "drive.stiffness": stiffness.numpy(),
            "drive.damping": damping.numpy(),
            "drive.max_torque": robot.get_dof_max_efforts().numpy(),
            "joint.lower_limit": lower.numpy(),
            "joint.upper_limit": upper.numpy(),
            "joint.armature": robot.get_dof_armatures().numpy(),
        }
        masses, (centers, _), inertias = bodies.get_masses(), bodies.get_coms(), bodies.get_inertias()
    rows = zip(bodies.paths, masses.numpy(), centers.numpy(), inertias.numpy(), strict=True)
    return joint_values(joints, robot.dof_names, columns) | {path: body_values(*row) for path, *row in rows}
