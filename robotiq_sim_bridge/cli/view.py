"""`view`: serves a page on loopback that draws a running bridge and commands its gripper."""

from __future__ import annotations

import argparse

from robotiq_sim_bridge.environments.ros import run_in_ros
from robotiq_sim_bridge.errors import BridgeError

_MAX_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: the first free one from 8080; 0 takes any")
    parser.add_argument("--namespace", default="", help="that of the bridge, if it was launched with one")


def run(arguments: argparse.Namespace) -> int:
    if not 0 <= (arguments.port or 0) <= _MAX_PORT:
        raise BridgeError(f"--port can't be {arguments.port}. It is from 0 to {_MAX_PORT}.")
    port = [] if arguments.port is None else [f"--port={arguments.port}"]
    run_in_ros("robotiq_sim_bridge.view", f"--namespace={arguments.namespace}", *port, extras=["viser"])
