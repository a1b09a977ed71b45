"""The visual meshes of the arm and the gripper, which the airo-models package holds."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from robotiq_sim_bridge.environments.cache import to_stderr
from robotiq_sim_bridge.environments.install import install_files


def mesh_root(report: Callable[[str], None] = to_stderr) -> Path:
    """The `airo_models` folder, installed on first use."""
    return install_files("meshes", report) / "airo_models"


def mesh_licence() -> Path:
    """The licence that must go with every copy of the meshes."""
    return next(mesh_root().parent.glob("airo_models-*.dist-info/licenses/LICENSE"))
