"""A bridge, or a client, that a verb starts for itself and ends again."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.signals import end_with_parent

_TIME_TO_END = 10.0


def on_loopback(environment: Mapping[str, str]) -> dict[str, str]:
    if environment.get("ROS_DISTRO") == "humble":
        return {**environment, "ROS_LOCALHOST_ONLY": "1"}
    return {**environment, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


@contextlib.contextmanager
def ready_bridge(
    launch: list[str], environment: dict[str, str], show: Callable[[str], object]
) -> Iterator[subprocess.Popen[str]]:
    """Gives `show` each line of the log until `ready`. The rest is left on the process's stdout."""
    with running(launch, environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as bridge:
        assert bridge.stdout
        for line in bridge.stdout:
            if ": ready." in line:
                break
            show(line)
        else:
            raise BridgeError("The bridge did not start. Its log, above, says why.")
        yield bridge


@contextlib.contextmanager
def running(
    command: list[str], environment: dict[str, str], **streams: Any
) -> Iterator[subprocess.Popen[str]]:
    """A process that gets Ctrl-C when the block ends, or when this process does."""
    parent = os.getpid()

    def follow_parent() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell has its background jobs ignore it.
        end_with_parent(parent, signal.SIGINT)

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
