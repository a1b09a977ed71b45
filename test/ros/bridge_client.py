"""An ordinary rclpy client of the bridge. It spins only while a test waits."""

import time
from contextlib import contextmanager

import rclpy
from bridge_process import PATIENCE
from control_msgs.action import GripperCommand, ParallelGripperCommand
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from simulation_interfaces.msg import Result, SimulationState
from simulation_interfaces.srv import (
    GetEntityState,
    GetSimulationState,
    ResetSimulation,
    SetSimulationState,
    StepSimulation,
)

GRIPPER = "robotiq_gripper_controller"
KNUCKLE = "robotiq_85_left_knuckle_joint"
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_DEEP = QoSProfile(depth=2000)


def seconds(stamp):
    return stamp.sec + stamp.nanosec * 1e-9


class Goal:
    """A goal that has been sent."""

    def __init__(self, client, action, goal):
        self._client, self.feedback, self.answer = client, [], None
        self.sent = action.send_goal_async(goal, lambda message: self.feedback.append(message.feedback))
        self.sent.add_done_callback(self._ask_for_result)

    @property
    def handle(self):
        return self._client.wait(self.sent)

    @property
    def ended(self):
        return self.answer is not None and self.answer.done()

    def wait(self):
        """The response, with its `status` and its `result`."""
        assert self.handle.accepted
        self._client.wait_until(lambda: self.ended)
        return self.answer.result()

    def cancel(self):
        return self._client.wait(self.handle.cancel_goal_async())

    def _ask_for_result(self, sent):
        if sent.result().accepted:
            self.answer = sent.result().get_result_async()


class BridgeClient:
    """A context manager. Names are relative to `namespace`. `log` is the bridge's."""

    def __init__(self, domain, log=None, namespace="", gripper_action="command"):
        self.domain, self.log = domain, log
        self._context = Context()
        rclpy.init(
            args=[], context=self._context, domain_id=domain, signal_handler_options=SignalHandlerOptions.NO
        )
        self.node = Node(
            "test_client", namespace=namespace, context=self._context, start_parameter_services=False
        )
        self.executor = SingleThreadedExecutor(context=self._context)
        self.executor.add_node(self.node)
        self._clients = {}
        self._gripper_actions = {
            "command": ("gripper_cmd", "parallel_gripper_cmd"),
            "parallel": ("legacy_gripper_cmd", "gripper_cmd"),
        }[gripper_action]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients.values():
            if isinstance(client, ActionClient):
                client.destroy()
        self.executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"Timed out. The log:\n{self.log and self.log.text[-4000:]}"
            self.executor.spin_once(timeout_sec=0.1)

    def wait(self, future):
        self.wait_until(future.done)
        return future.result()

    @contextmanager
    def record(self, message_type, topic, qos=_DEEP):
        """A list that grows while the test waits."""
        messages = []
        subscription = self.node.create_subscription(message_type, topic, messages.append, qos)
        try:
            yield messages
        finally:
            self.node.destroy_subscription(subscription)

    def next(self, message_type, topic, condition=lambda _: True, qos=_DEEP):
        """The first message from now on that meets the condition."""
        with self.record(message_type, topic, qos) as messages:
            self.wait_until(lambda: messages and condition(messages[-1]))
            return messages[-1]

    def start_call(self, service_type, name, /, **fields):
        if name not in self._clients:
            self._clients[name] = self.node.create_client(service_type, name, qos_profile=_DEEP)
            assert self._clients[name].wait_for_service(PATIENCE), f"No service {name}"
        return self._clients[name].call_async(service_type.Request(**fields))

    def call(self, service_type, name, /, **fields):
        return self.wait(self.start_call(service_type, name, **fields))

    def succeed(self, service_type, name, /, **fields):
        """Calls a service of simulation_interfaces, which has to answer RESULT_OK."""
        response = self.call(service_type, name, **fields)
        assert response.result.result == Result.RESULT_OK, response.result
        return response

    def send(self, action_type, name, goal):
        if name not in self._clients:
            deep = {f"{part}_service_qos_profile": _DEEP for part in ("goal", "result", "cancel")}
            self._clients[name] = ActionClient(self.node, action_type, name, **deep)
            assert self._clients[name].wait_for_server(PATIENCE), f"No action {name}"
        return Goal(self, self._clients[name], goal)

    def command(self, position, force=0.0):
        goal = GripperCommand.Goal()
        goal.command.position, goal.command.max_effort = float(position), float(force)
        return self.send(GripperCommand, f"{GRIPPER}/{self._gripper_actions[0]}", goal)

    def parallel(self, position, force=None, speed=None, **fields):
        """`fields` of the JointState replace what the other arguments give."""
        goal = ParallelGripperCommand.Goal()
        given = {"position": position, "effort": force, "velocity": speed}
        arrays = {name: [float(value)] for name, value in given.items() if value is not None}
        for name, value in {**arrays, **fields}.items():
            setattr(goal.command, name, value)
        return self.send(ParallelGripperCommand, f"{GRIPPER}/{self._gripper_actions[1]}", goal)

    def set_parameter(self, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, "robotiq_sim_bridge/set_parameters", parameters=parameters).results[0]

    def state(self):
        return self.succeed(GetSimulationState, "get_simulation_state").state.state

    def set_state(self, state):
        return self.call(
            SetSimulationState, "set_simulation_state", state=SimulationState(state=state)
        ).result

    def pause(self):
        assert self.set_state(SimulationState.STATE_PAUSED).result == Result.RESULT_OK

    def play(self):
        assert self.set_state(SimulationState.STATE_PLAYING).result == Result.RESULT_OK

    def step(self, steps):
        self.succeed(StepSimulation, "step_simulation", steps=steps)

    def reset(self, scope=0):
        self.succeed(ResetSimulation, "reset_simulation", scope=scope)

    def entity(self, name):
        return self.succeed(GetEntityState, "get_entity_state", entity=name).state
