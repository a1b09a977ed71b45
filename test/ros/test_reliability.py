"""Each accepted goal ends exactly once, and the next one works, whatever the clients do."""

import random
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from action_msgs.msg import GoalInfo, GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from bridge_client import GRIPPER, LATCHED, BridgeClient, seconds
from bridge_process import PATIENCE
from control_msgs.action import GripperCommand
from sensor_msgs.msg import JointState
from unique_identifier_msgs.msg import UUID

OTHER_CLIENT = """
import sys
from sensor_msgs.msg import JointState
from simulation_interfaces.srv import StepSimulation
from tf2_msgs.msg import TFMessage
from bridge_client import BridgeClient

client = BridgeClient(int(sys.argv[1]))
with client.record(JointState, "joint_states") as states, client.record(TFMessage, "/tf") as tf:
    client.wait_until(lambda: states and tf)
    client.pause()
    assert client.command(0.8).handle.accepted
    client.step(1)
    client.start_call(StepSimulation, "step_simulation", steps=10**9)
    count = len(states)
    client.wait_until(lambda: len(states) > count + 3)
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def launch_arguments():
    return {"real_time_factor": 0}


def assert_grips(bridge):
    assert bridge.command(0.0).wait().result.reached_goal
    result = bridge.command(0.8, 60).wait().result
    assert (result.stalled, result.effort) == (True, pytest.approx(60, rel=0.05))


@contextmanager
def other_client(bridge, request):
    """A process that subscribes, and waits for a goal and a service."""
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path.append({str(request.path.parent)!r})" + OTHER_CLIENT,
    ]
    with subprocess.Popen(
        [*command, str(bridge.domain)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        try:
            assert other.stdout.readline()
            yield psutil.Process(other.pid)
        finally:
            other.kill()


def test_a_thousand_grasps_in_a_row(bridge):
    """Short strokes, or this would take minutes."""
    chance = random.Random(1)
    for _ in range(1000):
        force = chance.uniform(20, 235)
        result = bridge.command(0.8, force).wait().result
        assert (result.stalled, result.effort) == (True, pytest.approx(force, rel=0.05, abs=1.5))
        assert bridge.command(0.42).wait().result.reached_goal


def test_a_storm_of_goals_cancels_pauses_and_resets_from_three_clients(bridge):
    chance, goals = random.Random(2), []
    with ExitStack() as stack:
        clients = [stack.enter_context(BridgeClient(bridge.domain, bridge.log)) for _ in range(3)]
        for client in clients:
            client.command(0.0).wait()
            client.parallel(0.0).wait()
        start = time.monotonic()
        for count in range(400):
            client = chance.choice(clients)
            goals.append(chance.choice((client.command, client.parallel))(chance.uniform(0, 0.8)))
            if chance.random() < 0.5:
                goals[-1].sent.add_done_callback(lambda sent: sent.result().cancel_goal_async())
            if count % 100 == 50:
                bridge.pause()
            elif count % 100 in (60, 70):
                goals[-1].cancel()  # In a pause, it can't have finished first.
            elif count % 100 == 80:
                bridge.reset()
                bridge.play()
            while time.monotonic() < start + count / 100:
                for each in clients:
                    each.executor.spin_once(timeout_sec=0.001)
        deadline = time.monotonic() + PATIENCE
        while not all(goal.ended for goal in goals):
            assert time.monotonic() < deadline
            for each in clients:
                each.executor.spin_once(timeout_sec=0.001)
        goals.append(clients[0].command(0.0))
        endings = {goal.wait().status for goal in goals}
    assert endings == {GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED, GoalStatus.STATUS_ABORTED}
    assert "Error raised" not in bridge.log.text
    bridge.reset()
    assert_grips(bridge)


def test_a_result_is_kept_after_its_goal_has_left_the_status_topic(bridge):
    def listed(goal):
        statuses = bridge.next(
            GoalStatusArray, f"{GRIPPER}/gripper_cmd/_action/status", qos=LATCHED
        ).status_list
        return goal.handle.goal_id in [status.goal_info.goal_id for status in statuses]

    old = bridge.command(0.8, 60)
    answer = old.wait()
    bridge.wait_until(lambda: bridge.command(0.0).wait() and not listed(old))
    assert bridge.wait(old.handle.get_result_async()) == answer


def test_cancels_and_results_are_asked_for_as_the_action_protocol_says(bridge):
    def cancel(**fields):
        answer = bridge.call(CancelGoal, f"{action}/cancel_goal", goal_info=GoalInfo(**fields))
        return answer.return_code, [info.goal_id for info in answer.goals_canceling]

    action, codes = f"{GRIPPER}/gripper_cmd/_action", CancelGoal.Response
    unknown = UUID(uuid=list(uuid.uuid4().bytes))
    bridge.pause()
    assert cancel() == (codes.ERROR_NONE, [])
    assert cancel(goal_id=unknown) == (codes.ERROR_UNKNOWN_GOAL_ID, [])
    answer = bridge.call(GripperCommand.Impl.GetResultService, f"{action}/get_result", goal_id=unknown)
    assert answer.status == GoalStatus.STATUS_UNKNOWN
    for how in ("all", "by id", "by stamp"):
        goal = bridge.command(0.8)
        goal_id, stamp = goal.handle.goal_id, goal.handle.stamp
        assert cancel(stamp=type(stamp)(sec=stamp.sec - 1, nanosec=1)) == (codes.ERROR_NONE, [])
        fields = {"all": {}, "by id": {"goal_id": goal_id}, "by stamp": {"stamp": stamp}}[how]
        assert cancel(**fields) == (codes.ERROR_NONE, [goal_id])
        bridge.step(100)
        assert goal.wait().status == GoalStatus.STATUS_CANCELED
        assert cancel(goal_id=goal_id) == (codes.ERROR_GOAL_TERMINATED, [])
    again = bridge.call(GripperCommand.Impl.SendGoalService, f"{action}/send_goal", goal_id=goal_id)
    assert not again.accepted


def test_a_client_dies_while_it_waits(bridge, request):
    with other_client(bridge, request) as other:
        other.kill()
    bridge.play()
    assert_grips(bridge)


def test_a_subscriber_stalls(bridge, request):
    with other_client(bridge, request) as other:
        other.suspend()
        bridge.play()
        with bridge.record(JointState, "joint_states") as states:
            bridge.wait_until(lambda: len(states) > 500)
        stamps = [seconds(state.header.stamp) for state in states]
        assert stamps == sorted(set(stamps))
        assert_grips(bridge)
