"""The measurements without ROS. Run in Newton's Python with `MEASURE SCENE`, it prints a line of JSON."""

from __future__ import annotations

import contextlib
import json
import resource
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

import mujoco

from robotiq_sim_bridge.backends.newton.engine import NewtonEngine
from robotiq_sim_bridge.bench import workload
from robotiq_sim_bridge.control.arm.goal import ArmGoal
from robotiq_sim_bridge.control.gripper.goal import GripGoal
from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.scene.file import read_scene
from robotiq_sim_bridge.session.channel import Channel, ChannelClosed
from robotiq_sim_bridge.session.framing import encode
from robotiq_sim_bridge.session.loop import Loop
from robotiq_sim_bridge.session.messages import Credit, Start
from robotiq_sim_bridge.simulation.simulation import Simulation
from robotiq_sim_bridge.stage.options import SimulationOptions

_STEPS = 5000
_CREDIT = encode(Credit(1))


class _EagerNode(Channel):
    """The worker's end of a real socket pair, whose other end takes every state at once, until `done`."""

    def __init__(self, done: Callable[[], bool]) -> None:
        self._ends, self._done = socket.socketpair(), done
        super().__init__(self._ends[0])

    def send_frame(self, frame: bytes) -> None:
        super().send_frame(frame)
        self._ends[1].recv(1 << 20)
        if self._done():
            raise ChannelClosed
        self._ends[1].send(_CREDIT)


def steps(simulation: Simulation) -> dict[str, float]:
    """Steps a second of the worker's loop, and of `mj_step` on the same motion."""
    _start_carrying(simulation)
    begun = time.perf_counter()
    for _ in range(_STEPS // simulation.steps_per_tick):
        simulation.step(simulation.steps_per_tick)
        simulation.snapshot()
    every_state = time.perf_counter() - begun

    engine = _start_carrying(simulation)
    first, start = simulation.steps, Start(simulation.options, simulation.scene, 0.0, 100.0)
    begun = time.perf_counter()
    with contextlib.suppress(ChannelClosed):
        Loop(simulation, [_EagerNode(lambda: simulation.steps - first >= _STEPS)], start).run()
    loop = (simulation.steps - first) / (time.perf_counter() - begun)
    state = simulation.snapshot()
    if state.object_poses[0, 2] < 0.05:
        raise BridgeError("The block was dropped, so this was not the load that the benchmark is about.")

    _start_carrying(simulation)
    model, data, inputs = engine.model, mujoco.MjData(engine.model), []
    mujoco.mj_copyData(data, model, engine.data)
    for _ in range(_STEPS):
        simulation.step(1)
        inputs.append((engine.data.ctrl.copy(), model.jnt_actfrcrange.copy()))
    bare = 0.0
    for data.ctrl[:], model.jnt_actfrcrange[:] in inputs:
        begun = time.perf_counter()
        mujoco.mj_step(model, data)
        bare += time.perf_counter() - begun
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return {"loop": loop, "every_state": _STEPS / every_state, "bare": _STEPS / bare, "memory": memory}


def _start_carrying(simulation: Simulation) -> NewtonEngine:
    simulation.reset()
    simulation.gripper.command(GripGoal(1, 0.0, workload.FORCE, 0.15))
    simulation.step(300)
    simulation.arm.command(ArmGoal(2, tuple(workload.carry(_STEPS * simulation.options.time_step))))
    assert isinstance(simulation.engine, NewtonEngine)
    return simulation.engine


def main(measure: str, scene: str) -> None:
    simulation = Simulation(SimulationOptions(cache=str(cache_dir())), read_scene(scene, build_robot()))
    result: Any
    if measure == "steps":
        result = steps(simulation)
    elif measure == "start":
        begun = time.perf_counter()
        from robotiq_sim_bridge.backends.newton.importer import compile_stage

        compile_stage(simulation.stage.file)
        result = time.perf_counter() - begun
    else:
        from robotiq_sim_bridge.bench.newton_graph import graph_rates

        _start_carrying(simulation)
        result = graph_rates(simulation)
    simulation.close()
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
