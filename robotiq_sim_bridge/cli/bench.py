"""`bench`: the bridge's speed and memory on Newton, against the bare engine's."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import json
import os
import random
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from robotiq_sim_bridge.cli.main import guarded
from robotiq_sim_bridge.cli.own_bridge import on_loopback, ready_bridge
from robotiq_sim_bridge.environments.cache import to_stderr
from robotiq_sim_bridge.environments.ros import find_ros
from robotiq_sim_bridge.errors import BridgeError, suggest
from robotiq_sim_bridge.text_table import columns

_GROUPS = {
    "speed": "steps a second. The first time, Newton's own solver compiles for some minutes",
    "real_time": "latency, clock and processor",
    "start": "a warm start",
    "objects": "10 objects against 100",
    "memory": "a long run",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It runs on Newton only: PhysX's licence forbids publishing benchmarks."
    parser.add_argument("--only", metavar="GROUP,...", help=f"measure only these, of {', '.join(_GROUPS)}")
    parser.add_argument("--rounds", type=int, default=5, help="how often each is measured (default: 5)")
    parser.add_argument(
        "--minutes", type=float, default=60, help="simulated minutes of the memory's long run (default: 60)"
    )
    parser.add_argument("--json", action="store_true", help="print every sample as JSON")


def run(arguments: argparse.Namespace) -> int:
    groups = [name.strip() for name in arguments.only.split(",")] if arguments.only else list(_GROUPS)
    for group in groups:
        if group not in _GROUPS:
            raise BridgeError(f"--only: unknown group '{group}'. {suggest(group, _GROUPS)}")
    if arguments.rounds < 1 or not 0 < arguments.minutes < float("inf"):
        raise BridgeError("--rounds and --minutes have to be above zero.")
    ros = find_ros()
    # A domain of its own, so that a bridge that the user has running is neither commanded nor measured.
    domain = random.choice([str(n) for n in range(60, 100) if str(n) != os.environ.get("ROS_DOMAIN_ID")])
    ros = dataclasses.replace(ros, environment={**on_loopback(ros.environment), "ROS_DOMAIN_ID": domain})
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # until `guarded`, below
    ros.hand_over(__name__, json.dumps([groups, arguments.rounds, arguments.minutes, arguments.json]))


@contextlib.contextmanager
def _launch(*settings: str) -> Iterator[int]:
    command = [sys.executable, "-m", "robotiq_sim_bridge.cli.launch", "runtime:=standalone", *settings]
    log: list[str] = []
    try:
        with ready_bridge(command, dict(os.environ), log.append) as bridge:
            threading.Thread(target=log.extend, args=[bridge.stdout], daemon=True).start()
            yield bridge.pid
    except BridgeError:
        print("".join(log), end="", file=sys.stderr)
        raise


def _measure(groups: list[str], rounds: int, minutes: float, as_json: bool) -> int:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from robotiq_sim_bridge.bench.figures import HEADINGS, Figure
    from robotiq_sim_bridge.bench.measures import Measures

    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    figures: list[Figure] = []
    with tempfile.TemporaryDirectory(prefix="robotiq_sim_bench_") as folder:
        measures = Measures(_launch, Path(folder), rounds, 60 * minutes)
        for number, group in enumerate(groups, 1):
            to_stderr(f"[{number}/{len(groups)}] {group}: {_GROUPS[group]} ...")
            figures += getattr(measures, group)()
    if as_json:
        rows = [
            {**dataclasses.asdict(each), "median": each.median, "passed": each.passed} for each in figures
        ]
        print(json.dumps(rows, indent=2))
    else:
        print(columns([HEADINGS, *(figure.cells() for figure in figures)]))
    return 0 if all(figure.passed for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(guarded(lambda: _measure(*json.loads(sys.argv[1]))))
