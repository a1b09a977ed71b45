"""The batch engine on a GPU. `python -m benchmarks.gpu SCAN ...` runs it in this Python, without ROS."""

from __future__ import annotations

import collections
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

from benchmarks.figures import HEADINGS, Figure
from robotiq_sim_bridge.core.text_table import columns
from robotiq_sim_bridge.launcher.jobs import run_job
from robotiq_sim_bridge.launcher.testing import ycb_scan

if TYPE_CHECKING:
    from benchmarks.bench import Bench

_WORLDS, _TICKS, _GRASPS = 8192, 20, 20_000


def measure(bench: Bench) -> Iterator[Figure]:
    for figure in run_job(bench.newton, f"{__name__}:figures", ycb_scan("006_mustard_bottle")):
        yield Figure(*figure)


def figures(scan: str) -> list[Sequence[Any]]:
    return [astuple(figure) for figure in (*_steps(), *_grasps(scan))]


def _steps() -> Iterator[Figure]:
    """Each world grips a block. MuJoCo Warp alone steps the same worlds from the same state."""
    import mujoco_warp
    import warp as wp

    from benchmarks.gpu_kernels import close
    from robotiq_sim_bridge.scene.file import read_scene
    from robotiq_sim_bridge.sim.batch import Batch, batch_options

    options = batch_options({})
    batch = Batch(options, read_scene("cube", options.robot), _WORLDS, "cuda")
    tick = batch.ticker(lambda tick: tick())
    tick()
    batch.launch(close, batch.worlds)
    for _ in range(100):
        tick()
    solver, steps = batch.solver, options.steps_per_tick
    with wp.ScopedDevice(batch.device):
        model = mujoco_warp.put_model(solver.mj_model)
        data = mujoco_warp.make_data(solver.mj_model, nworld=_WORLDS, nconmax=28, njmax=solver.mjw_data.njmax)
        model.jnt_actfrcrange, model.opt.warn_overflow = solver.mjw_model.jnt_actfrcrange, 0
        mujoco_warp.step(model, data)
        with wp.ScopedCapture() as bare:
            for _ in range(steps):
                mujoco_warp.step(model, data)

    def rate(run: Any) -> float:
        wp.synchronize()
        begun = time.perf_counter()
        for _ in range(_TICKS):
            run()
        wp.synchronize()
        return _WORLDS * _TICKS * steps / (time.perf_counter() - begun)

    rounds = []
    for _ in range(5):
        for name in ("qpos", "qvel", "ctrl", "qacc_warmstart"):
            wp.copy(getattr(data, name), getattr(solver.mjw_data, name))
        rounds.append((rate(lambda: wp.capture_launch(bare.graph)), rate(tick)))
    yield Figure(f"bare MuJoCo Warp, {_WORLDS:,} worlds", "steps/s", [theirs for theirs, _ in rounds])
    yield Figure("the batch engine", "steps/s", [ours for _, ours in rounds])
    yield Figure("the same against MuJoCo Warp", "%", [100 * b / a for a, b in rounds], at_least=60)


def _grasps(scan: str) -> Iterator[Figure]:
    """From the grasps to their verdicts, with the worlds' building but without compiling."""
    from robotiq_sim_bridge.analysis.grasps.batch_trial import BatchTrial
    from robotiq_sim_bridge.analysis.grasps.sampling import read_object, sample_grasps, surface
    from robotiq_sim_bridge.sim.batch import batch_options

    options = batch_options({})
    item = read_object(options.robot, file=scan, mass=0.6)
    begun = time.perf_counter()
    grasps = sample_grasps(surface(item), options.robot, _GRASPS, seed=0)
    yield Figure(f"sampling {_GRASPS:,} grasps, on the CPU", "s", [time.perf_counter() - begun])
    list(BatchTrial(options, item, 8, "cuda").judge(grasps[:8], False))
    begun = time.perf_counter()
    trial = BatchTrial(options, item, _GRASPS, "cuda")
    built = time.perf_counter()
    verdicts = collections.Counter(result.verdict for _, result in trial.judge(grasps, False))
    print(dict(verdicts), file=sys.stderr)
    yield Figure("trying them on a scan", "s", [time.perf_counter() - begun], at_most=60)
    yield Figure("of that, building the worlds", "s", [built - begun])


if __name__ == "__main__":
    print(columns([HEADINGS, *(Figure(*figure).cells() for figure in figures(sys.argv[1]))]))
