"""Starts the simulation, and serves it to ROS until it fails or the node is asked to stop.

The main thread reads the worker and publishes. rclpy's executor, which can't wait on a socket and is costly
to wake, has a thread of its own, and wakes only for goals and services.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import threading
import time
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.environments.engine import find_runtime
from robotiq_sim_bridge.environments.meshes import mesh_root
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.ros.arm.action import ArmAction
from robotiq_sim_bridge.ros.diagnostics import DiagnosticsPublisher
from robotiq_sim_bridge.ros.goal_server import GoalServer
from robotiq_sim_bridge.ros.gripper.actions import parallel_action_type, serve_gripper
from robotiq_sim_bridge.ros.names import gripper_actions
from robotiq_sim_bridge.ros.outputs import Outputs, sample_rate
from robotiq_sim_bridge.ros.parameters import BridgeNode, given_settings
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation
from robotiq_sim_bridge.ros.stop_request import StopRequest
from robotiq_sim_bridge.scene.file import read_scene
from robotiq_sim_bridge.session import messages
from robotiq_sim_bridge.session.worker_process import WorkerProcess
from robotiq_sim_bridge.settings import Settings
from robotiq_sim_bridge.stage.options import SimulationOptions

_CREDIT_BATCH = messages.SAMPLES_IN_FLIGHT // 4
_TIME_TO_ANSWER = 0.5


def run_bridge(stop: StopRequest) -> None:
    settings = given_settings()
    parallel_action_type(settings.gripper_action)
    with contextlib.ExitStack() as cleanup:
        node = BridgeNode(settings)
        cleanup.callback(node.destroy_node)
        log = node.get_logger()
        with stop.interrupting():
            scene = read_scene(settings.scene, build_robot(settings.fingertip))
            runtime = find_runtime(settings.backend, settings.runtime, settings.isaac_python, report=log.info)
        log.info(runtime.reason)
        worker = cleanup.enter_context(contextlib.closing(WorkerProcess(runtime)))
        options = _options(settings, runtime.name)
        start = messages.Start(options, scene, settings.real_time_factor, sample_rate(settings.publish_rate))
        worker.send(start)
        log.info("Loading the simulation. The very first start can take a few minutes.")
        while not stop.made:
            arrived = worker.receive()
            if arrived and isinstance(arrived[0], messages.Ready):
                Bridge(node, worker, stop, settings, start, arrived[0]).serve(arrived[1:])


class Bridge:
    def __init__(
        self,
        node: BridgeNode,
        worker: WorkerProcess,
        stop: StopRequest,
        settings: Settings,
        start: messages.Start,
        ready: messages.Ready,
    ) -> None:
        self._node, self._worker, self._stop = node, worker, stop
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        self._simulation = simulation = RemoteSimulation(worker, self._executor, settings, start.scene, ready)
        frame_prefix = f"{node.get_namespace()}/".lstrip("/")
        node.declare_fact("open_gap", ready.linkage.open_gap, "Metres between the open pads of this gripper.")
        self._outputs = Outputs(node, simulation, frame_prefix)
        self._diagnostics = DiagnosticsPublisher(node, ready.options, settings.real_time_factor)
        if importlib.util.find_spec("simulation_interfaces"):
            from robotiq_sim_bridge.ros.services.entities import EntityServices
            from robotiq_sim_bridge.ros.services.run_state import RunServices

            RunServices(node, simulation, stop)
            EntityServices(node, simulation, frame_prefix)
        else:
            node.get_logger().info(
                "The simulation control services are off: simulation_interfaces is missing."
            )
        self._actions: list[GoalServer[Any, Any]] = [
            *serve_gripper(node, simulation),
            ArmAction(node, simulation),
        ]
        self._published = 0

    def serve(self, arrived: list[messages.Message]) -> None:
        spinner = threading.Thread(target=self._spin, daemon=True)
        self._spinning = True
        spinner.start()
        self._node.get_logger().info(f"ready. Try, in another terminal: {self._next_command()}")
        try:
            while not self._stop.made:
                for message in arrived:
                    self._take(message)
                if not spinner.is_alive():
                    raise BridgeError("The node failed to serve a request. Its traceback is above.")
                arrived = self._worker.receive()
        except BridgeError as error:
            self._diagnostics.publish_failure(
                self._simulation.stamp(self._simulation.view.snapshot.time), str(error)
            )
            raise
        finally:
            self._simulation.abandon()
            time.sleep(_TIME_TO_ANSWER)  # ROS can't tell when a response has been delivered.
            self._spinning = False
            self._executor.create_task(lambda: None)  # so that spin_once returns
            spinner.join(_TIME_TO_ANSWER)

    def _take(self, message: messages.Message) -> None:
        simulation = self._simulation
        if isinstance(message, messages.Sample):
            simulation.observe(message)
            self._outputs.publish(message, self._actions)
            self._published += 1
            if self._published % _CREDIT_BATCH == 0:
                self._worker.send(messages.Credit(_CREDIT_BATCH))
        elif isinstance(message, messages.Answer):
            simulation.answer(message)
        elif isinstance(message, messages.Pulse):
            self._diagnostics.publish(simulation.stamp(simulation.view.snapshot.time), message)
            if message.state is not messages.RunState.PLAYING:
                self._outputs.publish_clock()  # for nodes that start during a pause

    def _spin(self) -> None:
        while self._spinning:
            try:
                self._executor.spin_once()
            except rclpy_implementation.RCLError as error:
                # Humble raises this when a service's client has gone before its response.
                self._node.get_logger().warning(f"A request went unanswered: {error}")

    def _next_command(self) -> str:
        namespace, settings = self._node.get_namespace().rstrip("/"), self._simulation.settings
        if command := os.environ.get("ROBOTIQ_SIM_COMMAND"):
            return f"{command} grip --gap 0 --force 60" + (
                f" --namespace {namespace[1:]}" if namespace else ""
            )
        action, closed = (
            gripper_actions(settings.gripper_action)[0],
            0.8 * (settings.position_unit == "joint"),
        )
        goal = f"{{command: {{position: {closed}, max_effort: 60.0}}}}"
        return f"ros2 action send_goal {namespace}/{action} control_msgs/action/GripperCommand '{goal}'"


def _options(settings: Settings, runtime: str) -> SimulationOptions:
    return SimulationOptions(
        cache=str(cache_dir()),
        backend=settings.backend,
        runtime=runtime,
        headless=settings.headless,
        linkage=settings.linkage,
        robot=build_robot(settings.fingertip),
        gripper_usd=settings.gripper_usd and os.path.abspath(settings.gripper_usd),
        tuning=settings.tuning and os.path.abspath(settings.tuning),
        physics_rate=settings.physics_rate,
        meshes=str(mesh_root()) if runtime == "isaac" else "",
    )
