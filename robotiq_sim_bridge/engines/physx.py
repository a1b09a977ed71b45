"""PhysX, standalone: NVIDIA's ovphysx on the CPU."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from ovphysx.types import TensorType
from pxr import Usd, UsdPhysics

from robotiq_sim_bridge.engines.physx_contacts import PadContacts, touchable
from robotiq_sim_bridge.engines.physx_world import PhysxWorld, Tensor
from robotiq_sim_bridge.engines.protocol import PadState
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.model.cell import DRIVEN
from robotiq_sim_bridge.model.geometry import Array, Pose, Twist, Wrench
from robotiq_sim_bridge.model.options import SimulationOptions
from robotiq_sim_bridge.model.rig import CellStage


class PhysxEngine:
    def __init__(self, options: SimulationOptions) -> None:
        self._time_step = options.time_step
        self.world = PhysxWorld()

    def load(self, stage: CellStage) -> None:
        self._stage, self._touchable = stage, touchable(stage.file)
        usd = Usd.Stage.Open(str(stage.file))
        for prim in usd.Traverse():
            joint = UsdPhysics.Joint(prim)
            if joint and [str(t) for t in joint.GetBody1Rel().GetTargets()] == [stage.rig.mounted]:
                q = joint.GetLocalRot1Attr().Get()
                self._mount = Pose(tuple(joint.GetLocalPos1Attr().Get()), (*q.imaginary, q.real))
        self.world.open(stage.file)
        self._stepped = True
        self.reset()

    def reset(self) -> None:
        if not self._stepped:
            return
        world, rig, objects = self.world, self._stage.rig, self._stage.objects
        world.restart()

        def robot(kind: TensorType) -> Tensor:
            return world.tensor(kind, [rig.articulation])

        self._angles = robot(TensorType.ARTICULATION_DOF_POSITION)
        self._speeds = robot(TensorType.ARTICULATION_DOF_VELOCITY)
        self._angle_targets = robot(TensorType.ARTICULATION_DOF_POSITION_TARGET)
        self._speed_targets = robot(TensorType.ARTICULATION_DOF_VELOCITY_TARGET)
        self._max_torques = robot(TensorType.ARTICULATION_DOF_MAX_FORCE)
        self._link_poses = robot(TensorType.ARTICULATION_LINK_POSE)
        self._link_loads = robot(TensorType.ARTICULATION_LINK_INCOMING_JOINT_FORCE)
        self._projected = robot(TensorType.ARTICULATION_DOF_PROJECTED_JOINT_FORCE)
        names = self._angles.binding
        self._dofs = np.array([names.dof_names.index(p.rpartition("/")[2]) for p in rig.joints])
        self._arm = self._dofs[:DRIVEN]
        self._links = [names.body_names.index(p.rpartition("/")[2]) for p in rig.bodies]
        self._pads = [self._links[rig.bodies.index(p)] for p in rig.pads]
        self._mounted = self._links[rig.bodies.index(rig.mounted)]
        self._stiffness = robot(TensorType.ARTICULATION_DOF_STIFFNESS).read()
        self._damping = robot(TensorType.ARTICULATION_DOF_DAMPING).read()
        for tensor in (self._angle_targets, self._speed_targets, self._max_torques):
            tensor.read()
        if objects:
            self._object_poses = world.tensor(TensorType.RIGID_BODY_POSE, objects)
            self._object_twists = world.tensor(TensorType.RIGID_BODY_VELOCITY, objects)
        self._contacts = PadContacts(world, rig.pads, self._touchable)
        self._positions = self._read_angles()
        self._velocities = np.zeros_like(self._positions)
        self._stepped = False

    def drive_gripper(self, velocity: float, max_torque: float) -> None:
        self._speed_targets.values[self._dofs[DRIVEN]] = velocity
        self._max_torques.values[self._dofs[DRIVEN]] = max_torque
        self._max_torques.write()

    def step(self, arm_targets: Array) -> None:
        self._stepped = True
        for index, targets in enumerate(arm_targets, 1):
            if index == len(arm_targets) > 1:
                self._positions = self._read_angles()
            self._angle_targets.values[self._arm] = targets[:DRIVEN]
            self._speed_targets.values[self._arm] = targets[DRIVEN:]
            self._angle_targets.write()
            self._speed_targets.write()
            self.world.physx.step_sync(self._time_step)
        before, self._positions = self._positions, self._read_angles()
        self._velocities = (self._positions - before) / self._time_step
        if not np.isfinite(self._velocities).all():
            raise BridgeError("The simulation turned non-finite.")

    def joint_positions(self) -> Array:
        return self._positions.copy()

    def joint_velocities(self) -> Array:
        return self._velocities.copy()

    def drive_torques(self) -> Array:
        dofs = self._dofs[: DRIVEN + 1]
        lag = self._angle_targets.values[dofs] - self._positions[: DRIVEN + 1]
        slip = self._speed_targets.values[dofs] - self._velocities[: DRIVEN + 1]
        limit = self._max_torques.values[dofs]
        return np.clip(self._stiffness[dofs] * lag + self._damping[dofs] * slip, -limit, limit)

    def pad_states(self) -> tuple[PadState, PadState]:
        poses = self._link_poses.read()
        left, right = (
            PadState(Pose.from_row(poses[pad].tolist()), wrench)
            for pad, wrench in zip(self._pads, self._contacts.wrenches(), strict=True)
        )
        return left, right

    def flange_load(self) -> Wrench:
        frame = Pose.from_row(self._link_poses.read()[self._mounted].tolist()) @ self._mount
        fx, fy, fz, tx, ty, tz = self._link_loads.read()[self._mounted].tolist()
        return Wrench((fx, fy, fz), (tx, ty, tz)).seen_from(frame.inverse()).reaction()

    def body_poses(self) -> Array:
        poses = self._link_poses.read()[self._links]
        if self._stage.objects:
            poses = np.vstack((poses, self._object_poses.read()))
        return poses.astype(float)

    def object_twists(self) -> Array:
        return self._object_twists.read().astype(float) if self._stage.objects else np.zeros((0, 6))

    def set_joints(self, positions: Sequence[float], velocities: Sequence[float]) -> None:
        self._angles.values[self._dofs], self._speeds.values[self._dofs] = positions, velocities
        self._angles.write()
        self._speeds.write()
        self.world.physx.update_articulations_kinematic()
        self._positions, self._velocities = self._read_angles(), np.array(velocities, float)

    def set_object(self, index: int, pose: Pose, twist: Twist) -> None:
        self._object_poses.read()[index] = (*pose.position, *pose.orientation)
        self._object_twists.read()[index] = (*twist.linear, *twist.angular)
        self._object_poses.write()
        self._object_twists.write()

    def idle(self) -> None:
        """There is no window."""

    def close(self) -> None:
        self.world.close()

    def _read_angles(self) -> Array:
        return self._angles.read()[self._dofs].astype(float)
