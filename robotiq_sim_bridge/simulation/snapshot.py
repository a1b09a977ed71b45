"""Everything that is measured on the simulation at one instant."""

from __future__ import annotations

from dataclasses import dataclass

from robotiq_sim_bridge.control.arm.goal import ArmStatus
from robotiq_sim_bridge.control.gripper.goal import Detection, GripperStatus
from robotiq_sim_bridge.geometry.pose import Array, Wrench


@dataclass(frozen=True)
class Snapshot:
    time: float
    positions: Array
    velocities: Array
    efforts: Array
    """Of `robot.ALL_JOINTS`, unclamped. The effort is the drive's torque, so zero where there is no drive."""
    gap: float
    force: float
    """The magnitude of the two pads' mean normal force."""
    arm: ArmStatus
    gripper: GripperStatus
    pads: tuple[Wrench, Wrench]
    """What the left and the right pad apply to what they touch, each in its own frame."""
    flange: Wrench
    """The load on the flange, in `tool0`."""
    body_poses: Array
    """A row of x, y, z, qx, qy, qz, qw in `world` for each of `rig.bodies`. `rig.links` finds the links."""
    object_poses: Array
    """The same for each object of the scene, fixed ones included."""
    object_twists: Array
    """For each object, its linear and then its angular velocity, in the world's axes."""

    @property
    def detection(self) -> Detection:
        return self.gripper.detection
