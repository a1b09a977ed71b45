"""Chooses the Python that runs the simulation: the user's Isaac Sim, or an environment of our own."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from robotiq_sim_bridge.environments import isaac
from robotiq_sim_bridge.environments.cache import to_stderr
from robotiq_sim_bridge.environments.clean import clean_environment
from robotiq_sim_bridge.environments.install import install_environment, install_files
from robotiq_sim_bridge.environments.meshes import mesh_root
from robotiq_sim_bridge.environments.runtime import Runtime
from robotiq_sim_bridge.errors import BridgeError, suggest

__all__ = ["GROUPS", "Runtime", "find_runtime"]

GROUPS = {"newton": ("newton", "matplotlib"), "physx": ("newton", "matplotlib", "physx")}
_RUNTIMES = ("auto", "isaac", "standalone")


def find_runtime(
    backend: str,
    runtime: str,
    isaac_python: str = "",
    extras: Sequence[str] = (),
    report: Callable[[str], None] = to_stderr,
) -> Runtime:
    """Installs what is missing first, the meshes too, and tells `report` of the progress.

    `extras` are groups of pins.txt to lay over a standalone environment. Isaac Sim runs with its own
    packages alone, which include numpy, yaml and matplotlib.
    """
    for what, value, choices in (("backend", backend, tuple(GROUPS)), ("runtime", runtime, _RUNTIMES)):
        if value not in choices:
            raise BridgeError(f"Unknown {what} '{value}'. {suggest(value, choices)}")
    environment = clean_environment()
    found = None if runtime == "standalone" else isaac.find_isaac(isaac_python, environment)
    if found:
        isaac.check_version(found)
        isaac.check_licence(found, environment)
        isaac.check_gpu(environment)
        mesh_root(report)
        reason = f"Running {backend} in Isaac Sim {found.version}, found at {found.python}."
        return Runtime("isaac", reason, found.python, environment)
    if runtime == "isaac":
        raise isaac.no_isaac()

    python = install_environment(backend, GROUPS[backend], report)
    mesh_root(report)
    overlays = [str(install_files(extra, report)) for extra in extras if extra not in GROUPS[backend]]
    environment["PYTHONPATH"] = os.pathsep.join([environment["PYTHONPATH"], *overlays])
    if backend == "physx":
        environment["OMNICLIENT_HUB_MODE"] = "disabled"  # or its asset client tries to start a daemon
    why = "as no Isaac Sim was found" if runtime == "auto" else "as asked"
    return Runtime("standalone", f"Running {backend} standalone, {why}.", str(python), environment)
