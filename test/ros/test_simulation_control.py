"""The simulation_interfaces services, against that package's own definitions."""

import math

import pytest
from action_msgs.msg import GoalStatus
from bridge_client import GRIPPER, BridgeClient, seconds
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Twist, Vector3, WrenchStamped
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from simulation_interfaces.msg import (
    Bounds,
    EntityFilters,
    EntityState,
    Result,
    SimulationState,
    SimulatorFeatures,
    TagsFilter,
)
from simulation_interfaces.srv import (
    DeleteEntity,
    GetEntities,
    GetEntityState,
    GetSimulatorFeatures,
    ResetSimulation,
    SetEntityState,
    SetSimulationState,
    SpawnEntity,
    StepSimulation,
)
from std_msgs.msg import Header

BALL = "{shape: sphere, size: [0.04], position: [0.3, -0.3, 0.02]}"
SCOPE = ResetSimulation.Request


@pytest.fixture(scope="module", params=["newton", "physx"])
def launch_arguments(request):
    return {"backend": request.param, "real_time_factor": 2}


def at(x, y, z, **orientation):
    return Pose(position=Point(x=float(x), y=float(y), z=float(z)), orientation=Quaternion(**orientation))


def position(bridge, name):
    point = bridge.entity(name).pose.position
    return point.x, point.y, point.z


def now(bridge):
    return seconds(bridge.entity("block").header.stamp)


def entities(bridge, **filters):
    return list(bridge.succeed(GetEntities, "get_entities", filters=EntityFilters(**filters)).entities)


def place(bridge, name, pose, frame="", **motion):
    state = EntityState(header=Header(frame_id=frame), pose=pose, **motion)
    return bridge.call(SetEntityState, "set_entity_state", entity=name, state=state).result


def spawn(bridge, text=BALL, **fields):
    return bridge.call(SpawnEntity, "spawn_entity", resource_string=text, **fields)


def test_the_features_are_those_that_are_served(bridge):
    features = set(bridge.call(GetSimulatorFeatures, "get_simulator_features").features.features)
    assert {
        SimulatorFeatures.SPAWNING_RESOURCE_STRING,
        SimulatorFeatures.STEP_SIMULATION_MULTIPLE,
    } <= features
    assert not {SimulatorFeatures.STEP_SIMULATION_ACTION, SimulatorFeatures.ENTITY_TAGS} & features


def test_states_and_their_transitions(bridge):
    codes = SetSimulationState.Response
    assert bridge.state() == SimulationState.STATE_PLAYING
    assert bridge.set_state(SimulationState.STATE_PLAYING).result == codes.ALREADY_IN_TARGET_STATE
    assert bridge.set_state(SimulationState.STATE_NO_WORLD).result == codes.INCORRECT_TRANSITION
    assert bridge.call(StepSimulation, "step_simulation").result.result == Result.RESULT_OPERATION_FAILED
    bridge.wait_until(lambda: now(bridge) > 0)
    assert bridge.set_state(SimulationState.STATE_STOPPED).result == Result.RESULT_OK
    assert (bridge.state(), now(bridge)) == (SimulationState.STATE_STOPPED, 0)
    bridge.pause()
    assert (bridge.state(), now(bridge)) == (SimulationState.STATE_PAUSED, 0)


def test_steps_move_the_clock_by_just_that_much(bridge):
    bridge.pause()
    start = now(bridge)
    for steps in (1, 0, 7, 492):
        bridge.step(steps)
    assert now(bridge) == pytest.approx(start + 1, abs=1e-9)
    assert seconds(bridge.next(Clock, "/clock").clock) == now(bridge)  # even for a node that comes late


def test_a_reset_ends_a_step_that_would_take_for_ever(bridge):
    bridge.pause()
    start = now(bridge)
    endless = bridge.start_call(StepSimulation, "step_simulation", steps=2**64 - 1)
    bridge.wait_until(lambda: now(bridge) > start)
    bridge.reset()
    assert bridge.wait(endless).result.result == Result.RESULT_OPERATION_FAILED
    assert now(bridge) == 0


def test_a_goal_waits_through_a_pause(bridge):
    bridge.pause()
    goal = bridge.command(0.8)
    assert goal.handle.accepted
    bridge.step(5)
    assert not goal.ended
    bridge.step(1000)
    assert goal.wait().status == GoalStatus.STATUS_SUCCEEDED


def test_a_client_that_joins_during_a_pause_gets_the_present_state(bridge):
    assert bridge.command(0.8).wait().result.stalled
    bridge.pause()
    for _ in range(2):
        with BridgeClient(bridge.domain, bridge.log) as late:
            state = late.next(JointState, "joint_states")
        assert seconds(state.header.stamp) == now(bridge)
        assert state.position[6] == pytest.approx(0.44, abs=0.02)  # on the 40 mm cube


def test_each_scope_resets_its_own_part(bridge):
    bridge.pause()
    spawn(bridge, name="ball")
    place(bridge, "block", at(0.6, 0, 0.02))
    bridge.step(10)
    bridge.reset(SCOPE.SCOPE_TIME)
    assert (now(bridge), entities(bridge)) == (0, ["block", "ball"])
    bridge.step(10)
    bridge.reset(SCOPE.SCOPE_SPAWNED)
    assert (now(bridge), entities(bridge)) == (pytest.approx(0.02), ["block"])
    assert position(bridge, "block")[0] == pytest.approx(0.6, abs=0.001)
    bridge.reset(SCOPE.SCOPE_STATE)
    assert (now(bridge), position(bridge, "block")[0]) == pytest.approx((0.02, 0.45), abs=0.001)
    assert (
        bridge.call(ResetSimulation, "reset_simulation", scope=8).result.result
        == Result.RESULT_FEATURE_UNSUPPORTED
    )


def test_a_thrown_object_flies_as_newton_said(bridge):
    bridge.pause()
    assert (
        place(bridge, "block", at(0, 0.6, 1), twist=Twist(linear=Vector3(x=1.0))).result == Result.RESULT_OK
    )
    bridge.step(100)
    assert position(bridge, "block") == pytest.approx((0.2, 0.6, 1 - 9.81 * 0.2**2 / 2), abs=0.005)
    assert bridge.entity("block").twist.linear.z == pytest.approx(-9.81 * 0.2, rel=0.02)


def test_a_pose_can_be_given_in_a_frame_of_the_robot(bridge):
    bridge.pause()
    assert place(bridge, "block", at(0, 0, -0.01), "grasp_frame").result == Result.RESULT_OK
    assert position(bridge, "block") == pytest.approx((0.45, 0.133, 0.035), abs=0.002)


def test_bad_states_are_refused_and_change_nothing(bridge):
    invalid = SetEntityState.Response.INVALID_POSE
    assert place(bridge, "blok", at(0, 1, 1)).result == Result.RESULT_NOT_FOUND
    assert place(bridge, "block", at(math.nan, 1, 1)).result == invalid
    assert place(bridge, "block", at(450, 1, 1)).result == invalid
    assert place(bridge, "block", at(0, 1, 1, w=0.0)).result == invalid
    assert place(bridge, "block", at(0, 1, 1), "moon").result == invalid
    sunk = place(bridge, "block", at(0, 1, 0))
    assert (sunk.result, "raise that to 0.02 m" in sunk.error_message) == (invalid, True)
    refused = place(bridge, "block", at(0, 1, 1), twist=Twist(linear=Vector3(x=math.nan)))
    assert refused.result == Result.RESULT_OPERATION_FAILED
    assert position(bridge, "block") == pytest.approx((0.45, 0.133, 0.02), abs=0.001)
    for service, name in ((GetEntityState, "get_entity_state"), (DeleteEntity, "delete_entity")):
        result = bridge.call(service, name, entity="blok").result
        assert result.result == Result.RESULT_NOT_FOUND
        assert "Did you mean 'block'?" in result.error_message


def test_a_fixed_object_can_be_moved_but_not_thrown(bridge):
    spawn(bridge, "{name: post, shape: box, size: [0.1, 0.1, 0.1], position: [0, 0.5, 0.5], fixed: true}")
    assert place(bridge, "post", at(0.5, -0.5, 0.3)).result == Result.RESULT_OK
    refused = place(bridge, "post", at(0, 1, 1), twist=Twist(angular=Vector3(z=1.0)))
    assert refused.result == Result.RESULT_OPERATION_FAILED
    assert position(bridge, "post") == pytest.approx((0.5, -0.5, 0.3))


def test_spawning_and_deleting_leave_a_grip_alone(bridge):
    bridge.command(0.8, 80).wait()
    before = position(bridge, "block")
    with bridge.record(WrenchStamped, f"{GRIPPER}/left_fingertip/wrench") as wrenches:
        bridge.wait_until(lambda: wrenches)
        pose = PoseStamped(header=Header(frame_id="block"), pose=at(0, 0.2, 0))
        assert spawn(bridge, name="block", allow_renaming=True, initial_pose=pose).entity_name == "block_1"
        assert position(bridge, "block_1") == pytest.approx((0.45, 0.333, 0.02), abs=0.002)
        bridge.succeed(DeleteEntity, "delete_entity", entity="block_1")
        end = now(bridge) + 0.3
        bridge.wait_until(lambda: seconds(wrenches[-1].header.stamp) > end)
    forces = [message.wrench.force.z for message in wrenches]
    assert forces == pytest.approx([80] * len(forces), rel=0.05)
    assert position(bridge, "block") == pytest.approx(before, abs=0.0002)
    assert entities(bridge) == ["block"]


def test_each_fault_of_a_spawn_has_its_code(bridge):
    codes = SpawnEntity.Response
    for fields, code, cause in [
        ({"name": "block"}, codes.NAME_NOT_UNIQUE, "another object"),
        ({}, codes.NAME_INVALID, "no name"),
        ({"name": "tool0"}, codes.NAME_INVALID, "frame of the robot"),
        ({"name": "a", "text": ""}, codes.NO_RESOURCE, "resource_string"),
        ({"name": "a", "uri": "file:///a.sdf"}, codes.UNSUPPORTED_FORMAT, "resource_string"),
        ({"name": "a", "text": "<sdf/>"}, codes.UNSUPPORTED_FORMAT, "resource_string"),
        ({"name": "a", "entity_namespace": "no good"}, codes.NAMESPACE_INVALID, "no good"),
        ({"name": "a", "text": f"objects: [{BALL}, {BALL}]"}, codes.RESOURCE_PARSE_ERROR, "2 objects"),
        ({"name": "a", "text": "{shape: box"}, codes.RESOURCE_PARSE_ERROR, "YAML"),
        ({"name": "a", "text": "{shape: sphere, size: [40]}"}, codes.RESOURCE_PARSE_ERROR, "size"),
        ({"name": "a", "text": "{shape: sphere, size: [0.03]}"}, codes.INVALID_POSE, "block"),
        (
            {"name": "a", "initial_pose": PoseStamped(pose=at(0, 1, 1, w=0.0))},
            codes.INVALID_POSE,
            "quaternion",
        ),
    ]:
        result = spawn(bridge, **fields).result
        assert (result.result, cause in result.error_message) == (code, True), result
    assert entities(bridge) == ["block"]


def test_a_costly_filter_is_refused_and_holds_up_nothing(bridge):
    spawn(bridge, name="conveyor_tray_left_compartment_07_part-1")
    filters = EntityFilters(filter="^([a-z0-9]+_?)+$")
    costly = [bridge.start_call(GetEntities, "get_entities", filters=filters) for _ in range(3)]
    assert bridge.state() == SimulationState.STATE_PLAYING
    for result in (bridge.wait(call).result for call in costly):
        assert (result.result, "too long" in result.error_message) == (Result.RESULT_OPERATION_FAILED, True)
    assert entities(bridge, filter="^([a-z]+_)+[0-9]") == ["conveyor_tray_left_compartment_07_part-1"]


def test_entities_are_filtered_by_name_and_by_sphere(bridge):
    def around(radius):
        return Bounds(type=Bounds.TYPE_SPHERE, points=[Vector3(x=0.3, y=-0.2, z=0.02), Vector3(x=radius)])

    def code(**filters):
        return bridge.call(GetEntities, "get_entities", filters=EntityFilters(**filters)).result.result

    assert spawn(bridge, allow_renaming=True).entity_name == "object_1"
    assert entities(bridge, filter="_[[:digit:]]+$") == ["object_1"]
    assert [entities(bridge, bounds=around(r)) for r in (0.079, 0.081, 1.0)] == [
        [],
        ["object_1"],
        ["block", "object_1"],
    ]
    assert code(filter="(") == code(bounds=around(math.nan)) == Result.RESULT_OPERATION_FAILED
    assert code(tags=TagsFilter(tags=["red"])) == Result.RESULT_FEATURE_UNSUPPORTED
    assert code(bounds=Bounds(type=Bounds.TYPE_BOX)) == Result.RESULT_FEATURE_UNSUPPORTED
