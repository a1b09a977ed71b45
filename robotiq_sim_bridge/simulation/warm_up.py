"""Compiles Newton's kernels and the default model, so that the first launch need not."""

from __future__ import annotations

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.scene.file import read_scene
from robotiq_sim_bridge.simulation.simulation import Simulation
from robotiq_sim_bridge.stage.options import SimulationOptions


def warm_up() -> None:
    Simulation(SimulationOptions(cache=str(cache_dir())), read_scene("cube", build_robot())).close()
