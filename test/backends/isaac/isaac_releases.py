"""The supported releases of Isaac Sim: NVIDIA's source of each, and the Newton that it bundles."""

import os
from pathlib import Path

from robotiq_sim_bridge.environments.install import install_files
from robotiq_sim_bridge.environments.jobs import tool_runtime

RELEASES = ("6.0", "6.1", "6.2")
NEWEST = RELEASES[-1]


def source(release):
    """The folder that holds isaacsim/ of its isaacsim-core and isaacsim-app wheels."""
    return install_files("isaac-source" if release == NEWEST else f"isaac-source-{release}")


def newton_runtime(release):
    """A Python with its Newton, MuJoCo Warp and Warp, which runs this folder's modules as jobs."""
    runtime = tool_runtime(f"isaac-newton-{release}")
    runtime.environment["PYTHONPATH"] += os.pathsep + str(Path(__file__).parent)
    return runtime
