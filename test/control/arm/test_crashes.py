"""A contact force above `force_limit`, on the real engines, as a script meets it."""

import re

import numpy as np
import pytest

from robotiq_sim_bridge import BridgeError, Cell
from robotiq_sim_bridge.backends.registry import BACKENDS


@pytest.fixture(scope="module", params=BACKENDS)
def hardware(request):
    with Cell(backend=request.param, behavior="hardware", scene="empty") as cell:
        yield cell


@pytest.fixture
def cell(hardware):
    hardware.reset()
    return hardware


def newtons(text):
    return float(re.search(r"with (\d+) N", str(text))[1])


def on_table(cell):
    return sum(each.force for each in cell.contacts() if "table" in (each.first, each.second))


@pytest.mark.parametrize("seconds", [0.25, 3])
def test_fingertips_in_the_table_stop_the_arm_until_it_is_unlocked(cell, seconds):
    cell.gripper.grip(force=235)
    with pytest.raises(BridgeError, match=r"Protective stop: robotiq_85_\w+ pressed on table") as stop:
        cell.arm.move_by(z=-0.03, duration=seconds)
    assert newtons(stop.value) > 150
    cell.wait(0.3)
    print(stop.value, on_table(cell))
    assert on_table(cell) < 150
    assert cell.arm.protective_stop
    with pytest.raises(BridgeError, match="is in a protective stop"):
        cell.arm.move_by(z=0.05)
    with pytest.raises(BridgeError, match="is in a protective stop"):
        cell.arm.stream_velocities([0.1] * 6)
    cell.arm.unlock_protective_stop()
    with pytest.raises(BridgeError, match="Protective stop"):
        cell.arm.move_by(z=-0.03, duration=seconds)
    cell.arm.unlock_protective_stop()
    cell.arm.move_by(z=0.02, duration=min(seconds, 1))
    assert (on_table(cell), cell.arm.protective_stop) == (0, False)


def test_a_held_object_that_is_pressed_on_the_table_counts_and_a_reset_ends_the_stop(cell):
    cell.spawn("block", shape="box", size=(0.04, 0.04, 0.04), mass=0.2)
    assert cell.gripper.grip(force=235).stalled
    with pytest.raises(BridgeError, match="pressed on block, and that on table"):
        cell.arm.move_by(z=-0.01)
    cell.reset()
    assert (cell.arm.crash, cell.arm.protective_stop) == (None, False)


def test_a_stream_that_swings_the_arm_into_a_post_stops_it(cell):
    cell.spawn("post", shape="box", size=(0.05, 0.05, 0.8), position=(0.2, 0.3, 0.4), fixed=True)
    for _ in range(15):
        cell.arm.stream_velocities([0.5, 0, 0, 0, 0, 0])
        cell.wait(0.1)
        if cell.arm.protective_stop:
            break
    assert "wrist_1_link pressed on post" in cell.arm.crash
    cell.wait(0.3)
    stopped = cell.arm.joint_positions
    cell.wait(0.2)
    assert cell.arm.joint_positions == pytest.approx(stopped, abs=1e-4)


def test_the_hardest_grip_on_the_heaviest_load_is_no_crash(cell):
    block = cell.spawn("block", shape="box", size=(0.05, 0.04, 0.04), mass=5, position=(0.455, 0.133, 0.02))
    assert cell.gripper.grip(force=235).stalled
    cell.arm.move_by(z=0.1, duration=0.5)
    assert block.position[2] > 0.11
    assert cell.arm.crash is None


def test_the_wrench_can_be_zeroed(cell):
    cell.wait(0.1)
    assert cell.arm.wrench.force[2] > 9
    cell.arm.zero_wrench()
    cell.wait(0.1)
    assert np.abs(cell.arm.wrench.force).max() < 0.1


def test_a_move_after_a_stream_switches_back(cell):
    start = np.array(cell.arm.joint_positions)
    for step in range(20):
        cell.arm.stream_positions(start - np.eye(6)[1] * 0.01 * (step + 1))
        cell.wait(0.02)
    cell.wait(0.2)
    assert cell.arm.joint_positions[1] == pytest.approx(start[1] - 0.2, abs=0.001)
    cell.arm.move_joints(start, 0.5)
    assert cell.arm.joint_positions == pytest.approx(start, abs=0.001)


@pytest.mark.robotiq(scene="empty", force_limit=60)
def test_under_ideal_a_crash_is_one_warning_with_the_force_that_the_table_feels(robotiq_cell, caplog):
    robotiq_cell.gripper.grip(force=235)
    robotiq_cell.arm.move_by(z=-0.005, duration=3)
    robotiq_cell.arm.move_by(z=-0.025)
    (warning,) = [text for text in caplog.messages if "crashed" in text]
    assert 60 < newtons(warning) < 80
    assert newtons(robotiq_cell.arm.crash) == pytest.approx(on_table(robotiq_cell), rel=0.25)
    assert not robotiq_cell.arm.protective_stop
