"""The robot's links and then the objects, in one view of Isaac Sim's PhysX."""

from __future__ import annotations

import numpy as np
from isaacsim.core.experimental.prims import RigidPrim

from robotiq_sim_bridge.backends.physx import spin
from robotiq_sim_bridge.geometry.pose import Array, Pose, Twist, Wrench
from robotiq_sim_bridge.stage.rig import CellStage

_XYZW = [1, 2, 3, 0]


class Bodies:
    def __init__(self, stage: CellStage, time_step: float) -> None:
        self.view = RigidPrim([*stage.rig.bodies, *stage.objects])
        self._links, self._time_step = len(stage.rig.bodies), time_step
        self.wrenches: dict[int, Wrench] = {}
        """By the object's index."""

    def poses(self) -> Array:
        positions, orientations = self.view.get_world_poses()
        return np.hstack((positions.numpy(), orientations.numpy()[:, _XYZW])).astype(float)

    def object_twists(self) -> Array:
        linear, angular = self.view.get_velocities()
        return np.hstack((linear.numpy(), angular.numpy()))[self._links :].astype(float)

    def set_object(self, index: int, pose: Pose, twist: Twist) -> None:
        body, (x, y, z, w) = self._links + index, pose.orientation
        self.view.set_world_poses(list(pose.position), [w, x, y, z], indices=body)
        self.view.set_velocities(list(twist.linear), list(twist.angular), indices=body)

    def before_step(self) -> None:
        if self.wrenches:  # PhysX forgets a load after each step.
            self._apply_wrenches()
        for body, twist in enumerate(self.object_twists(), self._links):
            if spin.SLOWEST < np.linalg.norm(twist[3:]) * self._time_step < spin.FASTEST:
                axes = Pose.from_row(self.poses()[body].tolist()).rotation_matrix()
                inertia = self.view.get_inertias(indices=body).numpy().reshape(3, 3).astype(float)
                corrected = axes @ spin.corrected_spin(twist[3:] @ axes, inertia, self._time_step)
                self.view.set_velocities(twist[:3], corrected, indices=body)

    def _apply_wrenches(self) -> None:
        bodies, poses = [self._links + index for index in self.wrenches], self.poses()
        offsets = self.view.get_coms()[0].numpy()
        centres = [Pose.from_row(poses[body].tolist()).transform(offsets[body].tolist()) for body in bodies]
        loads = np.array(list(self.wrenches.values()))
        self.view.apply_forces_and_torques_at_pos(
            loads[:, 0], loads[:, 1], positions=np.array(centres), indices=bodies
        )
