"""`trial.py` for thousands of grasps at once. Each world takes the next grasp as it ends its last."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import warp as wp

from robotiq_sim_bridge.analysis.grasps import method
from robotiq_sim_bridge.analysis.grasps.grasp import (
    BASE_IN_GRASP,
    SLIP_ANGLE,
    SLIP_DISTANCE,
    VERDICTS,
    Grasp,
    GraspResult,
)
from robotiq_sim_bridge.analysis.grasps.method import (
    AT_REST,
    INTERVAL,
    MAX_INTERVALS,
    MIN_INTERVALS,
    PULLS,
    Measured,
)
from robotiq_sim_bridge.control.gripper.registers import Detection
from robotiq_sim_bridge.core.pose import GRAVITY
from robotiq_sim_bridge.core.warp_support import Struct, find_device
from robotiq_sim_bridge.engines.warp.worlds import ObjectStart, Worlds, grip
from robotiq_sim_bridge.scene.scene import Scene, SceneObject
from robotiq_sim_bridge.sensors.robot_sensors import Frame, link_frame, placed
from robotiq_sim_bridge.sim.batch import Batch
from robotiq_sim_bridge.usd.options import SimulationOptions

wp.set_module_options({"enable_backward": False, "max_unroll": 0})

_HELD, _SLIPPED, _DROPPED, _MISSED, _DIVERGED = map(
    VERDICTS.index, ("held", "slipped", "dropped", "missed", "diverged")
)
_AT_TARGET = int(Detection.AT_TARGET)
_IDLE, _PLACED, _CLOSING, _PULLING = range(4)
_PATIENCE = 1500  # ticks, after which fingers that never settle count as closed
_MOST_WORLDS, _BYTES_A_WORLD = 8192, 2_000_000
_TICKS_A_RUN = 10
_LINKS = 8  # The most whose touch on the object is reported.


@wp.struct
class Attempt(Struct):
    pose: wp.transform
    """The object's, in `world`."""
    opening: float
    force: float
    verdict: int
    """-1 until it has ended."""
    distance: float
    angle: float
    gap: float
    pushed: wp.vec2
    pull: int
    """The one that lost the object, or the first that made it slip."""
    contacts: wp.types.matrix((_LINKS, 3), float)
    touching: int


@wp.struct
class Progress(Struct):
    phase: int
    attempt: int
    ticks: int
    pull: int
    start: wp.transform
    last: wp.transform
    """The object's centre in the hand, at the start of the phase and of the interval."""
    loose: bool
    """Whether nothing touched it at the start of the interval."""


@wp.struct
class Trials:
    attempts: wp.array(dtype=Attempt)
    counts: wp.array(dtype=int)
    """How many there are, have been taken, and have ended."""
    progress: wp.array(dtype=Progress)
    parked: ObjectStart
    centre: wp.transform
    base: Frame
    pulls: wp.array(dtype=wp.vec3)
    speed: float
    interval: int


@wp.func
def _narrowed(pose: wp.transformd) -> wp.transform:
    return wp.transform(wp.vec3(wp.transform_get_translation(pose)), wp.quat(wp.transform_get_rotation(pose)))


@wp.func
def _separation(a: wp.transform, b: wp.transform) -> wp.vec2:
    moved = wp.transform_inverse(a) * b
    turn = wp.atan2(wp.length(wp.vec3(moved[3], moved[4], moved[5])), wp.abs(moved[6]))
    return wp.vec2(wp.length(wp.transform_get_translation(moved)), 2.0 * turn)


@wp.func
def _slip(moved: wp.vec2) -> float:
    return wp.max(moved[0] / SLIP_DISTANCE, moved[1] / SLIP_ANGLE)


@wp.func
def _with_touches(worlds: Worlds, world: int, attempt: Attempt, item: wp.transform) -> Attempt:
    contacts = attempt.contacts
    count = int(0)
    for row in range(worlds.touches.shape[1]):
        touch = worlds.touches[world, row]
        if touch[3] > 0.0 and count < _LINKS:
            at = wp.vec3(touch[0], touch[1], touch[2]) / touch[3]
            contacts[count] = wp.transform_point(wp.transform_inverse(item), at)
            count += 1
    attempt.contacts = contacts
    attempt.touching = count
    return attempt


@wp.func
def _take_next(worlds: Worlds, trials: Trials, world: int) -> Progress:
    progress, start = Progress(), trials.parked
    progress.attempt = wp.atomic_add(trials.counts, 1, 1)
    worlds.resets[world] = True
    worlds.starts[world, 0] = start
    if progress.attempt < trials.counts[0]:
        attempt = trials.attempts[progress.attempt]
        worlds.starts[world, 0] = ObjectStart(attempt.pose, start.mass, start.friction)
        worlds.start_angles[world] = attempt.opening
        progress.phase = _PLACED
    return progress


@wp.kernel
def _advance(worlds: Worlds, trials: Trials) -> None:
    world = wp.tid()
    progress = trials.progress[world]
    if progress.phase == _IDLE:
        if trials.counts[1] < trials.counts[0]:
            trials.progress[world] = _take_next(worlds, trials, world)
        return
    attempt = trials.attempts[progress.attempt]
    fingers = worlds.tick.fingers[world]
    base = _narrowed(placed(trials.base, worlds.tick.record, world))
    item = _narrowed(worlds.tick.record.object_poses[world, 0])
    now = wp.transform_inverse(base) * item * trials.centre
    progress.ticks = progress.ticks + 1
    if worlds.diverged[world]:
        attempt.verdict = _DIVERGED
    elif progress.phase == _PLACED:
        grip(worlds, world, 0.0, attempt.force, trials.speed)
        progress = Progress(_CLOSING, progress.attempt, 0, 0, now, now, False)
    elif progress.phase == _CLOSING and (fingers.stopped or progress.ticks > _PATIENCE):
        attempt = _with_touches(worlds, world, attempt, item)
        attempt.gap = fingers.reading.gap
        attempt.pushed = _separation(progress.start, now)
        if attempt.touching < wp.where(fingers.detection == _AT_TARGET, 2, 1):
            attempt.verdict = _MISSED
        progress = Progress(_PULLING, progress.attempt, 0, 0, now, now, False)
    elif progress.phase == _PULLING and progress.ticks % trials.interval == 0:
        moved, intervals = _separation(progress.start, now), progress.ticks // trials.interval
        attempt.distance = wp.max(attempt.distance, moved[0])
        attempt.angle = wp.max(attempt.angle, moved[1])
        loose = _slip(moved) > 1.0 and _with_touches(worlds, world, attempt, item).touching == 0
        lost = loose and progress.loose
        if lost or (attempt.pull < 0 and _slip(moved) > 1.0):
            attempt.pull = progress.pull
        rests = intervals >= MIN_INTERVALS and _slip(_separation(progress.last, now)) < AT_REST
        if (rests or intervals >= MAX_INTERVALS) and not loose:
            progress.pull = progress.pull + 1
            progress.ticks = 0
        progress.last = now
        progress.loose = loose
        if lost:
            attempt.verdict = _DROPPED
        elif progress.pull == trials.pulls.shape[0]:
            attempt.verdict = wp.where(attempt.pull < 0, _HELD, _SLIPPED)
    trials.attempts[progress.attempt] = attempt
    if attempt.verdict >= 0:
        wp.atomic_add(trials.counts, 2, 1)
        progress = _take_next(worlds, trials, world)
    elif progress.phase == _PULLING:
        weight = wp.transform_vector(base, trials.pulls[progress.pull]) * trials.parked.mass * GRAVITY
        worlds.loads[world, 0] = wp.spatial_vector(weight, wp.vec3())
    trials.progress[world] = progress


class BatchTrial:
    def __init__(self, options: SimulationOptions, item: SceneObject, grasps: int, device: str) -> None:
        self._method, found = method.Method(options, item), find_device(device)
        worlds = min(grasps, _MOST_WORLDS, found.free_memory // _BYTES_A_WORLD if found.is_cuda else grasps)
        options, item, gripper = self._method.options, self._method.item, options.robot.gripper
        room = 16 + 5 * min(len(item.colliders), 16)
        self._batch = batch = Batch(options, Scene((item,)), worlds, device, room, like_a_cell=True)
        self._base = options.robot.start_poses()[gripper.base_link]
        self._names = {row: name for name, (row, _) in batch.stage.rig.link_rows.items()}
        self._trials = trials = Trials()
        with wp.ScopedDevice(found):
            trials.attempts, trials.counts = wp.zeros(4 * worlds, dtype=Attempt), wp.zeros(3, dtype=int)
            trials.progress, trials.pulls = (
                wp.zeros(worlds, dtype=Progress),
                wp.array(list(PULLS), dtype=wp.vec3),
            )
        trials.parked.pose, trials.centre = wp.transform(*item.pose), wp.transform(*item.inertial.centre)
        trials.parked.mass, trials.parked.friction = item.inertial.mass, item.friction
        trials.base = link_frame(options.robot, batch.stage.rig, gripper.base_link)
        trials.speed, trials.interval = options.default_speed, round(INTERVAL / options.tick)

        def work(tick: Callable[[], None]) -> None:
            batch.launch(_advance, batch.worlds, trials)
            tick()

        self._tick = batch.ticker(work)

    def judge(self, grasps: Sequence[Grasp], least_force: bool) -> Iterator[tuple[str, GraspResult]]:
        size = len(self._trials.attempts)
        for first in range(0, len(grasps), size):
            some = grasps[first : first + size]
            found = self._method.judge_all(some, least_force, self._try_all)
            yield from zip((grasp.name for grasp in some), found, strict=True)

    def _try_all(self, tries: Sequence[tuple[Grasp, float]]) -> list[GraspResult]:
        grasps, attempts = (
            [grasp for grasp, _ in tries],
            np.zeros(len(tries), self._trials.attempts.numpy().dtype),
        )
        linkage = self._batch.stage.rig.linkage
        placings = (self._base @ (grasp.pose @ BASE_IN_GRASP).inverse() for grasp in grasps)
        attempts["pose"] = [(*position, *orientation) for position, orientation in placings]
        attempts["opening"] = [max(linkage.angle(linkage.goal_gap(grasp.opening)), 0.0) for grasp in grasps]
        options = self._method.options
        attempts["force"] = [
            options.force_table.delivered(force, options.default_speed) for _, force in tries
        ]
        attempts["verdict"], attempts["pull"] = -1, -1
        early = [self._method.out_of_reach(grasp) for grasp in grasps]
        for index, inside in self._collisions(attempts).items():
            early[index] = early[index] or self._method.collides(grasps[index], inside)
        free = [index for index, result in enumerate(early) if result is None]
        tried = iter(self._run(attempts[free]))
        return [
            result or self._result(grasp, next(tried)) for grasp, result in zip(grasps, early, strict=True)
        ]

    def _collisions(self, attempts: np.ndarray) -> dict[int, dict[str, tuple[float, float, float]]]:
        """For each attempt that begins inside the object: a place in the mesh's frame, by link."""
        batch = self._batch
        inside: dict[int, dict[str, tuple[float, float, float]]] = {}
        for first in range(0, len(attempts), batch.count):
            some, starts = attempts[first : first + batch.count], batch.worlds.starts.numpy()
            starts["pose"][: len(some), 0] = some["pose"]
            batch.worlds.starts.assign(starts)
            batch.worlds.start_angles.assign(np.resize(some["opening"], batch.count))
            places = batch.overlaps()[: len(some)]
            for world, row in np.argwhere(~np.isnan(places[..., 0])).tolist():
                inside.setdefault(first + world, {})[self._names[row]] = tuple(places[world, row].tolist())
        return inside

    def _run(self, attempts: np.ndarray) -> np.ndarray:
        trials, worlds = self._trials, self._batch.worlds
        starts = worlds.starts.numpy()
        starts["pose"] = trials.parked.pose
        worlds.starts.assign(starts)
        worlds.resets.fill_(True)
        trials.attempts.assign(np.resize(attempts, len(trials.attempts)))
        trials.counts.assign(np.array([len(attempts), 0, 0], np.int32))
        trials.progress.zero_()
        while trials.counts.numpy()[2] < len(attempts):
            for _ in range(_TICKS_A_RUN):
                self._tick()
        return trials.attempts.numpy()[: len(attempts)].copy()

    def _result(self, grasp: Grasp, attempt: Any) -> GraspResult:
        *_, verdict, distance, angle, gap, pushed, pull, contacts, touching = attempt.item()
        if verdict == _DIVERGED:
            return self._method.diverged(grasp)
        if verdict == _MISSED:
            return self._method.missed(grasp, gap)
        touches = tuple(map(tuple, contacts[:touching].tolist()))
        measured = Measured(
            VERDICTS[verdict], distance, angle, list(PULLS.values())[pull] if pull >= 0 else ""
        )
        return self._method.pulled(grasp, measured, gap, tuple(pushed.tolist()), touches)
