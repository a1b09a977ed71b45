"""Compiles Newton's kernels and the default model, so that the first launch need not."""

from __future__ import annotations

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.model.cell import build_cell
from robotiq_sim_bridge.model.options import SimulationOptions
from robotiq_sim_bridge.model.scene_file import read_scene
from robotiq_sim_bridge.worker.simulation import Simulation

if __name__ == "__main__":
    Simulation(SimulationOptions(cache=str(cache_dir())), read_scene("cube", build_cell())).close()
