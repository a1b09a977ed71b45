"""Newton or PhysX inside Isaac Sim, behind the engine protocol."""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np

from robotiq_sim_bridge.backends.isaac.app import application, select_backend
from robotiq_sim_bridge.backends.protocol import Engine, PadState
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.pose import Array, Pose, Twist, Wrench
from robotiq_sim_bridge.robot.robot import DRIVEN
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.stage.rig import CellStage
from robotiq_sim_bridge.tuning.attributes import Readback

_XYZW = [1, 2, 3, 0]
_FRAME_GAP = 1 / 30  # Wall seconds between two frames, which the physics keeps however slow a frame is.


class IsaacEngine:
    def __init__(self, options: SimulationOptions) -> None:
        self._options, self._frame_due = options, 0.0
        self._app = application(options.headless)
        select_backend(options.backend)

    def load(self, stage: CellStage) -> None:
        from robotiq_sim_bridge.backends.isaac.playing_stage import PlayingStage

        self._cell, self._rig = PlayingStage(self._options, stage), stage.rig
        self._robot, self._dofs = self._cell.robot, self._cell.dofs
        self._driven = self._dofs[: DRIVEN + 1]
        self._velocities: Array = np.zeros(len(self._dofs))
        self._stepped, self._frame_due = False, 0.0
        self.idle()  # The first frame compiles shaders, and only a load may take that long.

    def reset(self) -> None:
        self._stepped = False

    def drive_gripper(self, velocity: float, max_torque: float) -> None:
        self._robot.set_dof_velocity_targets(float(velocity), dof_indices=self._dofs[DRIVEN])
        self._robot.set_dof_max_efforts(float(max_torque), dof_indices=self._dofs[DRIVEN])

    def step(self, arm_targets: Array) -> None:
        for index, targets in enumerate(arm_targets, 1):
            if index == len(arm_targets):
                before = self.joint_positions()
            self._robot.set_dof_position_targets(targets[:DRIVEN], dof_indices=self._dofs[:DRIVEN])
            self._robot.set_dof_velocity_targets(targets[DRIVEN:], dof_indices=self._dofs[:DRIVEN])
            self._cell.step()
        # From positions, as PhysX reports a velocity for a joint that has stalled.
        self._velocities = (self.joint_positions() - before) / self._options.time_step
        self._stepped = True
        if not np.isfinite(self.body_poses()).all():
            raise BridgeError(
                "The simulation turned non-finite. Look for an extreme mass, speed or tuning value."
            )

    def joint_positions(self) -> Array:
        return self._robot.get_dof_positions(dof_indices=self._dofs).numpy()[0].astype(float)

    def joint_velocities(self) -> Array:
        return self._velocities.copy()

    def drive_torques(self) -> Array:
        """From the drives' law, as Isaac Sim reports only feed-forward efforts and joint loads."""
        robot, driven = self._robot, self._driven
        stiffness, damping = (gains.numpy()[0] for gains in robot.get_dof_gains(dof_indices=driven))
        position = robot.get_dof_position_targets(dof_indices=driven).numpy()[0]
        velocity = robot.get_dof_velocity_targets(dof_indices=driven).numpy()[0]
        limit = robot.get_dof_max_efforts(dof_indices=driven).numpy()[0]
        spring = stiffness * (position - self.joint_positions()[: len(driven)])
        return np.clip(spring + damping * (velocity - self.joint_velocities()[: len(driven)]), -limit, limit)

    def pad_states(self) -> tuple[PadState, PadState]:
        left, right = (
            PadState(pose, self._cell.contact_wrench(pad, pose) if self._stepped else Wrench())
            for pad, pose in zip(self._rig.pads, self._poses(self._rig.pads), strict=True)
        )
        return left, right

    def flange_load(self) -> Wrench:
        load = self._robot.get_link_incoming_joint_force(link_indices=self._cell.mounted_link)
        on_gripper = Wrench(*(tuple(part.numpy()[0, 0].tolist()) for part in load))
        (body,) = self._poses([self._rig.mounted])
        return on_gripper.seen_from((body @ self._cell.mount_frame).inverse()).reaction()

    def body_poses(self) -> Array:
        positions, orientations = self._cell.bodies.get_world_poses()
        return np.hstack((positions.numpy(), orientations.numpy()[:, _XYZW])).astype(float)

    def object_twists(self) -> Array:
        linear, angular = self._cell.bodies.get_velocities()
        return np.hstack((linear.numpy(), angular.numpy()))[len(self._rig.bodies) :].astype(float)

    def set_joints(self, positions: Sequence[float], velocities: Sequence[float]) -> None:
        # Setting a state also sets the drives' targets to it, and on PhysX a finger's spring is a drive.
        targets = self._robot.get_dof_position_targets().numpy()
        self._robot.set_dof_positions(list(positions), dof_indices=self._dofs)
        self._robot.set_dof_velocities(list(velocities), dof_indices=self._dofs)
        self._robot.set_dof_position_targets(targets)
        self._robot.set_dof_velocity_targets(0.0)
        self._velocities = np.array(velocities, dtype=float)

    def set_object(self, index: int, pose: Pose, twist: Twist) -> None:
        body, (x, y, z, w) = len(self._rig.bodies) + index, pose.orientation
        self._cell.bodies.set_world_poses(list(pose.position), [w, x, y, z], indices=body)
        self._cell.bodies.set_velocities(list(twist.linear), list(twist.angular), indices=body)

    def read_back(self) -> Readback:
        from robotiq_sim_bridge.backends.isaac.readback import read_back

        return read_back(self._robot, self._rig.joints, self._cell.bodies)

    def idle(self) -> None:
        if self._options.headless or time.monotonic() < self._frame_due:
            return
        self._cell.draw()
        self._frame_due = time.monotonic() + _FRAME_GAP
        if not (self._app.is_running() and self._cell.is_playing()):
            raise BridgeError(
                "Isaac Sim's window was closed, or its timeline stopped. Launch again, and pause or reset "
                "with the bridge's own services."
            )

    def close(self) -> None:
        self._cell.stop()

    def _poses(self, bodies: Sequence[str]) -> list[Pose]:
        rows = self.body_poses()
        return [Pose.from_row(rows[self._rig.bodies.index(body)].tolist()) for body in bodies]


def start(options: SimulationOptions) -> Engine:
    return IsaacEngine(options)
