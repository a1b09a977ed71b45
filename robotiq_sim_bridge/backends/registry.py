"""The backends by name. Each is a folder with a `BACKEND`, and a module for each function here."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from robotiq_sim_bridge.backends import newton, physx

if TYPE_CHECKING:
    from robotiq_sim_bridge.backends.protocol import Engine, EngineExport, EngineInspection, EngineLayer
    from robotiq_sim_bridge.stage.options import SimulationOptions

BACKENDS = {backend.name: backend for backend in (newton.BACKEND, physx.BACKEND)}
DEFAULT_BACKEND = newton.BACKEND.name


def engine_layer(backend: str) -> EngineLayer:
    return import_module(f"{__package__}.{backend}.layer")


def engine_inspection(backend: str) -> EngineInspection:
    return import_module(f"{__package__}.{backend}.inspection")


def engine_export(backend: str) -> EngineExport:
    return import_module(f"{__package__}.{backend}.export")


def start_engine(options: SimulationOptions) -> Engine:
    folder = "isaac" if options.runtime == "isaac" else options.backend
    return import_module(f"{__package__}.{folder}.engine").start(options)
