"""The handlers, given requests that are laid out as in other releases of simulation_interfaces.

No ROS 2 that runs here has those releases, so the requests and responses are plain objects with their fields.
"""

from types import SimpleNamespace

import pytest
from bridge_client import BridgeClient
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Twist, Vector3
from simulation_interfaces.msg import EntityState, Result
from simulation_interfaces.srv import SetEntityState, SpawnEntity

from robotiq_sim_bridge import Cell
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation
from robotiq_sim_bridge.ros.services.entities import EntityServices

THROWN = EntityState(pose=Pose(position=Point(y=0.6, z=1.0)), twist=Twist(linear=Vector3(x=2.0)))


@pytest.fixture(scope="module")
def cell():
    with Cell(runtime="standalone") as cell:
        yield cell


@pytest.fixture
def call(cell, shared_domain):
    cell.reset()
    with BridgeClient(shared_domain) as client:
        simulation = RemoteSimulation(cell._driver.session, client.executor, "/")
        EntityServices(client.node, simulation)
        handlers = {service.srv_name.lstrip("/"): service.callback for service in client.node.services}

        def call(name, response, /, **fields):
            task = client.executor.create_task(handlers[name], SimpleNamespace(**fields), response)
            return client.wait(task).result

        yield call


def set_state(call, state, *parts):
    flags = {f"set_{part}": part in parts for part in ("pose", "twist", "acceleration")}
    return call("set_entity_state", SetEntityState.Response(), entity="block", state=state, **flags).result


def test_2_1_sets_only_the_parts_that_are_flagged(cell, call):
    block = cell.objects["block"]
    start = block.position
    assert set_state(call, THROWN) == Result.RESULT_OK
    assert (block.position, block.velocity) == (start, (0, 0, 0))
    no_pose = EntityState(pose=Pose(orientation=Quaternion(w=0.0)), twist=Twist(linear=Vector3(z=1.0)))
    assert set_state(call, no_pose, "twist") == Result.RESULT_OK
    assert (*block.position, *block.velocity) == pytest.approx((*start, 0, 0, 1))
    assert set_state(call, THROWN, "pose") == Result.RESULT_OK
    assert (*block.position, *block.velocity) == pytest.approx((0, 0.6, 1, 0, 0, 1))
    assert set_state(call, THROWN, "pose", "twist") == Result.RESULT_OK
    assert block.velocity == pytest.approx((2, 0, 0))


def test_2_0_spawns_from_entity_resource(cell, call):
    resource = SimpleNamespace(uri="", resource_string="{shape: sphere, size: [0.04]}")
    fields = {"allow_renaming": False, "entity_namespace": "", "initial_pose": PoseStamped(pose=THROWN.pose)}
    result = call("spawn_entity", SpawnEntity.Response(), name="ball", entity_resource=resource, **fields)
    assert (result.result, cell.objects["ball"].position) == (Result.RESULT_OK, pytest.approx((0, 0.6, 1)))


def test_1_0_has_no_code_for_an_invalid_pose(cell, call):
    def place(state):
        return call("set_entity_state", SimpleNamespace(result=Result()), entity="block", state=state)

    sunk = place(EntityState(pose=Pose(position=Point(y=0.6))))
    assert (sunk.result, "table" in sunk.error_message) == (Result.RESULT_OPERATION_FAILED, True)
    assert place(THROWN).result == Result.RESULT_OK
    assert cell.objects["block"].velocity == pytest.approx((2, 0, 0))
