"""Grips on the Newton that Isaac Sim bundles, and writes down what it measured. Runs in that environment.

The model is built and stepped in the order of Isaac Sim's NewtonStage, from Isaac Sim's own configuration
classes as our adapter changes them. The controllers are the real ones.
"""

import importlib
import json
import sys
import types
from pathlib import Path
from unittest import mock

import newton
import newton_usd_schemas  # noqa: F401
import numpy as np
import warp
from newton.solvers import SolverMuJoCo
from newton.usd import SchemaResolverMjc, SchemaResolverNewton, SchemaResolverPhysx

from robotiq_sim_bridge.backends.isaac import newton as isaac_newton
from robotiq_sim_bridge.backends.protocol import PadState
from robotiq_sim_bridge.evaluation.trial import Trial
from robotiq_sim_bridge.geometry.pose import Pose, Wrench, add, cross
from robotiq_sim_bridge.robot.robot import DRIVEN
from robotiq_sim_bridge.simulation import simulation
from robotiq_sim_bridge.stage.options import SimulationOptions


def isaac_configuration(isaac_source, objects):
    """These dataclasses need no application, unlike the package round them."""
    package = sys.modules["isaac_config"] = types.ModuleType("isaac_config")
    package.__path__ = [f"{isaac_source}/isaacsim/exts/isaacsim.physics.newton/isaacsim/physics/newton/impl"]
    classes = importlib.import_module("isaac_config.newton_config")
    return isaac_newton.configure(classes.NewtonConfig(), classes.MuJoCoSolverConfig(), objects)


def import_model(file, config):
    builder = newton.ModelBuilder()
    builder.validate_inertia_detailed = True
    for name in ("ke", "kd", "kf", "ka", "mu"):
        setattr(builder.default_shape_cfg, name, getattr(config, f"contact_{name}"))
    builder.default_shape_cfg.restitution = config.restitution
    joints = builder.default_joint_cfg
    joints.limit_ke, joints.limit_kd = config.joint_limit_ke, config.joint_limit_kd
    joints.armature = config.armature
    SolverMuJoCo.register_custom_attributes(builder)
    parsed = builder.add_usd(
        str(file),
        collapse_fixed_joints=config.collapse_fixed_joints,
        joint_drive_gains_scaling=config.pd_scale,
        force_position_velocity_actuation=True,
        schema_resolvers=[SchemaResolverNewton(), SchemaResolverMjc(), SchemaResolverPhysx()],
    )
    model = builder.finalize("cpu")
    model.request_contact_attributes("force")
    if config.solver_outputs.link_incoming_joint_force:
        model.request_state_attributes("body_parent_f")
    return model, parsed["physics_dt"]


class BundledNewton:
    """The engine protocol on Newton's own arrays, the ones that Isaac Sim's views read and write."""

    def __init__(self, isaac_source):
        self._isaac_source = isaac_source

    def load(self, stage):
        config = isaac_configuration(self._isaac_source, len(stage.objects))
        self.model, self.time_step = model, _ = import_model(stage.file, config)
        self._state, self._next, self._control = model.state(), model.state(), model.control()
        collisions = config.collision_cfg
        self._pipeline = newton.CollisionPipeline(
            model, rigid_contact_max=collisions.rigid_contact_max, broad_phase=collisions.broad_phase
        )
        self._contacts, self._collides = self._pipeline.contacts(), not config.solver_cfg.use_mujoco_contacts
        settings = {name: value for name, value in vars(config.solver_cfg).items() if name != "solver_type"}
        self.solver, self._graph = SolverMuJoCo(model, **settings), None
        joints = [model.joint_label.index(path) for path in stage.rig.joints]
        self._q, self._qd = model.joint_q_start.numpy()[joints], model.joint_qd_start.numpy()[joints]
        self._targets = model.joint_target_q_start.numpy()[joints]
        self._rig, self._bodies = stage.rig, [*stage.rig.bodies, *stage.objects]
        free = [model.joint_child.numpy().tolist().index(self._body(path)) for path in stage.objects]
        self._free_q, self._free_qd = model.joint_q_start.numpy()[free], model.joint_qd_start.numpy()[free]

    def reset(self):
        self._contacts.rigid_contact_count.zero_()

    def drive_gripper(self, velocity, max_torque):
        self._control.joint_target_qd.numpy()[self._qd[DRIVEN]] = velocity
        self.model.joint_effort_limit.numpy()[self._qd[DRIVEN]] = max_torque
        self.solver.notify_model_changed(newton.ModelFlags.JOINT_DOF_PROPERTIES)

    def step(self, arm_targets):
        for targets in arm_targets:
            self._control.joint_target_q.numpy()[self._targets[:DRIVEN]] = targets[:DRIVEN]
            self._control.joint_target_qd.numpy()[self._qd[:DRIVEN]] = targets[DRIVEN:]
            if self._graph:
                warp.capture_launch(self._graph)
                continue
            self._simulate()
            with warp.ScopedCapture() as capture:
                self._simulate()
            self._graph = capture.graph

    def _simulate(self):
        if self._collides:
            self._pipeline.collide(self._state, self._contacts)
        self.solver.step(self._state, self._next, self._control, self._contacts, self.time_step)
        self._next.clear_forces()
        self._state.assign(self._next)
        self.solver.update_contacts(self._contacts, self._state)

    def joint_positions(self):
        return self._state.joint_q.numpy()[self._q].astype(float)

    def joint_velocities(self):
        return self._state.joint_qd.numpy()[self._qd].astype(float)

    def drive_torques(self):
        return self.solver.mjw_data.qfrc_actuator.numpy()[0, self._qd[: DRIVEN + 1]]

    def pad_states(self):
        poses = {pad: self._pose(pad) for pad in self._rig.pads}
        return [
            PadState(pose, isaac_newton.contact_wrench(self.model, self._contacts, pad, pose))
            for pad, pose in poses.items()
        ]

    def flange_load(self):
        body = self._body(self._rig.mounted)
        force, torque = self._state.body_parent_f.numpy()[body].reshape(2, 3).tolist()
        centre = self._pose(self._rig.mounted).transform(self.model.body_com.numpy()[body].tolist())
        return Wrench(force, add(torque, cross(centre, force))).reaction()

    def body_poses(self):
        return self._state.body_q.numpy()[list(map(self._body, self._bodies))].astype(float)

    def object_twists(self):
        return self._state.joint_qd.numpy()[self._free_qd[:, None] + np.arange(6)]

    def set_joints(self, positions, velocities):
        self._state.joint_q.numpy()[self._q], self._state.joint_qd.numpy()[self._qd] = positions, velocities

    def set_object(self, index, pose, twist):
        self._state.joint_q.numpy()[self._free_q[index] :][:7] = (*pose.position, *pose.orientation)
        self._state.joint_qd.numpy()[self._free_qd[index] :][:6] = (*twist.linear, *twist.angular)

    def close(self):
        pass

    def _body(self, path):
        return self.model.body_label.index(path)

    def _pose(self, path):
        return Pose.from_row(self._state.body_q.numpy()[self._body(path)].tolist())


def grip(trial, force):
    result = trial.grip(0.0, force).result
    trial.wait(0.5)
    held = trial.run(0.1)
    return {
        "outcome": result.outcome.value,
        "force": result.force,
        "gap": result.gap,
        "pad_forces": [[pad.force[2] for pad in state.pads] for state in held],
        "pad_torques": [pad.torque for pad in held[-1].pads],
        "flange_force": held[-1].flange.force,
    }


def measure(isaac_source, meshes, cases, cache):
    warp.config.log_level = warp.LOG_WARNING
    warp.config.optimization_level = 1  # The same numbers as the default gives, and it compiles sooner.
    engine, grips = BundledNewton(isaac_source), []
    for linkage, width, forces in cases:
        with mock.patch.object(simulation, "start_engine", return_value=engine):
            trial = Trial(simulation.Simulation(SimulationOptions(cache, linkage=linkage, meshes=meshes), ()))
        trial.start(trial.floating_block(width))
        grips.append([grip(trial, force) for force in forces])
        trial.simulation.close()
    return {"newton": newton.__version__, "time_step": engine.time_step, "grips": grips}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    request = json.loads((folder / "request.json").read_text())
    (folder / "measured.json").write_text(json.dumps(measure(**request)))
