"""Installs groups of pinned packages into the cache, on first use. The user's Python is never touched."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from robotiq_sim_bridge.environments.cache import build_once, folder_for, to_stderr
from robotiq_sim_bridge.environments.index import uv_environment, uv_options
from robotiq_sim_bridge.environments.pins import requirements
from robotiq_sim_bridge.environments.python import VERSION, find_python
from robotiq_sim_bridge.environments.steps import run_step
from robotiq_sim_bridge.environments.uv import find_uv, install_error

_NVIDIA = (
    "Notice: {} under NVIDIA's own licence, not this project's. You download it from your package index, and "
    "its terms apply to your use of it. Its text is installed with it, in {{folder}}."
)
_NOTICES = {
    "ros": _NVIDIA.format("no ROS 2 is sourced, so the build in the isaacsim-ros2 wheel is used. It is"),
    "physx": _NVIDIA.format("PhysX (ovphysx, ovstage, physx-usd-schemas) is")
    + " It forbids publishing benchmarks.",
    "isaac-source": _NVIDIA.format("Isaac Sim's source (isaacsim-core, isaacsim-app) is"),
    "isaac-asset": _NVIDIA.format("the isaacsim-asset wheel is"),
    "simready": _NVIDIA.format("the PhysX and robot schemas that the SimReady validator needs are"),
}


def install_environment(name: str, groups: Sequence[str], report: Callable[[str], None] = to_stderr) -> Path:
    """The `python` of a Python 3.12 virtual environment that holds these groups and nothing else."""

    def build(folder: Path) -> None:
        base = find_python(report)
        _announce(name, groups, folder, report)
        _uv(name, ["venv", "--no-project", "--python", str(base), str(folder)], report)
        _install(name, groups, ["--python", str(folder / "bin/python")], report)

    def has_python(folder: Path) -> bool:
        return os.path.exists(folder / "bin/python")  # a link, which dangles if that Python was removed

    folder = folder_for(name, VERSION, *requirements(groups))
    return build_once(folder, build, report, has_python) / "bin/python"


def install_files(group: str, report: Callable[[str], None] = to_stderr, version: str = VERSION) -> Path:
    """A folder with the unpacked wheels of `group` for that version of Python, to read or put on a path."""

    def build(folder: Path) -> None:
        options = ["--python", str(find_python(report)), "--python-version", version, "--target", str(folder)]
        _announce(group, [group], folder, report)
        _install(group, [group], options, report)

    return build_once(folder_for(group, version, *requirements([group])), build, report)


def _announce(name: str, groups: Sequence[str], folder: Path, report: Callable[[str], None]) -> None:
    report(f"Installing {name} into {folder}. This happens once.")
    for group in groups:
        if group in _NOTICES:
            report(_NOTICES[group].format(folder=folder))


def _install(name: str, groups: Sequence[str], options: list[str], report: Callable[[str], None]) -> None:
    _uv(name, ["pip", "install", "--no-deps", *uv_options(), *options, *requirements(groups)], report)


def _uv(name: str, arguments: list[str], report: Callable[[str], None]) -> None:
    # Run from the root, so that uv reads the user's settings but not those of a project they stand in.
    command = [find_uv(report), "--directory", "/", *arguments]
    succeeded, output = run_step(command, uv_environment(), report, shown=("Download", "Installed"))
    if not succeeded:
        raise install_error(name, output)
