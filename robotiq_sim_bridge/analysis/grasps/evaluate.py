"""`evaluate_grasps`: from a mesh and its grasps to ranked verdicts, and the files that show them."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from robotiq_sim_bridge.analysis.grasps.file import GraspFile, Poses, as_yaml, grasps_from, read_grasps
from robotiq_sim_bridge.analysis.grasps.grasp import MAX_GRASPS, MAX_GRASPS_ON_GPU, GraspResult, ranked, tally
from robotiq_sim_bridge.analysis.grasps.report import as_html
from robotiq_sim_bridge.analysis.grasps.sampling import read_object, sample_grasps, surface
from robotiq_sim_bridge.analysis.grasps.workers import Setup, on_executor, on_this_machine
from robotiq_sim_bridge.core.user_file import check_output, write_output
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.launcher.cache import to_stderr
from robotiq_sim_bridge.scene.objects import DEFAULT_FRICTION, DEFAULT_MASS
from robotiq_sim_bridge.settings import (
    SIMULATION_SETTINGS,
    check_name,
    read_settings,
)
from robotiq_sim_bridge.sim.edits import too_light
from robotiq_sim_bridge.usd.options import simulation_options

FilePath = str | os.PathLike[str]
_MAX_WORKERS = 1024


class NotWritten(BridgeError):
    """The trials were finished, but a file could not be written."""

    def __init__(self, results: dict[str, GraspResult]) -> None:
        super().__init__("A file could not be written. This error's `results` has the verdicts.")
        self.results = results


def evaluate_grasps(
    mesh: FilePath,
    grasps: FilePath | Poses | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    mass: float = DEFAULT_MASS,
    friction: float = DEFAULT_FRICTION,
    scale: float | None = None,
    pieces: int | None = None,
    force: float | None = None,
    speed: float | None = None,
    least_force: bool = False,
    output: FilePath | None = None,
    report: FilePath | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    device: str = "cpu",
    progress: bool = True,
    **simulation: object,
) -> dict[str, GraspResult]:
    """Closes the gripper on a weightless object, then pulls that at 1 g along each of six directions.

    Args:
        mesh: The object's mesh file.
        grasps: An `isaac_grasp` or ACRONYM file, or a list or dict of pairs of a position in metres and an
            orientation as x, y, z, w. Each is the gripper's base in the frame of the mesh's file, approaching
            along +z and closing along y.
        sample: In place of `grasps`, how many antipodal candidates to make.
        seed: Chooses those candidates.
        mass: In kilograms.
        friction: The coefficient between the object and the pads.
        scale: The unit of the mesh's file in metres. It does not scale the grasps. By default 1, or
            that of an ACRONYM file.
        pieces: The most convex pieces that the mesh collides as. None is as in a scene.
        force: Newtons on each pad. By default the gripper's `default_force`.
        speed: The rate of the gap in m/s. By default its fastest.
        least_force: Whether to find the least force that holds, too, and to rank by it.
        output: An `isaac_grasp` file to write, with the best grasp first.
        report: An HTML page to write, which draws the grasps on the object.
        workers: How many processes to use, by default one for each core. With `executor`, how many it has.
        executor: Runs the trials in batches. Its machines need this package, and none of your files.
        device: `cpu`, or `cuda` or `cuda:N` to try thousands at once on a GPU, with Newton.
        progress: Whether to show it on stderr.
        **simulation: Launch arguments that shape the simulation, such as `backend`, `robot` or `tuning`.

    Returns:
        The result of each grasp by its name, the best first.

    Raises:
        BridgeError: An argument or a file is wrong, or a simulation could not start, was killed or froze.
            If the trials end early, by Ctrl-C too, the finished ones are written. The error has them
            as `results`.
    """
    if (grasps is None) == (sample is None):
        raise BridgeError("Give either grasps, or a number of them to sample.")
    if not isinstance(device, str) or not re.fullmatch(r"cpu|cuda(:\d+)?", device):
        raise BridgeError(f"device can't be {device!r}. Give cpu, cuda or cuda:N.")
    most = MAX_GRASPS if device == "cpu" else MAX_GRASPS_ON_GPU
    for name, value, low, high in (
        ("sample", sample, 1, most),
        ("seed", seed, 0, 2**63),
        ("workers", workers, 1, _MAX_WORKERS),
    ):
        if value is not None and not (isinstance(value, Integral) and low <= value <= high):
            raise BridgeError(f"{name} can't be {value!r}. It is a whole number from {low} to {high:,}.")
    _check_outputs(grasps, output, report)
    settings = read_settings(_launch_arguments(simulation, force, speed))
    options = simulation_options(settings, settings.runtime)
    robot = options.robot
    if isinstance(grasps, str | os.PathLike):
        source = read_grasps(os.fspath(grasps), robot, most)
    else:
        source = GraspFile(()) if grasps is None else grasps_from(grasps, robot.gripper, most)
    scale = source.scale if scale is None else scale
    cut = {} if pieces is None else {"pieces": pieces}
    item = read_object(robot, file=mesh, scale=scale, mass=mass, friction=friction, **cut)
    for warning in too_light((item,)):
        to_stderr(warning)
    triangles = surface(item)
    if sample:
        source = GraspFile(sample_grasps(triangles, robot, sample, seed))

    tuning = Path(options.tuning).read_bytes() if options.tuning else b""
    setup = Setup(options, settings.isaac_python, tuning, replace(item, visuals=()), least_force, device)
    work = (setup, source.grasps, workers)
    found: dict[str, GraspResult] = {}
    display = _Progress(len(source.grasps), device) if progress else None

    def conclude() -> tuple[dict[str, GraspResult], bool]:
        """The results so far, and whether their files could be written."""
        results = ranked((grasp.name, found[grasp.name]) for grasp in source.grasps if grasp.name in found)
        texts = {Path(output): as_yaml(source, results, robot.gripper)} if output else {}
        if report:
            texts[Path(report)] = as_html(Path(mesh).name, triangles, item, options, results)
        return results, not [path for path, text in texts.items() if not write_output(path, text)]

    try:
        with contextlib.closing(
            on_executor(*work, executor) if executor else on_this_machine(*work)
        ) as stream:
            for name, result in stream:
                found[name] = result
                if display:
                    display.show(found.values())
    except BaseException as error:  # Ctrl-C too, and whatever an executor raises.
        if found:
            to_stderr(f"Stopped early. The results are of {len(found)} of the {len(source.grasps)} grasps.")
        vars(error)["results"] = conclude()[0] if found else {}
        raise
    results, written = conclude()
    if not written:
        raise NotWritten(results)
    return results


def _check_outputs(grasps: object, output: FilePath | None, report: FilePath | None) -> None:
    if output:
        check_output(Path(output), "output", (".yaml", ".yml"))
    if report:
        check_output(Path(report), "report", (".html", ".htm"))
    files = [
        os.path.realpath(each) for each in (grasps, output, report) if isinstance(each, str | os.PathLike)
    ]
    if len(set(files)) < len(files):
        raise BridgeError("grasps, output and report each need a file of their own. Give another name.")


def _launch_arguments(simulation: Mapping[str, object], force: object, speed: object) -> dict[str, object]:
    given = {}
    for name, value in simulation.items():
        check_name(name, (*SIMULATION_SETTINGS, "force_scale", "force_table"))
        given[name] = os.fspath(value) if isinstance(value, os.PathLike) else value
    for name, value in (("force", force), ("speed", speed)):
        if value is not None:
            given[f"default_{name}"] = value
    return given


class _Progress:
    """Rewrites one line on a terminal. A log gets a line every few seconds."""

    def __init__(self, total: int, device: str) -> None:
        self._total, self._terminal = total, sys.stderr.isatty()
        wait = "a minute" if device == "cpu" else "many minutes, to compile for the GPU"
        to_stderr(f"Trying {total} grasps. The very first start can take {wait}.")
        self._shown = time.monotonic()

    def show(self, results: Collection[GraspResult]) -> None:
        last = len(results) == self._total
        if last or time.monotonic() - self._shown > (0.2 if self._terminal else 5.0):
            end = "\r" if self._terminal and not last else "\n"
            print(f"[{len(results)}/{self._total}] {tally(results)}", end=end, file=sys.stderr, flush=True)
            self._shown = time.monotonic()
