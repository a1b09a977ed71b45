"""Starts an engine on what is to be inspected, and reads it back."""

from __future__ import annotations

import contextlib
import tempfile
from pathlib import Path

from robotiq_sim_bridge.backends.registry import start_engine
from robotiq_sim_bridge.inspection.report import Report
from robotiq_sim_bridge.simulation.simulation import Simulation
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.tuning.attributes import Readback

# The modules that use pxr are imported late: Isaac Sim has to be running, and Newton's schemas registered.


def inspect_cell(simulation: Simulation) -> Report:
    from robotiq_sim_bridge.inspection.diagnoses import inspect
    from robotiq_sim_bridge.inspection.subject import Subject

    options, readback = simulation.options, simulation.engine.read_back()
    subject = Subject(simulation.stage.file, options, simulation.rig, simulation.scene, readback)
    linkage = "compliant" if options.compliant else "parallel"
    return inspect(
        subject,
        f"The {options.robot.arm.title} with {options.gripper_usd or f'the built-in {linkage} 2F-85'}",
    )


def inspect_asset(asset: Path, options: SimulationOptions) -> Report:
    """If the engine can't load it, the report says why and has all that the files alone tell."""
    if options.runtime == "isaac" or options.backend == "newton":
        start_engine(options)
    from robotiq_sim_bridge.inspection.diagnoses import inspect
    from robotiq_sim_bridge.inspection.subject import asset_subject

    with tempfile.TemporaryDirectory(prefix="robotiq_sim_asset_") as folder:
        subject = asset_subject(asset, options, Path(folder))
        if options.runtime == "isaac":
            subject.notes.append("An asset alone is simulated only with --runtime standalone.")
        elif not any(len(collider.points) for collider in subject.mechanism.colliders):
            subject.notes.append("It was not simulated, as none of its colliders has a shape.")
        else:
            try:
                subject.readback = _load_alone(subject.file, options.backend)
            except Exception as error:  # An importer raises whatever a broken asset leads it to.
                reason = " ".join(str(error).split())[:400]
                subject.notes.append(
                    f"It was not simulated, as {options.backend} can't load it as it is: {reason}"
                )
        return inspect(subject, str(asset))


def _load_alone(file: Path, backend: str) -> Readback:
    if backend == "newton":
        from robotiq_sim_bridge.backends.newton import importer as newton_import
        from robotiq_sim_bridge.backends.newton import readback as newton_readback

        return newton_readback.read_back(newton_import.compile_stage(file))
    from robotiq_sim_bridge.backends.physx import readback as physx_readback
    from robotiq_sim_bridge.backends.physx import world as physx_world

    with contextlib.closing(physx_world.PhysxWorld()) as world:
        world.open(file)
        world.restart()
        return physx_readback.read_back(world, file)
