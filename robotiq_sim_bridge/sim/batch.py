"""Many worlds of one scene on Newton's MuJoCo Warp solver, under the same control law as a single cell."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import mujoco_warp
import newton
import newton_usd_schemas  # noqa: F401  USD sees only the schemas that are registered before its first stage.
import numpy as np
import warp as wp
from newton.solvers import SolverMuJoCo
from pxr import Usd

from robotiq_sim_bridge.control.arm.servo import arm_at_rest, arm_model
from robotiq_sim_bridge.control.gripper.fingers import gripper_model
from robotiq_sim_bridge.control.law.arm import Arm, Joints
from robotiq_sim_bridge.control.law.fingers import Fingers
from robotiq_sim_bridge.core.pose import Array
from robotiq_sim_bridge.core.warp_support import find_device
from robotiq_sim_bridge.engines import tick as ticks
from robotiq_sim_bridge.engines.cell_stage import write_stage
from robotiq_sim_bridge.engines.newton.importer import stage_builder
from robotiq_sim_bridge.engines.protocol import Numbering, refuse_unsupported
from robotiq_sim_bridge.engines.warp import worlds as kernels
from robotiq_sim_bridge.engines.warp.import_fixes import before_import
from robotiq_sim_bridge.engines.warp.lookup import Lookup
from robotiq_sim_bridge.engines.warp.solver_host import BuiltSolver
from robotiq_sim_bridge.engines.warp.step import WarpStep, gathered
from robotiq_sim_bridge.errors import BridgeError, InvalidInput, reading_input
from robotiq_sim_bridge.robots.robot import ARM_DOFS
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.sensors.hand import Hand
from robotiq_sim_bridge.sensors.record import new_record
from robotiq_sim_bridge.sensors.robot_sensors import WristOffset, robot_sensors
from robotiq_sim_bridge.sensors.watch import Watch
from robotiq_sim_bridge.settings import SIMULATION_SETTINGS, check_name, read_settings
from robotiq_sim_bridge.sim.cell_loop import record_rows
from robotiq_sim_bridge.usd.options import SimulationOptions, simulation_options
from robotiq_sim_bridge.usd.rig import CellStage

_LINKAGE_ROWS, _ROWS_PER_CONTACT = 16, 4
_OVERLAPS = 600  # Points for a world, on average. A link can be inside many pieces of a mesh.


@reading_input()
def batch_options(arguments: Mapping[str, object]) -> SimulationOptions:
    """From launch arguments."""
    for name in arguments:
        check_name(name, (*SIMULATION_SETTINGS, "default_speed", "force_scale", "force_limit"))
    given = {
        name: os.fspath(each) if isinstance(each, os.PathLike) else each for name, each in arguments.items()
    }
    return simulation_options(read_settings(given), "standalone")


class Batch:
    """A task sets `worlds` from a kernel of its own, which `ticker` runs before each tick."""

    def __init__(
        self,
        options: SimulationOptions,
        scene: Scene,
        count: int,
        device: str,
        contacts: int = 28,
        *,
        like_a_cell: bool = False,
    ) -> None:
        """`contacts` is how many points of contact one world may have at once.

        With `like_a_cell`, an object slides in the hand as in a single cell, in slower steps. MuJoCo Warp
        then finds the contacts, and not Newton. It does not look ahead, so a thrown object could pass a wall.
        """
        if options.backend != "newton":
            raise InvalidInput(f"A batch runs on Newton, and not on {options.backend}. Leave backend out.")
        if options.behavior != "ideal":
            raise InvalidInput("A batch has no firmware. Leave behavior out, or use a single cell.")
        self.options, self.count, self.device, self._room = options, count, find_device(device), contacts
        lacks = ("joints", "restitution", "velocity", "break_force")
        refuse_unsupported(scene, lacks, "a batch of worlds", "Use a Cell.")
        with wp.ScopedDevice(self.device), tempfile.TemporaryDirectory() as folder:
            self.stage = stage = write_stage(options, scene, Path(folder))
            self._built = built = _build(stage, count, contacts, like_a_cell)
            self._at, self.solver = Lookup(built, stage), built.solver
            self.worlds = self._worlds(scene)
            self._step = WarpStep(
                built, self._at.compiled, options.time_step, self._drive, refined=like_a_cell
            )
            self._wiring = self._wire(scene)
            self._events, self._step_in_tick = wp.zeros(count, dtype=wp.bool), 0

    def launch(self, kernel: wp.Kernel, *arguments: object) -> None:
        """With a thread for each world."""
        wp.launch(kernel, self.count, arguments, device=self.device)

    def subtract_tool_weight(self) -> None:
        """From the force that the wrist's sensor reads."""
        wrist = self.worlds.tick.sensors.wrist
        offsets = wrist.numpy()
        offsets["mass"] = self._wiring.tool_mass
        wrist.assign(offsets)

    def ticker(self, work: Callable[[Callable[[], None]], None]) -> Callable[[], None]:
        """Captures `work` as one graph, and returns what runs it. `work` is given what takes one tick.

        No data goes to the host in it. The call raises if any world had more contacts than there is room for.
        """
        with wp.ScopedDevice(self.device):
            self._tick()  # A first run outside a graph compiles the kernels, and lets Newton allocate.
            self.worlds.resets.fill_(True)
            with wp.ScopedCapture() as capture:
                work(self._tick)

        def run() -> None:
            wp.capture_launch(capture.graph)
            if self._wiring.overflowed.numpy()[0]:
                raise _no_room(self._room)

        return run

    def overlaps(self) -> Array:
        """Resets all worlds, with no step. By world and link: where in an object the link is, or NaN."""
        _, model, solver, state, _ = self._built
        owners, geoms = np.full((model.shape_count, 3), -1), solver.mjc_geom_to_newton_shape.numpy()
        owners[:, 0], owners[:, 1] = model.shape_world.numpy(), model.shape_body.numpy()
        owners[geoms, 2] = self._wiring.geom_rows.numpy()
        with wp.ScopedDevice(self.device):
            self.worlds.resets.fill_(True)
            self._prepare()
            model.shape_gap.zero_()
            room = _OVERLAPS * self.count
            pipeline = newton.CollisionPipeline(model, rigid_contact_max=room, broad_phase="explicit")
            pipeline.collide(state, contacts := pipeline.contacts())
            if contacts.rigid_contact_count.numpy()[0] > room:
                raise _no_room(_OVERLAPS)
            found = gathered(kernels.Found, (contacts,), owners=wp.array(owners, dtype=wp.vec3i))
            places = wp.zeros_like(self.worlds.touches)
            wp.launch(kernels.read_overlaps, room, [found, self._wiring, places])
        sums = places.numpy()
        return sums[..., :3] / np.where(sums[..., 3:] > 0, sums[..., 3:], np.nan)

    def _prepare(self) -> None:
        _, model, _, state, _ = self._built
        self.launch(kernels.prepare, self.worlds, self._wiring)
        newton.eval_fk(model, state.joint_q, state.joint_qd, state)

    def _tick(self) -> None:
        _, _, solver, state, _ = self._built
        self._prepare()
        self.launch(ticks.begin_all, self.worlds.tick)
        for self._step_in_tick in range(self.options.steps_per_tick):  # noqa: B020  `_drive` reads it.
            self._step.take(state, state)
            self.launch(kernels.check_step, self.worlds, self._wiring)
        mujoco_warp.rne_postconstraint(solver.mjw_model, solver.mjw_data)
        wp.launch(
            kernels.read_touches, solver.mjw_data.naconmax, [self.worlds, self._wiring, self._step.contacts]
        )
        self.launch(kernels.read, self.worlds, self._wiring)
        self.launch(ticks.end_all, self.worlds.tick, self._events)
        self.launch(kernels.judge, self.worlds, self._wiring)

    def _drive(self) -> None:
        self.launch(kernels.drive, self.worlds.tick, self._wiring, self._step_in_tick)

    def _worlds(self, scene: Scene) -> kernels.Worlds:
        options, stage, count, rig = self.options, self.stage, self.count, self.stage.rig
        rows = record_rows(rig, len(scene)) | {"contact_pairs": 0, "contact_loads": 0, "taxels": 0}
        tick = gathered(
            ticks.Tick,
            (),
            gripper_model=gripper_model(options, rig.linkage, stage.drives, stage.pad_skin, self.device),
            fingers=wp.zeros(count, dtype=Fingers),
            arm_model=arm_model(options, stage.drives, self.device),
            arms=wp.zeros(count, dtype=Arm),
            samples=wp.zeros((count, options.steps_per_tick + 1), dtype=Joints),
            targets=wp.zeros((count, options.steps_per_tick), dtype=Joints),
            sensors=robot_sensors(options.robot, rig, wp.zeros(count, dtype=WristOffset)),
            record=new_record(count, rows, self.device),
            watched=Watch(Hand(0, (), 0), 0, count, self.device).watched,
        )
        poses = np.reshape([(*item.pose.position, *item.pose.orientation) for item in scene], (1, -1, 7))
        tick.record.object_poses.assign(poses.repeat(count, axis=0))
        loose = [item for item in scene if not item.fixed]
        starts = wp.zeros((count, len(loose)), dtype=kernels.ObjectStart)
        values = starts.numpy()
        values[:] = [
            ((*at, *turn), item.inertial.mass, item.friction) for item in loose for at, turn in [item.pose]
        ]
        starts.assign(values)
        return gathered(
            kernels.Worlds,
            (),
            tick=tick,
            starts=starts,
            start_angles=wp.full(count, options.robot.start_angle, dtype=float),
            loads=wp.zeros((count, len(loose)), dtype=wp.spatial_vector),
            touches=wp.zeros((count, len(rig.bodies)), dtype=wp.vec4),
            resets=wp.ones(count, dtype=wp.bool),
            **{name: wp.zeros(count, dtype=wp.bool) for name in ("crashed", "diverged")},
        )

    def _wire(self, scene: Scene) -> kernels.Wiring:
        def numbers(rows: object, dtype: type = int) -> wp.array:
            return wp.array(np.array(rows, np.int32).reshape(-1, *getattr(dtype, "_shape_", ())), dtype=dtype)

        _, _, solver, state, _ = self._built
        at, rig, robot, compiled = self._at, self.stage.rig, self.options.robot, self._at.compiled
        numbering, objects = Numbering(rig, scene), [compiled.bodies[path] for path in self.stage.objects]
        rows = np.array([number for number, _ in numbering.owners(compiled.owner_paths())])
        ratios = [
            1.0 if name == robot.gripper.driven_joint else hinge.mimic_ratio or 0.0
            for name in robot.all_joints
            for hinge in [robot.tree.hinges()[name]]
        ]
        closing = np.linalg.lstsq(rig.to_ros, ratios, rcond=None)[0]
        first_hand = rig.bodies.index(rig.mounted)
        inertias = solver.mjw_model.body_inertia.numpy()[0] / solver.mjw_model.body_mass.numpy()[
            0, :, None
        ].clip(1e-9)
        return gathered(
            kernels.Wiring,
            (state, self._step.found, solver.mjw_data, solver.mjw_data.efc, solver.mjw_model),
            joints=numbers(list(zip(at.coordinates, at.dofs, strict=True)), wp.vec2i),
            free_joints=numbers([(places[0], dofs[0]) for places, dofs in at.free_joints], wp.vec2i),
            start=wp.array(
                np.column_stack((rig.start - closing * robot.start_angle, closing)), dtype=wp.vec2
            ),
            arm_at_start=arm_at_rest(self.options, self.stage.drives, rig.start[:ARM_DOFS]),
            force_scale=self.options.force_scale,
            force_limit=self.options.force_limit,
            tool_mass=float(compiled.model.body_subtreemass[at.mounted]),
            bodies=numbers(at.bodies),
            objects=numbers(list(zip(objects, numbering.movable, strict=True)), wp.vec2i),
            unit_inertias=wp.array(inertias[objects], dtype=wp.vec3),
            loaded=wp.vec3i(*(own for _, own in at.pads), at.mounted),
            actuators=numbers(at.actuators),
            driven_joint=at.knuckle,
            driven_dofs=numbers(at.driven_dofs),
            geom_rows=numbers(np.where(rows < len(rig.bodies), rows, -1)),
            first_hand_row=first_hand,
            strides=wp.vec3i(
                *(len(array) // self.count for array in (state.joint_q, state.joint_qd, state.body_q))
            ),
            overflowed=wp.zeros(1, dtype=int),
        )


def _no_room(room: int) -> BridgeError:
    return BridgeError(
        f"A world has more than the {room} points of contact that the batch has room for. "
        "Use a simpler object, such as a mesh of fewer pieces."
    )


def _build(stage: CellStage, count: int, contacts: int, like_a_cell: bool) -> BuiltSolver:
    usd = Usd.Stage.Open(str(stage.file))
    before_import(usd)
    builder, one = newton.ModelBuilder(), stage_builder(usd)
    SolverMuJoCo.register_custom_attributes(builder)
    builder.replicate(one, count)
    model = builder.finalize()
    solver = SolverMuJoCo(
        model,
        use_mujoco_contacts=like_a_cell,
        nconmax=contacts,
        njmax=_LINKAGE_ROWS + _ROWS_PER_CONTACT * contacts,
        kinematic_switchable_roots=False,
    )
    solver.mjw_model.opt.warn_overflow = (
        0  # `check_step` sees to it, and a kernel would print for each world.
    )
    return BuiltSolver(usd, model, solver, model.state(), model.control())
