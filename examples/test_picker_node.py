"""The test arranges and asserts through the cell, while the node drives the robot over ROS."""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.robotiq(scene="empty")


def run_picker(cell):
    node = Path(__file__).with_name("picker_node.py")
    return subprocess.run(["python3", node], env=cell.ros_environment, timeout=120).returncode


def test_it_lifts_a_block(robotiq_ros_cell):
    block = robotiq_ros_cell.spawn("block", shape="box", size=(0.05, 0.03, 0.04), mass=0.5)
    assert run_picker(robotiq_ros_cell) == 0
    assert block.position[2] == pytest.approx(0.12, abs=0.003)


def test_it_stays_down_with_nothing_to_pick(robotiq_ros_cell):
    height = robotiq_ros_cell.arm.pose.position[2]
    assert run_picker(robotiq_ros_cell) == 1
    assert robotiq_ros_cell.gripper.gap < 0.001
    assert robotiq_ros_cell.arm.pose.position[2] == pytest.approx(height, abs=0.001)
