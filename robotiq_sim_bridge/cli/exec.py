"""`exec`: runs any command in the ROS 2 environment."""

from __future__ import annotations

import argparse

from robotiq_sim_bridge.environments.ros import find_ros
from robotiq_sim_bridge.environments.runtime import replace_process
from robotiq_sim_bridge.errors import BridgeError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s COMMAND [ARGUMENT ...]"
    parser.add_argument("words", nargs="+", metavar="COMMAND", help="for example: ros2 topic list")


def run(arguments: argparse.Namespace) -> int:
    if not arguments.words:
        raise BridgeError("exec needs a command to run, for example: exec ros2 topic list")
    replace_process(arguments.words, find_ros().environment)
