"""TF for every link and object, from the engine's body poses."""

from __future__ import annotations

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from robotiq_sim_bridge.geometry.pose import Pose
from robotiq_sim_bridge.robot.tree import WORLD, Joint
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation, View
from robotiq_sim_bridge.scene.scene import Scene


class TransformPublisher:
    def __init__(self, node: Node, simulation: RemoteSimulation) -> None:
        self._simulation = simulation
        joints = simulation.robot.tree.joints
        self._hinges = [joint for joint in joints if joint.hinge]
        self._publisher = node.create_publisher(TFMessage, "/tf", QoSProfile(depth=100))
        self._scene: Scene | None = None
        self._message = TFMessage()

        # Fixed joints are measured too, as a mounted asset has its pads in places of its own.
        snapshot = simulation.view.snapshot
        poses, stamp = simulation.link_poses(snapshot), simulation.stamp(snapshot.time)
        static = TFMessage()
        for joint in joints:
            if not joint.hinge:
                static.transforms.append(self._transform(joint))
                _fill(static.transforms[-1], stamp, poses[joint.parent].inverse() @ poses[joint.child])
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_publisher(TFMessage, "/tf_static", latched).publish(static)

    def publish(self, stamp: Time, view: View) -> None:
        if not self._publisher.get_subscription_count():
            return
        if view.scene is not self._scene:
            self._scene = view.scene
            objects = (_between(WORLD, self._simulation.object_prefix + item.name) for item in view.scene)
            self._message.transforms = [*map(self._transform, self._hinges), *objects]
        links = self._simulation.link_poses(view.snapshot)
        poses = [links[joint.parent].inverse() @ links[joint.child] for joint in self._hinges]
        poses += map(Pose.from_row, view.snapshot.object_poses.tolist())
        for transform, pose in zip(self._message.transforms, poses, strict=True):
            _fill(transform, stamp, pose)
        self._publisher.publish(self._message)

    def _transform(self, joint: Joint) -> TransformStamped:
        return _between(self._simulation.frame(joint.parent), self._simulation.frame(joint.child))


def _between(parent: str, child: str) -> TransformStamped:
    transform = TransformStamped(child_frame_id=child)
    transform.header.frame_id = parent
    return transform


def _fill(message: TransformStamped, stamp: Time, pose: Pose) -> None:
    message.header.stamp = stamp
    place, turn = message.transform.translation, message.transform.rotation
    place.x, place.y, place.z = map(float, pose.position)
    turn.x, turn.y, turn.z, turn.w = map(float, pose.orientation)
