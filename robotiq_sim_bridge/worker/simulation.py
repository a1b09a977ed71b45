"""An engine with the controllers closed around it. It knows neither ROS nor the wall's clock."""

from __future__ import annotations

import dataclasses
import math
import shutil
import tempfile
from pathlib import Path

import numpy as np

from robotiq_sim_bridge.control.arm import ArmController
from robotiq_sim_bridge.control.gripper import GripperController
from robotiq_sim_bridge.control.gripper_servo import Drive, GripperReading
from robotiq_sim_bridge.engines.choice import start_engine
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.model import gripper
from robotiq_sim_bridge.model.cell import ALL_JOINTS, DRIVEN, build_cell
from robotiq_sim_bridge.model.geometry import Array, Pose, Twist, Wrench, dot, subtract
from robotiq_sim_bridge.model.options import SimulationOptions
from robotiq_sim_bridge.model.scene import Scene, SceneObject
from robotiq_sim_bridge.model.tuning_file import all_optional, read_tuning
from robotiq_sim_bridge.worker.snapshot import Snapshot

CONTROL_RATE = 100.0
_AT_REST = Twist()
_STOPS = [ALL_JOINTS.index(name) for name in gripper.STOP_JOINTS]


class Simulation:
    """Goals go to `gripper` and `arm`, and take effect at the next control tick."""

    def __init__(self, options: SimulationOptions, scene: Scene) -> None:
        self.options = options
        self.cell = build_cell(options.fingertip)
        self.steps = 0
        self.steps_per_tick = round(options.physics_rate / CONTROL_RATE)
        self._tuning = read_tuning(options.tuning)
        self.engine = start_engine(options)
        self._folder = Path(tempfile.mkdtemp(prefix="robotiq_sim_stage_"))
        try:
            self._load(scene, {})
        except BaseException:
            shutil.rmtree(self._folder)
            raise
        self._first_scene = scene
        self._tuning = all_optional(self._tuning)  # Objects that a rule names may go from now on.
        period, drives = self.steps_per_tick * options.time_step, self.stage.drives
        self.gripper = GripperController(self.rig.linkage, period, drives.gripper.damping)
        self.arm = ArmController(self.cell, options.time_step, self.steps_per_tick, drives.arm)
        self._restart()

    @property
    def time(self) -> float:
        return self.steps / self.options.physics_rate

    def step(self, count: int) -> None:
        """Takes physics steps. How they are split over calls makes no difference to the result."""
        while count > 0:
            if not len(self._arm_targets):
                self._drive_gripper(self.gripper.update())
                arm = self.engine.joint_positions()[:DRIVEN], self.engine.joint_velocities()[:DRIVEN]
                self._arm_targets = self.arm.update(*arm)
            batch, self._arm_targets = self._arm_targets[:count], self._arm_targets[count:]
            self.engine.step(batch)
            self.steps += len(batch)
            count -= len(batch)
            if not len(self._arm_targets):
                self._observe()

    def snapshot(self) -> Snapshot:
        positions = self.rig.to_ros @ self.engine.joint_positions()
        efforts = np.zeros(len(ALL_JOINTS))
        efforts[: DRIVEN + 1] = self.engine.drive_torques()
        reading, pads = self._read_gripper(positions)
        poses = self.engine.body_poses()
        bodies = len(self.rig.bodies)
        object_poses, object_twists = self._start_poses.copy(), np.zeros((len(self.scene), 6))
        object_poses[self._movable] = poses[bodies:]
        object_twists[self._movable] = self.engine.object_twists()
        tool = Pose.from_row(poses[self._tool_body].tolist()) @ self._tool_offset
        return Snapshot(
            time=self.time,
            positions=positions,
            velocities=self.rig.to_ros @ self.engine.joint_velocities(),
            efforts=efforts,
            gap=reading.gap,
            force=abs(reading.force),
            detection=self.gripper.detection,
            pads=pads,
            flange=self.engine.flange_load().seen_from(tool),
            body_poses=poses[:bodies],
            object_poses=object_poses,
            object_twists=object_twists,
        )

    def reset(self, *, time: bool = True, state: bool = True, spawned: bool = True) -> None:
        """Aborts the running goals and rewinds the clock, the poses, or which objects there are."""
        self.gripper.abort("the simulation was reset")
        self.arm.abort("the simulation was reset")
        if time:
            self.steps = 0
        scene, moved = self._first_scene if spawned else self.scene, {} if state else self._moved
        if (scene, moved) != (self.scene, self._moved):
            self._change_scene(scene, moved)
        if state:
            self._restart()

    def replace_scene(self, scene: Scene) -> None:
        """Starts afresh with other objects, without starting the engine again."""
        self._load(scene, {})
        self._first_scene = scene
        self.reset()

    def spawn(self, item: SceneObject) -> None:
        if any(other.name == item.name for other in self.scene):
            raise BridgeError(f"There is already an object named '{item.name}'.")
        self._change_scene((*self.scene, item), self._moved)

    def delete(self, name: str) -> None:
        index = self.object_index(name)
        self._change_scene(self.scene[:index] + self.scene[index + 1 :], self._moved)

    def set_object_state(self, name: str, pose: Pose, twist: Twist = _AT_REST) -> None:
        index = self.object_index(name)
        if self.scene[index].fixed:
            self._change_scene(self.scene, self._moved | {self.scene[index]: pose})
        else:
            self.engine.set_object(self._movable.index(index), pose, twist)

    def object_index(self, name: str) -> int:
        for index, item in enumerate(self.scene):
            if item.name == name:
                return index
        raise BridgeError(f"There is no object named '{name}'.")

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.engine.close()

    def _drive_gripper(self, drive: Drive) -> None:
        self.engine.drive_gripper(drive.velocity, min(drive.max_torque, self.stage.drives.gripper_ceiling))

    def _observe(self) -> None:
        reading, _ = self._read_gripper(self.rig.to_ros @ self.engine.joint_positions())
        self.gripper.observe(reading)

    def _read_gripper(self, positions: Array) -> tuple[GripperReading, tuple[Wrench, Wrench]]:
        left, right = self.engine.pad_states()
        left_face, right_face = left.pose @ self._faces[0], right.pose @ self._faces[1]
        pads = (left.contact.reaction().seen_from(left_face), right.contact.reaction().seen_from(right_face))
        between = subtract(right_face.position, left_face.position)
        apart = dot(between, left_face.rotate((0, 0, 1))) > 0
        angles = positions.tolist()
        reading = GripperReading(
            angle=angles[DRIVEN],
            gap=math.hypot(*between) if apart else 0.0,
            pad_forces=(pads[0].force[2], pads[1].force[2]),
            off_stop=max(abs(angles[_STOPS[0]]), abs(angles[_STOPS[1]])),
        )
        return reading, pads

    def _load(self, scene: Scene, moved: dict[SceneObject, Pose]) -> None:
        """A fixed object is part of the stage, so `moved` holds where any of them has been put since."""
        # Isaac Sim has to be running before pxr is imported.
        from robotiq_sim_bridge.stage.cell_stage import write_stage

        placed = tuple(dataclasses.replace(item, pose=moved.get(item, item.pose)) for item in scene)
        self.stage = write_stage(self.options, placed, Path(tempfile.mkdtemp(dir=self._folder)), self._tuning)
        self.engine.load(self.stage)
        self.scene, self.rig = scene, self.stage.rig
        self._moved = {item: pose for item, pose in moved.items() if item in scene}
        self._movable = [index for index, item in enumerate(scene) if not item.fixed]
        self._start_poses = np.array([(*i.pose.position, *i.pose.orientation) for i in placed]).reshape(-1, 7)
        self._faces = [self.rig.links[pad][1] for pad in gripper.PADS]
        wrist, self._tool_offset = self.cell.robot.carrier("tool0")
        self._tool_body = self.rig.bodies.index(self.rig.links[wrist][0])

    def _change_scene(self, scene: Scene, moved: dict[SceneObject, Pose]) -> None:
        """Loads other objects, and puts the robot and the objects that stay back as they were."""
        joints = self.engine.joint_positions().tolist(), self.engine.joint_velocities().tolist()
        before = self.snapshot()
        states = zip(before.object_poses.tolist(), before.object_twists.tolist(), strict=True)
        kept = dict(zip(self.scene, states, strict=True))
        self._load(scene, moved)
        self.engine.set_joints(*joints)
        for slot, index in enumerate(self._movable):
            if scene[index] in kept:
                pose, twist = kept[scene[index]]
                self.engine.set_object(slot, Pose.from_row(pose), Twist.from_row(twist))
        self._drive_gripper(self.gripper.drive)

    def _restart(self) -> None:
        self.engine.reset()
        self.engine.set_joints(self.rig.start, [0.0] * len(self.rig.start))
        for slot, index in enumerate(self._movable):
            self.engine.set_object(slot, self.scene[index].pose, _AT_REST)
        self.gripper.reset()
        self.arm.reset()
        self._drive_gripper(self.gripper.drive)
        self._arm_targets: Array = np.empty((0, 2 * DRIVEN))
