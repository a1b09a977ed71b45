"""Turns what an engine reports, by prim and in the world's frame, into the joints and frames of ROS."""

from __future__ import annotations

import math

import numpy as np

from robotiq_sim_bridge.backends.protocol import Engine
from robotiq_sim_bridge.control.arm.goal import ArmStatus
from robotiq_sim_bridge.control.gripper.goal import GripperStatus
from robotiq_sim_bridge.control.gripper.servo import GripperReading
from robotiq_sim_bridge.geometry.contact import Contact, merged
from robotiq_sim_bridge.geometry.pose import Array, Pose, Wrench, dot, subtract
from robotiq_sim_bridge.robot.gripper import PADS, STOP_JOINTS
from robotiq_sim_bridge.robot.robot import ALL_JOINTS, DRIVEN, Robot
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.simulation.snapshot import Snapshot
from robotiq_sim_bridge.stage.paths import TABLE, object_paths
from robotiq_sim_bridge.stage.rig import Rig

_STOPS = [ALL_JOINTS.index(name) for name in STOP_JOINTS]


class Readout:
    """For one loaded stage. Call `refresh` whenever the engine's state has changed."""

    def __init__(self, engine: Engine, robot: Robot, rig: Rig, scene: Scene) -> None:
        self._engine, self._rig = engine, rig
        self._movable = np.flatnonzero([not item.fixed for item in scene])
        self._placed = np.array([(*item.pose.position, *item.pose.orientation) for item in scene]).reshape(
            -1, 7
        )
        self._faces = [rig.links[pad][1] for pad in PADS]
        self._centres = [face.position for face in self._faces]
        self._normals = [face.rotate((0.0, 0.0, 1.0)) for face in self._faces]
        wrist, self._tool_offset = robot.tree.carrier("tool0")
        self._tool_body = rig.bodies.index(rig.links[wrist][0])
        # Of the links that share a body, the last names it: on a mounted asset, that is the pad.
        self._names = {body: link for link, (body, _) in rig.links.items()} | {TABLE: "table"}
        self._names.update(zip(object_paths(scene), (item.name for item in scene), strict=True))
        self._reading: GripperReading | None = None

    def refresh(self) -> None:
        self._reading = None

    def gripper(self) -> GripperReading:
        if self._reading is None:
            # This runs at every control tick, so it works out only what the controller needs.
            self._positions = self._rig.to_ros.dot(self._engine.joint_positions())
            self._pads = left, right = self._engine.pad_states()
            angles = self._positions.tolist()
            left_normal = left.pose.rotate(self._normals[0])
            right_normal = right.pose.rotate(self._normals[1])
            between = subtract(right.pose.transform(self._centres[1]), left.pose.transform(self._centres[0]))
            self._reading = GripperReading(
                angles[DRIVEN],
                math.hypot(*between) if dot(between, left_normal) > 0 else 0.0,
                (-dot(left.contact.force, left_normal), -dot(right.contact.force, right_normal)),
                max(abs(angles[_STOPS[0]]), abs(angles[_STOPS[1]])),
            )
        return self._reading

    def contacts(self) -> list[Contact]:
        name = self._name
        return merged(
            Contact(name(first), name(second), force, position, normal)
            for first, second, force, position, normal in self._engine.contacts()
        )

    def flange(self) -> Wrench:
        """The load on the flange, in `tool0`."""
        return self._flange(self._engine.body_poses())

    def _flange(self, poses: Array) -> Wrench:
        tool = Pose.from_row(poses[self._tool_body].tolist()) @ self._tool_offset
        return self._engine.flange_load().seen_from(tool)

    def _name(self, path: str) -> str:
        """A fixed object's colliders lie below its prim. An asset's extra bodies go by their own names."""
        parent, _, own = path.rpartition("/")
        return self._names.get(path) or self._names.get(parent, own)

    def snapshot(self, time: float, arm: ArmStatus, gripper: GripperStatus) -> Snapshot:
        engine, reading = self._engine, self.gripper()
        efforts = np.zeros(len(ALL_JOINTS))
        efforts[: DRIVEN + 1] = engine.drive_torques()
        poses, bodies = engine.body_poses(), len(self._rig.bodies)
        object_poses, object_twists = self._placed.copy(), np.zeros((len(self._placed), 6))
        object_poses[self._movable] = poses[bodies:]
        object_twists[self._movable] = engine.object_twists()
        left, right = (
            pad.contact.reaction().seen_from(pad.pose @ face)
            for pad, face in zip(self._pads, self._faces, strict=True)
        )
        return Snapshot(
            time=time,
            positions=self._positions,
            velocities=self._rig.to_ros.dot(engine.joint_velocities()),
            efforts=efforts,
            gap=reading.gap,
            force=abs(reading.force),
            arm=arm,
            gripper=gripper,
            pads=(left, right),
            flange=self._flange(poses),
            body_poses=poses[:bodies],
            object_poses=object_poses,
            object_twists=object_twists,
        )
