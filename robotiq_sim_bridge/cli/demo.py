"""`demo`: starts a bridge of its own, and runs examples/pick_and_place.py against it."""

from __future__ import annotations

import argparse
import contextlib
import ctypes
import os
import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from robotiq_sim_bridge.environments.prefix import PACKAGE
from robotiq_sim_bridge.environments.ros import find_ros
from robotiq_sim_bridge.errors import BridgeError

_CLIENT = PACKAGE / "examples" / "pick_and_place.py"
_PLOT_FORMATS = (".png", ".svg", ".pdf")
_TIME_TO_END = 10.0
_PR_SET_PDEATHSIG = 1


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
    environment = _on_loopback(ros.environment)
    launch = ros.command("robotiq_sim_bridge.cli.launch", *settings)
    options = [f"--plot={arguments.plot}", *(["--json"] if arguments.json else [])]
    client = [ros.python, *ros.options, str(_CLIENT), *options, "--ros-args", "-r", f"__ns:=/{namespace}"]
    with _running(launch, environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as bridge:
        assert bridge.stdout
        for line in bridge.stdout:
            if ": ready." in line:
                break
            print(line, end="", file=sys.stderr)
        else:
            raise BridgeError("The bridge did not start. Its log, above, says why.")
        with _running(client, environment) as demo:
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
    if (
        path.is_dir()
        or not path.parent.is_dir()
        or not os.access(path if path.exists() else path.parent, os.W_OK)
    ):
        raise BridgeError(f"Can't write the plot to {path.absolute()}. Give another place with --plot.")


def _on_loopback(environment: dict[str, str]) -> dict[str, str]:
    if environment.get("ROS_DISTRO") == "humble":
        return {**environment, "ROS_LOCALHOST_ONLY": "1"}
    return {**environment, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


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


@contextlib.contextmanager
def _running(
    command: list[str], environment: dict[str, str], **streams: Any
) -> Iterator[subprocess.Popen[str]]:
    """A process that gets one Ctrl-C when the block ends, or when this process does."""

    def follow_parent() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell has its background jobs ignore it.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGINT, 0, 0, 0)

    process = subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        errors="replace",
        start_new_session=True,
        preexec_fn=follow_parent,
        **streams,
    )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(_TIME_TO_END)
        except subprocess.TimeoutExpired:
            process.kill()
