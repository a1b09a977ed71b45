"""Starts the engine that the options name."""

from __future__ import annotations

from robotiq_sim_bridge.engines.protocol import Engine
from robotiq_sim_bridge.model.options import SimulationOptions


def start_engine(options: SimulationOptions) -> Engine:
    if options.runtime == "isaac":
        from robotiq_sim_bridge.engines.isaac import IsaacEngine

        return IsaacEngine(options)
    if options.backend == "physx":
        from robotiq_sim_bridge.engines.physx import PhysxEngine

        return PhysxEngine(options)
    from robotiq_sim_bridge.engines.newton import NewtonEngine

    return NewtonEngine(options)
