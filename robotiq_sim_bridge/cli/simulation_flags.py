"""How a verb that needs no ROS gets to an engine: its flags, and the way into the engine's Python.

The verb's `run` returns `run_in_engine(__name__, arguments)`, and its module ends with
`if __name__ == "__main__": sys.exit(serve_job(work))`, where `work` takes a `Job` and returns an exit status.
"""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TextIO

from robotiq_sim_bridge.environments.cache import cache_dir, to_stderr
from robotiq_sim_bridge.environments.engine import find_runtime
from robotiq_sim_bridge.environments.meshes import mesh_root
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.settings import TABLE
from robotiq_sim_bridge.signals import guarded
from robotiq_sim_bridge.stage.options import SimulationOptions

_OPTIONS = ("backend", "linkage", "fingertip", "gripper_usd", "tuning", "physics_rate")
_FLAGS = ("runtime", "isaac_python", *_OPTIONS)
_ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@dataclasses.dataclass(frozen=True)
class Job:
    options: SimulationOptions
    arguments: argparse.Namespace
    """All that the verb's parser read. A path has become text."""
    output: TextIO
    """The user's stdout. Anything else that is printed, by an engine too, goes to stderr."""
    cleanup: contextlib.ExitStack
    """Close the simulation here, so that a failure to close can't hide the verdict."""


def add_simulation_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the simulation, as for the launch arguments of the same names")
    for name in _FLAGS:
        setting = TABLE[name]
        default = f" Default: {setting.default}." if setting.default else ""
        group.add_argument(
            _flag(name),
            default=setting.default,
            metavar="|".join(setting.choices) or (setting.kind or setting.unit).upper(),
            help=setting.description + default,
        )


def run_in_engine(
    module: str, arguments: argparse.Namespace, *, meshes: bool = False, extras: Sequence[str] = ()
) -> int:
    """The exit status of `module`. `meshes` asks for a stage to look at. `extras` are `find_runtime`'s."""
    chosen = {name: TABLE[name].parse(_flag(name), getattr(arguments, name)) for name in _FLAGS}
    runtime = find_runtime(
        str(chosen["backend"]), str(chosen["runtime"]), str(chosen["isaac_python"]), extras
    )
    to_stderr(runtime.reason)
    options = {name: chosen[name] for name in _OPTIONS}
    options.update(cache=str(cache_dir()), runtime=runtime.name, meshes=str(mesh_root()) if meshes else "")
    with tempfile.TemporaryDirectory(prefix="robotiq_sim_job_") as folder:
        request, verdict = Path(folder, "request"), Path(folder, "status")
        request.write_text(json.dumps([options, vars(arguments) | chosen], default=str))
        status = _wait_for(runtime.command(module, folder), runtime.environment)
        if verdict.exists():
            return int(verdict.read_text())
    if -status in _ENDING:
        return 128 - status
    how = f"was ended by signal {-status}" if status < 0 else f"ended early, with status {status}"
    raise BridgeError(f"The engine's process {how}. Any message of its own is above.")


def serve_job(work: Callable[[Job], int]) -> int:
    """Runs `work` in the process that `run_in_engine` started."""
    folder = Path(sys.argv.pop())  # Isaac Sim would take it for an argument of its own.
    options, arguments = json.loads((folder / "request").read_text())
    output = os.fdopen(os.dup(1), "w", buffering=1, errors="backslashreplace")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for number in _ENDING:
        signal.signal(number, _interrupt)
    with contextlib.ExitStack() as cleanup:
        options["robot"] = build_robot(options.pop("fingertip"))
        job = Job(SimulationOptions(**options), argparse.Namespace(**arguments), output, cleanup)
        try:
            status = guarded(lambda: work(job))
            output.flush()
        except BrokenPipeError:  # as after `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())
            status = 128 + signal.SIGPIPE
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            status = 1
        _ignore_interrupts()
        (folder / "status").write_text(str(status))
    return status


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _wait_for(command: list[str], environment: dict[str, str]) -> int:
    """Passes on the signals that end a program, so that the engine is never left behind."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # in the child, until `guarded`
    try:
        process = subprocess.Popen(command, env=environment)
        handlers = {each: signal.signal(each, lambda sent, _: process.send_signal(sent)) for each in _ENDING}
    except OSError as error:
        raise BridgeError(f"Can't run {command[0]}: {error.strerror}. Check its path.") from error
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    status = process.wait()
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return status


def _interrupt(*_: object) -> None:
    _ignore_interrupts()  # Ctrl-C comes twice: from the terminal, and from `_wait_for`.
    raise KeyboardInterrupt


def _ignore_interrupts() -> None:
    for number in _ENDING:
        signal.signal(number, signal.SIG_IGN)
