"""The environments that only the tests use, each installed when it is first asked for. Not in the wheel."""

from __future__ import annotations

import os
from pathlib import Path

from robotiq_sim_bridge.environments.clean import clean_environment
from robotiq_sim_bridge.environments.install import install_environment, install_files
from robotiq_sim_bridge.environments.jobs import tool_runtime
from robotiq_sim_bridge.environments.ros import DISTRO_VARIABLE, bundled_ros, sourced_prefix, sourced_ros
from robotiq_sim_bridge.environments.runtime import Runtime


def suite_runtime() -> Runtime:
    """ROS 2, both engines and the test tools in one Python. A sourced ROS 2 serves if it suits 3.12."""
    python = install_environment("test")
    prefer_sourced = sourced_prefix() and not os.environ.get(DISTRO_VARIABLE)
    ros = (sourced_ros([str(python)]) if prefer_sourced else None) or bundled_ros(python)
    engine = clean_environment()
    ros.environment.update({name: engine[name] for name in ("WARP_CACHE_PATH", "OPENBLAS_NUM_THREADS")})
    ros.environment.update(OMNICLIENT_HUB_MODE="disabled", ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
    if ros.environment.get("ROS_DISTRO") == "humble":
        ros.environment["ROS_LOCALHOST_ONLY"] = "1"
    return ros


def isaac_newton_runtime() -> Runtime:
    """Newton in the version that Isaac Sim bundles."""
    return tool_runtime("isaac-newton")


def simready_runtime() -> Runtime:
    """NVIDIA's SimReady validator. Its commands stand beside `python`."""
    return tool_runtime("simready")


def colcon_runtime() -> Runtime:
    return tool_runtime("colcon")


def isaac_source() -> Path:
    """The folder that holds isaacsim/ of the isaacsim-core and isaacsim-app wheels."""
    return install_files("isaac-source")


def isaac_assets() -> Path:
    """The folder that holds isaacsim/ of the isaacsim-asset wheel."""
    return install_files("isaac-asset")
