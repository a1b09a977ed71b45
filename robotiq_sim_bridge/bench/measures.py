"""Runs the bridge and the bare engine in turn, so that a busy moment of the machine hits both."""

from __future__ import annotations

import contextlib
import json
import secrets
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from robotiq_sim_bridge.bench import workload
from robotiq_sim_bridge.bench.client import Client
from robotiq_sim_bridge.bench.figures import Figure
from robotiq_sim_bridge.environments.engine import find_runtime
from robotiq_sim_bridge.errors import BridgeError

_PHYSICS_RATE = 500
_GOAL_LENGTH = 60.0  # s

Launcher = Callable[..., AbstractContextManager[int]]
"""Starts a bridge with these launch arguments, and gives the id of its process once it is ready."""


class Measures:
    def __init__(self, launch: Launcher, folder: Path, rounds: int, soak: float) -> None:
        self._launch, self._folder, self._rounds, self._soak = launch, folder, range(rounds), soak
        self._runtime = find_runtime("newton", "standalone")

    def speed(self) -> Iterator[Figure]:
        scene = self._scene(1)
        newton = self._engine("graph", scene)
        rounds = [
            (self._engine("steps", scene), self._flat_out(scene, _GOAL_LENGTH)[0]) for _ in self._rounds
        ]
        bridge = [rate for _, rate in rounds]
        yield Figure("bare mj_step", "steps/s", [engine["bare"] for engine, _ in rounds])
        yield Figure("Newton's solver as a graph", "steps/s", newton)
        yield Figure("whole bridge", "steps/s", bridge)
        shares = [100 * engine["loop"] / engine["bare"] for engine, _ in rounds]
        yield Figure("worker's loop against mj_step", "%", shares, at_least=50)
        shares = [100 * engine["every_state"] / engine["bare"] for engine, _ in rounds]
        yield Figure("the same, with no state dropped", "%", shares)
        shares = [100 * rate / engine["bare"] for engine, rate in rounds]
        yield Figure("whole bridge against mj_step", "%", shares, at_least=33)
        multiples = [rate / statistics.median(newton) for rate in bridge]
        yield Figure("whole bridge against Newton's solver", "×", multiples, at_least=2)

    def real_time(self) -> Iterator[Figure]:
        with self._client(f"scene:={self._scene(1)}") as client:
            latencies = [
                1000 * client.latency(angle) for _ in range(4 * len(self._rounds)) for angle in (0.1, 0.0)
            ]
            client.grip()
            runs = [client.carry(6.0) for _ in self._rounds]
        yield Figure("goal to first motion", "ms", latencies, at_most=25)
        yield Figure(
            "clock against the wall's", "% off", [100 * abs(factor - 1) for factor, _ in runs], at_most=1
        )
        yield Figure("processor at real time", "cores", [cores for _, cores in runs], at_most=0.5)

    def start(self) -> Iterator[Figure]:
        scene, newton, bridge = self._scene(1), [], []
        for _ in self._rounds:
            newton.append(self._engine("start", scene))
            begun = time.monotonic()
            with self._launch(f"scene:={scene}"):
                bridge.append(time.monotonic() - begun)
        yield Figure("importing Newton and loading the stage", "s", newton)
        yield Figure("warm start to ready", "s", bridge)
        ratios = [ours / theirs for ours, theirs in zip(bridge, newton, strict=True)]
        yield Figure("warm start against Newton's", "×", ratios, at_most=1.3)

    def objects(self) -> Iterator[Figure]:
        few, many = self._scene(10), self._scene(100)
        for scene in (few, many):
            self._engine(
                "start", scene
            )  # Caches the model, so that no process below has Newton in its memory.
        rounds = []
        for _ in self._rounds:
            engines = [self._engine("steps", scene) for scene in (few, many)]
            bridges = [self._flat_out(scene, 10.0) for scene in (few, many)]
            slower = (engines[0]["bare"] / engines[1]["bare"], bridges[0][0] / bridges[1][0])
            larger = (engines[1]["memory"] / engines[0]["memory"], bridges[1][1] / bridges[0][1])
            rounds.append((*slower, *larger))
        bare_time, our_time, bare_memory, our_memory = zip(*rounds, strict=True)
        for what, bare, ours in (("time", bare_time, our_time), ("memory", bare_memory, our_memory)):
            yield Figure(f"100 objects against 10: bare engine's {what}", "×", bare)
            yield Figure(
                f"100 objects against 10: bridge's {what}", "×", ours, at_most=statistics.median(bare)
            )

    def memory(self) -> Iterator[Figure]:
        unseen = self._scene(1, f"block_{secrets.token_hex(4)}")  # No cached model: Newton itself is loaded.
        with self._client(f"scene:={unseen}", "real_time_factor:=0") as client:
            sizes: list[float] = []
            while len(sizes) < 2 or client.time < self._soak:
                client.grip()
                client.carry(_GOAL_LENGTH)
                sizes.append(client.memory())
        yield Figure("memory of node and worker", "MB", [max(sizes)], at_most=800)
        growth = 100 * (sizes[-1] / sizes[0] - 1)
        yield Figure(f"its growth in {client.time / 60:.0f} simulated minutes", "%", [growth], at_most=5)

    def _flat_out(self, scene: Path, seconds: float) -> tuple[float, float]:
        """Steps a second, and megabytes."""
        with self._client(f"scene:={scene}", "real_time_factor:=0") as client:
            client.grip()
            return client.carry(seconds)[0] * _PHYSICS_RATE, client.memory()

    @contextlib.contextmanager
    def _client(self, *arguments: str) -> Iterator[Client]:
        with self._launch(*arguments) as process, contextlib.closing(Client(process)) as client:
            yield client

    def _engine(self, measure: str, scene: Path) -> Any:
        command = self._runtime.command("robotiq_sim_bridge.bench.engine", measure, str(scene))
        done = subprocess.run(
            command, env=self._runtime.environment, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise BridgeError(f"The measurement '{measure}' failed in the engine:\n{done.stderr}")
        return json.loads(done.stdout.splitlines()[-1])

    def _scene(self, objects: int, block: str = "block") -> Path:
        file = self._folder / f"{block}_{objects}.yaml"
        file.write_text(workload.scene_text(objects, block))
        return file
