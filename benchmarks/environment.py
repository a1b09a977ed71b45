"""One Gymnasium environment at 20 Hz of control, in the tests' Python, which has Gymnasium."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from benchmarks import with_benchmarks, workload
from benchmarks.figures import Figure
from robotiq_sim_bridge.launcher.jobs import run_job
from robotiq_sim_bridge.launcher.testing import suite_runtime

if TYPE_CHECKING:
    from benchmarks.bench import Bench

_EPISODES, _STEPS = 10, 80


def measure(bench: Bench) -> Iterator[Figure]:
    ours, bare = [], []
    for _ in bench.rounds:
        ours.append(run_job(with_benchmarks(suite_runtime()), f"{__name__}:_steps_a_second"))
        bare.append(bench.engine("step_rates", bench.scene())["bare"])
    whole, between = np.transpose(ours)
    yield Figure("Lift-v0 on a cell, resets included", "steps/s", list(whole))
    yield Figure("the same against mj_step, carrying", "%", list(100 * whole / bare), at_least=50)
    yield Figure("the same between resets", "%", list(100 * between / bare), at_least=50)


def _steps_a_second() -> list[float]:
    """Physics steps, with the resets and without, while a script goes to the block, grips it and lifts it."""
    from robotiq_sim_bridge.envs import tasks
    from robotiq_sim_bridge.envs.cell_env import CellEnv

    with CellEnv("Lift", runtime="standalone") as env:
        begun, resetting = time.perf_counter(), 0.0
        for seed in range(_EPISODES):
            ended = time.perf_counter()
            seen, _ = env.reset(seed=seed)
            resetting += time.perf_counter() - ended
            for step in range(_STEPS):
                down = -7 * (step >= 7) - 100 * seen[2]
                reach = (*(100 * (seen[7:9] - seen[4:6])), down - 100 * seen[6], 0, 1, 0)
                seen, *_ = env.step(reach if step < 22 else (0, 0, 0.6 * (step > 32), 0, -1, 0))
        spent = time.perf_counter() - begun
    steps = _EPISODES * tasks.CONTROL_PERIOD * workload.PHYSICS_RATE
    return [steps * (_STEPS + 1) / spent, steps * _STEPS / (spent - resetting)]
