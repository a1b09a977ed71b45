"""Has Newton import a stage and build its MuJoCo solver. Importing this module takes seconds."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import mujoco
import newton
import warp
from newton.solvers import SolverMuJoCo
from newton.usd import SchemaResolverMjc, SchemaResolverNewton
from pxr import Usd, UsdPhysics

from robotiq_sim_bridge.backends.newton.compiled_model import CompiledModel
from robotiq_sim_bridge.backends.newton.pads import add_pad_pairs


def import_stage(file: Path) -> newton.Model:
    warp.config.log_level = warp.LOG_WARNING
    warp.set_device("cpu")
    builder = newton.ModelBuilder()
    # Without this and the resolvers, every mjc: attribute is dropped in silence.
    SolverMuJoCo.register_custom_attributes(builder)
    stage = Usd.Stage.Open(str(file))
    builder.add_usd(
        stage,
        schema_resolvers=[SchemaResolverMjc(), SchemaResolverNewton()],
        force_position_velocity_actuation=True,
        load_visual_shapes=False,
    )
    add_pad_pairs(builder, stage)
    return builder.finalize()


def build_solver(model: newton.Model, **options: Any) -> SolverMuJoCo:
    return SolverMuJoCo(model, use_mujoco_cpu=True, kinematic_switchable_roots=False, **options)


def compile_stage(file: Path) -> CompiledModel:
    model = import_stage(file)
    solver = build_solver(model)

    def ids(labels: list[str], to_newton: Any) -> dict[str, int]:
        return {labels[index]: own for own, index in enumerate(to_newton.numpy()[0].tolist()) if index >= 0}

    compiled: mujoco.MjModel = solver.mj_model
    # Newton's own step would set this, from its argument.
    stage = Usd.Stage.Open(str(file))
    scene = next(prim for prim in stage.Traverse() if prim.IsA(UsdPhysics.Scene))
    compiled.opt.timestep = scene.GetAttribute("mjc:option:timestep").Get()
    return CompiledModel(
        compiled,
        bodies=ids(model.body_label, solver.mjc_body_to_newton),
        joints=ids(model.joint_label, solver.mjc_jnt_to_newton_jnt),
        colliders=ids(model.shape_label, solver.mjc_geom_to_newton_shape),
    )
