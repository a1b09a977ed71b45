"""Lifts a 5 kg block with too little force, then with enough, and carries and places it.

An ordinary ROS 2 client, to copy and change. It expects a bridge that was started with scene:=payload.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import rclpy
from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory, GripperCommand
from geometry_msgs.msg import WrenchStamped
from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from rclpy.utilities import remove_ros_args
from std_msgs.msg import Float64
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectoryPoint

GRIPPER = "robotiq_gripper_controller"
ARM = "scaled_joint_trajectory_controller"
BLOCK, MASS, FRICTION = "payload", 5.0, 0.3
NEEDED = MASS * 9.81 / (2 * FRICTION)  # N on each of two pads
WEAK, FIRM = 50.0, 200.0  # N
OPEN, CLOSED = 0.0, 0.8  # rad of the knuckle

JOINTS = [
    f"{name}_joint" for name in ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
]
PICK = np.array([0.0, -1.3473, 2.2066, -2.4301, -1.5708, -1.5708])  # where the arm starts
UP = np.array([0.0, -0.1827, -0.1198, 0.3025, 0.0, 0.0])  # 100 mm
ACROSS = np.array([0.6, 0.0, 0.0, 0.0, 0.0, 0.0])

interrupts: list[int] = []


class Cell(Node):
    """Moves the arm and the gripper, and records what the sensors say."""

    def __init__(self) -> None:
        super().__init__("pick_and_place")
        self.time = 0.0
        self.block: np.ndarray | None = None
        self.block_time = 0.0
        self.curves: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self.gripper = ActionClient(self, GripperCommand, f"{GRIPPER}/gripper_cmd")
        self.arm = ActionClient(self, FollowJointTrajectory, f"{ARM}/follow_joint_trajectory")
        self.create_subscription(WrenchStamped, f"{GRIPPER}/left_fingertip/wrench", self.pad("left pad"), 10)
        self.create_subscription(
            WrenchStamped, f"{GRIPPER}/right_fingertip/wrench", self.pad("right pad"), 10
        )
        self.create_subscription(Float64, f"{GRIPPER}/gap", self.on_gap, 10)
        self.create_subscription(TFMessage, "/tf", self.on_transforms, 10)

    def connected(self) -> bool:
        sensing = self.time > 0 and self.block is not None
        return sensing and self.gripper.server_is_ready() and self.arm.server_is_ready()

    def grip(self, position: float, force: float) -> Any:
        goal = GripperCommand.Goal()
        goal.command.position, goal.command.max_effort = position, force
        return self.send(self.gripper, goal)

    def move(self, angles: np.ndarray, seconds: float) -> None:
        """Zero velocities and accelerations make it start and end smoothly."""
        point = JointTrajectoryPoint(positions=angles.tolist(), velocities=[0.0] * 6, accelerations=[0.0] * 6)
        point.time_from_start = Duration(nanoseconds=round(seconds * 1e9)).to_msg()
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names, goal.trajectory.points = JOINTS, [point]
        end = self.time + seconds
        self.send(self.arm, goal)
        self.wait_until(lambda: self.time >= end)  # A result can overtake the topics.

    def send(self, client: ActionClient, goal: Any) -> Any:
        accepted = client.send_goal_async(goal)
        self.wait_until(accepted.done)
        if not accepted.result().accepted:
            sys.exit("A goal was rejected. The bridge's log says why.")
        finished = accepted.result().get_result_async()
        self.wait_until(finished.done)
        if finished.result().status != GoalStatus.STATUS_SUCCEEDED:
            sys.exit(f"A goal did not succeed: {finished.result().result}")
        return finished.result().result

    def locate_block(self) -> np.ndarray:
        """Its centre in `world`, once it has had a moment to settle."""
        settled = self.time + 0.4
        self.wait_until(lambda: self.block_time >= settled)  # One topic can lag behind another.
        return np.array(self.block)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            if interrupts:
                sys.exit(130)
            rclpy.spin_once(self, timeout_sec=0.1)

    def pad(self, name: str) -> Callable[[WrenchStamped], None]:
        def record(message: WrenchStamped) -> None:
            self.time = seconds(message.header)
            self.curves[name].append((self.time, message.wrench.force.z))

        return record

    def on_gap(self, message: Float64) -> None:
        self.curves["gap"].append((self.time, message.data * 1000))

    def on_transforms(self, message: TFMessage) -> None:
        for transform in message.transforms:
            # A bridge in a namespace puts that before its frames' names.
            if transform.child_frame_id == f"{self.get_namespace()}/{BLOCK}".lstrip("/"):
                place = transform.transform.translation
                self.block, self.block_time = np.array([place.x, place.y, place.z]), seconds(transform.header)
                self.curves["block"].append((self.block_time, place.z * 1000))


def seconds(header: Any) -> float:
    return Time.from_msg(header.stamp).nanoseconds / 1e9


def lift(cell: Cell, force: float, say: Callable[[str], None]) -> dict[str, Any]:
    start = cell.locate_block()
    grip = cell.grip(CLOSED, force)
    say(f"Asked for {force:.0f} N: {'stalled' if grip.stalled else 'closed'} at {grip.effort:.1f} N.")
    cell.move(PICK + UP, 1.5)
    rise = float(cell.locate_block()[2] - start[2])
    held = rise > 0.05
    say(f"  The arm went up 100 mm, and the block {round(rise * 1000)} mm: {'held' if held else 'dropped'}.")
    return {"requested_force": force, "measured_force": grip.effort, "rise": rise, "held": held}


def pick_and_place(cell: Cell, say: Callable[[str], None]) -> dict[str, Any]:
    say(f"The block weighs {MASS:g} kg. At a friction of {FRICTION:g}, each pad needs {NEEDED:.0f} N.")
    weak = lift(cell, WEAK, say)
    cell.grip(OPEN, WEAK)
    cell.move(PICK, 1.0)

    start = cell.locate_block()
    firm = lift(cell, FIRM, say)
    cell.move(PICK + UP + ACROSS, 1.5)
    cell.move(PICK + ACROSS, 1.5)
    cell.grip(OPEN, FIRM)
    cell.move(PICK + UP + ACROSS, 1.0)
    moved = cell.locate_block() - start
    carried = float(np.linalg.norm(moved[:2]))
    placed = carried > 0.1 and bool(abs(moved[2]) < 0.002)
    say(f"  It {'was put down' if placed else 'ended up'} {carried * 1000:.0f} mm away.")
    return {"needed_force": NEEDED, "weak": weak, "firm": firm, "carried": carried, "placed": placed}


def plot(curves: dict[str, list[tuple[float, float]]], path: str) -> None:
    from matplotlib.figure import Figure

    panels = {"Force (N)": ["left pad", "right pad"], "Gap (mm)": ["gap"], "Block's height (mm)": ["block"]}
    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.subplots(len(panels), sharex=True)
    start = curves["left pad"][0][0]
    for panel, (label, names) in zip(axes, panels.items(), strict=True):
        for name in names:
            times, values = np.array([sample for sample in curves[name] if sample[0] >= start]).T
            panel.plot(times - start, values, label=name)
        panel.set_ylabel(label)
        panel.grid(alpha=0.3)
    axes[0].axhline(NEEDED, color="grey", linestyle="--", label="needed to hold")
    axes[0].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=3, frameon=False)
    figure.suptitle(f"A {MASS:g} kg block, gripped with {WEAK:.0f} N and then with {FIRM:.0f} N")
    axes[-1].set_xlabel("Time (s)")
    figure.savefig(path, dpi=120)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", default="demo.png", help="where to save the plot")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON, in SI units")
    arguments = parser.parse_args(remove_ros_args()[1:])

    def say(text: str) -> None:
        print(text, file=sys.stderr if arguments.json else sys.stdout, flush=True)

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    cell = Cell()
    hint = cell.create_timer(10.0, lambda: say("Waiting for a bridge with scene:=payload."))
    cell.wait_until(cell.connected)
    hint.cancel()
    report = pick_and_place(cell, say)
    if importlib.util.find_spec("matplotlib"):
        plot(cell.curves, arguments.plot)
        report["plot"] = arguments.plot
        say(f"Saved a plot of force, gap and height to {arguments.plot}.")
    else:
        say("There is no plot, as this Python has no matplotlib.")
    if arguments.json:
        print(json.dumps(report))
    rclpy.shutdown()
    return 0 if report["placed"] and not report["weak"]["held"] else 1


if __name__ == "__main__":
    # Only a note, as rclpy fails if an exception comes while it converts a message.
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    sys.exit(main())
