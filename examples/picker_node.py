"""An ordinary ROS 2 node, which would run on the real robot too: it grips, and lifts if it has something."""

import sys
from typing import Any

import rclpy
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, GripperCommand
from rclpy.action import ActionClient
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

JOINTS = ["shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3"]
RAISED = [0.0, -1.530, 2.087, -2.128, -1.571, -1.571]  # 100 mm above where the arm starts


class Picker(Node):
    def pick(self) -> bool:
        close = GripperCommand.Goal()
        close.command.position, close.command.max_effort = 0.8, 60.0
        if not self.send(GripperCommand, "robotiq_gripper_controller/gripper_cmd", close).stalled:
            self.get_logger().error("There is nothing between the fingers.")
            return False
        lift = FollowJointTrajectory.Goal()
        lift.trajectory.joint_names = [f"{joint}_joint" for joint in JOINTS]
        lift.trajectory.points = [
            JointTrajectoryPoint(positions=RAISED, velocities=[0.0] * 6, time_from_start=Duration(sec=1))
        ]
        action = "scaled_joint_trajectory_controller/follow_joint_trajectory"
        return self.send(FollowJointTrajectory, action, lift).error_code == 0

    def send(self, kind: type, action: str, goal: object) -> Any:
        client = ActionClient(self, kind, action)
        client.wait_for_server()
        accepted = client.send_goal_async(goal)
        rclpy.spin_until_future_complete(self, accepted)
        ended = accepted.result().get_result_async()
        rclpy.spin_until_future_complete(self, ended)
        return ended.result().result


if __name__ == "__main__":
    rclpy.init()
    sys.exit(0 if Picker("picker").pick() else 1)
