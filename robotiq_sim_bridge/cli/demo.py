"""`demo`: starts a bridge of its own, and runs examples/pick_and_place.py against it."""

from __future__ import annotations

import argparse
import secrets
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

from robotiq_sim_bridge.cli.output_file import check_writable
from robotiq_sim_bridge.cli.own_bridge import on_loopback, ready_bridge, running
from robotiq_sim_bridge.environments.prefix import PACKAGE
from robotiq_sim_bridge.environments.ros import find_ros
from robotiq_sim_bridge.errors import BridgeError

_CLIENT = PACKAGE / "examples" / "pick_and_place.py"
_PLOT_FORMATS = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The client is one file, to copy: {_CLIENT}"
    parser.add_argument("settings", nargs="*", metavar="name:=value", help="for example backend:=physx")
    parser.add_argument("--plot", type=Path, default="demo.png", help="where to save it (default: demo.png)")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON, in SI units")


def run(arguments: argparse.Namespace) -> int:
    # Only /clock and TF are outside a namespace. The clock is off, and frames carry the namespace's name.
    namespace = f"demo_{secrets.token_hex(4)}"
    settings = _with_fixed(arguments.settings, namespace)
    _check_plot(arguments.plot)
    ros = find_ros(["matplotlib"])
    environment = on_loopback(ros.environment)
    launch = ros.command("robotiq_sim_bridge.cli.launch", *settings)
    options = [f"--plot={arguments.plot}", *(["--json"] if arguments.json else [])]
    client = [ros.python, *ros.options, str(_CLIENT), *options, "--ros-args", "-r", f"__ns:=/{namespace}"]
    with (
        ready_bridge(launch, environment, sys.stderr.write) as bridge,
        running(client, environment) as demo,
    ):
        return _watch(bridge, demo)


def _with_fixed(words: Sequence[str], namespace: str) -> list[str]:
    """The user's launch arguments, and those that the client relies on."""
    fixed = {
        "namespace": namespace,
        "scene": "payload",
        "publish_clock": "false",
        "publish_tf": "true",
        "use_sim_time": "true",
        "position_unit": "joint",
        "gripper_action": "command",
        "arm_controller": "scaled_joint_trajectory_controller",
    }
    for word in words:
        if (name := word.partition(":=")[0]) in fixed:
            raise BridgeError(f"The demo sets {name} itself. Leave it out, or change a copy of {_CLIENT}.")
    return [*words, *(f"{name}:={value}" for name, value in fixed.items())]


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in _PLOT_FORMATS:
        raise BridgeError(f"The plot's name, '{path}', has to end in one of {', '.join(_PLOT_FORMATS)}.")
    check_writable(path, "--plot")


def _watch(bridge: subprocess.Popen[str], client: subprocess.Popen[str]) -> int:
    """The client's exit status. The bridge's log is shown only if something went wrong."""
    log: list[str] = []
    reader = threading.Thread(target=log.extend, args=[bridge.stdout], daemon=True)
    reader.start()
    while client.poll() is None and reader.is_alive():
        reader.join(0.1)
    if client.returncode != 0:
        print("".join(log), end="", file=sys.stderr)
    if client.returncode is None:
        raise BridgeError("The bridge ended before the demo did. Its log, above, says why.")
    return int(client.returncode != 0)
