"""`setup`: installs everything now, so that no later command needs the network."""

from __future__ import annotations

import argparse
import os

from robotiq_sim_bridge.backends.registry import BACKENDS
from robotiq_sim_bridge.environments.cache import cache_dir, to_stderr
from robotiq_sim_bridge.environments.engine import find_runtime
from robotiq_sim_bridge.environments.ros import find_ros
from robotiq_sim_bridge.environments.steps import run_step
from robotiq_sim_bridge.errors import BridgeError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "backend",
        nargs="?",
        choices=BACKENDS,
        default="newton",
        help="physx also installs PhysX, which is under NVIDIA's licence",
    )


def run(arguments: argparse.Namespace) -> int:
    to_stderr(find_ros(extras=("matplotlib", "viser")).reason)
    newton = find_runtime("newton", "standalone")
    if arguments.backend != "newton":
        find_runtime(arguments.backend, "standalone")
    to_stderr("Compiling Newton's kernels. The first time, this takes a minute or two.")
    warm_up = newton.command("robotiq_sim_bridge.simulation.warm_up")
    succeeded, output = run_step(warm_up, newton.environment, to_stderr)
    if not succeeded:
        raise BridgeError(f"Newton did not start:\n{output}\nDelete {cache_dir()} to install it afresh.")
    print(f"All is installed, in {cache_dir()}. Next: {os.environ['ROBOTIQ_SIM_COMMAND']} launch")
    return 0
