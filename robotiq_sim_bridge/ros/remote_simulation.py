"""The simulation as the node's actions and services see it: its latest state, and a way to ask it things."""

from __future__ import annotations

import itertools
import threading
import time
from typing import NamedTuple

from builtin_interfaces.msg import Time
from rclpy.executors import Executor
from rclpy.task import Future

from robotiq_sim_bridge.geometry.pose import IDENTITY, Pose
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.robot.tree import WORLD
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.session.messages import Answer, Cancel, Ready, Request, RunState, Sample
from robotiq_sim_bridge.session.worker_process import WorkerProcess
from robotiq_sim_bridge.settings import Settings
from robotiq_sim_bridge.simulation.snapshot import Snapshot


class View(NamedTuple):
    """A state with the objects that its rows belong to. Take it once, as another thread replaces it."""

    scene: Scene
    snapshot: Snapshot


class RemoteSimulation:
    def __init__(
        self, worker: WorkerProcess, executor: Executor, settings: Settings, scene: Scene, ready: Ready
    ) -> None:
        self.settings = settings
        self.robot = build_robot(settings.fingertip)
        self.linkage = ready.linkage
        self.view = View(scene, ready.snapshot)
        self.state = RunState.PLAYING
        self._worker, self._executor = worker, executor
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._waiting: dict[int, Future] = {}
        self._gone = False
        self._carried: dict[str, tuple[int | None, Pose]] = {}
        for link in self.robot.tree.links:
            carrier, offset = self.robot.tree.carrier(link.name)
            row, pose = (None, IDENTITY) if carrier == WORLD else ready.links[carrier]
            self._carried[link.name] = (row, pose @ offset)

    def new_id(self) -> int:
        return next(self._ids)

    def ask(self, request: Request) -> Future:
        """Await the answer in a callback. It is None if the simulation ends first."""
        future = Future(executor=self._executor)
        with self._lock:
            if self._gone:
                future.set_result(None)
            else:
                self._worker.send(request)
                self._waiting[request.id] = future
        return future

    def cancel(self, goal: int) -> None:
        self._worker.send(Cancel(goal))

    def stamp(self, simulated: float) -> Time:
        """The time of a state that has just arrived, on the clock that `use_sim_time` chooses."""
        return ros_time(simulated if self.settings.use_sim_time else time.time())

    def link_poses(self, snapshot: Snapshot) -> dict[str, Pose]:
        """Every link in `world`, from the engine's bodies."""
        bodies = [Pose.from_row(row) for row in snapshot.body_poses.tolist()]
        poses = {WORLD: IDENTITY}
        for name, (row, pose) in self._carried.items():
            poses[name] = pose if row is None else bodies[row] if pose == IDENTITY else bodies[row] @ pose
        return poses

    def observe(self, sample: Sample) -> None:
        self.view = View(self.view.scene if sample.scene is None else sample.scene, sample.snapshot)

    def answer(self, answer: Answer) -> None:
        with self._lock:
            self._waiting.pop(answer.id).set_result(answer)
        self._executor.wake()

    def abandon(self) -> None:
        """Answers None to all that waits, now and from now on."""
        with self._lock:
            self._gone = True
            waiting, self._waiting = self._waiting, {}
        for future in waiting.values():
            future.set_result(None)
        self._executor.wake()


def ros_time(seconds: float) -> Time:
    sec, nanosec = divmod(round(seconds * 1e9), 1_000_000_000)
    return Time(sec=sec, nanosec=nanosec)
