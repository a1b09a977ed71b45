"""Publishes the robot's URDF, so that no robot_state_publisher is needed."""

from __future__ import annotations

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from robotiq_sim_bridge.environments.meshes import mesh_root
from robotiq_sim_bridge.robot.urdf import robot_urdf
from robotiq_sim_bridge.ros.names import DESCRIPTION
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class DescriptionPublisher:
    def __init__(self, node: Node, simulation: RemoteSimulation) -> None:
        meshes = mesh_root(node.get_logger().info)
        urdf = robot_urdf(
            simulation.robot,
            lambda path: (meshes / path).as_uri(),
            simulation.frame_prefix,
            simulation.settings.tf_prefix,
        )
        node.create_publisher(String, DESCRIPTION, LATCHED).publish(String(data=urdf))
