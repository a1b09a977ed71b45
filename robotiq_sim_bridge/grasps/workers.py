"""Spreads grasps over processes of an engine: on this machine, or wherever an executor runs its tasks."""

from __future__ import annotations

import contextlib
import math
import os
import socket
import tempfile
from collections.abc import Generator, Sequence
from concurrent import futures
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from pathlib import Path

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.environments.engine import find_runtime
from robotiq_sim_bridge.environments.jobs import Job, start_job
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.grasps.grasp import Grasp, GraspResult
from robotiq_sim_bridge.scene.scene import SceneObject
from robotiq_sim_bridge.stage.options import SimulationOptions

Results = Generator[tuple[str, GraspResult], None, None]
_MAX_BATCH = 100  # Each starts an engine, which takes about as long as ten grasps.


@dataclass(frozen=True)
class Setup:
    """All that another machine needs, but for a mounted asset, which may be made of many files."""

    options: SimulationOptions
    isaac_python: str
    tuning: bytes
    """The content of `options.tuning`."""
    item: SceneObject
    least_force: bool


def on_this_machine(setup: Setup, grasps: Sequence[Grasp], workers: int | None) -> Results:
    """In the order in which they finish. Closing the generator ends its processes."""
    runtime = find_runtime(setup.options.backend, setup.options.runtime, setup.isaac_python)
    setup = replace(setup, options=replace(setup.options, runtime=runtime.name, cache=str(cache_dir())))
    # One Isaac Sim takes gigabytes.
    count = min(workers or (1 if runtime.name == "isaac" else _cores()), len(grasps))
    waiting = list(reversed(grasps))
    jobs: dict[Connection, Job] = {}
    with contextlib.ExitStack() as stack:

        def start() -> None:
            ours, theirs = socket.socketpair()
            link = stack.enter_context(Connection(ours.detach()))
            with theirs:
                job = start_job(runtime, f"{__name__}:serve", theirs.fileno(), pass_fds=[theirs.fileno()])
            jobs[link] = job
            stack.callback(job.close, grace=0)

        start()
        busy = set(jobs)
        while busy:
            for link in busy.intersection(wait(list(busy))):
                try:
                    message = link.recv()
                    if message == "started":
                        link.send(setup)
                        continue
                    if waiting:
                        link.send(waiting.pop())
                    else:
                        busy.remove(link)
                except (EOFError, ConnectionError):
                    jobs[link].result()
                    raise BridgeError("A simulation ended before its grasp did.") from None
                if message != "ready":
                    yield message
                elif len(jobs) < count:  # Only now, so that the others find the model in the cache.
                    for _ in range(count - 1):
                        start()
                    busy.update(set(jobs) - {link})


def on_executor(
    setup: Setup, grasps: Sequence[Grasp], workers: int | None, executor: futures.Executor
) -> Results:
    """A task leaves no process behind, so it has to be a whole batch."""
    size = min(math.ceil(len(grasps) / (workers or _cores())), _MAX_BATCH)
    tasks = [executor.submit(_batch, setup, grasps[at : at + size]) for at in range(0, len(grasps), size)]
    try:
        for task in futures.as_completed(tasks):
            yield from task.result()
    finally:
        for task in tasks:
            task.cancel()


def serve(descriptor: int) -> None:
    """The job. It says "started", gets the set-up, says "ready", and then answers each grasp."""
    from robotiq_sim_bridge.grasps.trial import GraspTrial

    os.set_inheritable(descriptor, False)
    link = Connection(descriptor)
    link.send("started")
    setup: Setup = link.recv()
    options = setup.options
    if options.tuning:
        copy = Path(tempfile.gettempdir(), Path(options.tuning).name)
        copy.write_bytes(setup.tuning)
        options = replace(options, tuning=str(copy))
    trial = GraspTrial(options, setup.item)
    link.send("ready")
    with contextlib.suppress(EOFError):
        while grasp := link.recv():
            link.send((grasp.name, trial.judge(grasp, setup.least_force)))


def _batch(setup: Setup, grasps: Sequence[Grasp]) -> list[tuple[str, GraspResult]]:
    return list(on_this_machine(setup, grasps, 1))


def _cores() -> int:
    return len(os.sched_getaffinity(0))
