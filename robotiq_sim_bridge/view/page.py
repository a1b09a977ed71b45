"""Lays out the page, and feeds it from the bridge's topics."""

from __future__ import annotations

import os
from functools import partial

from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Float64, String
from tf2_msgs.msg import TFMessage
from viser import ViserServer
from visualization_msgs.msg import MarkerArray

from robotiq_sim_bridge.robot.gripper import SIDES
from robotiq_sim_bridge.ros import description, markers, names
from robotiq_sim_bridge.view.controls import Controls
from robotiq_sim_bridge.view.objects import ObjectDrawing
from robotiq_sim_bridge.view.readings import Readings
from robotiq_sim_bridge.view.robot import RobotDrawing

_FRAME_RATE, _PANEL_RATE = 30.0, 10.0
_EVERY_LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Shallow, so that a busy machine drops samples rather than showing old ones.
_PLOTTED = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)


class Page:
    def __init__(self, server: ViserServer, node: Node) -> None:
        self._server, self._node = server, node
        _set_the_look(server)
        self._robot, self._objects = RobotDrawing(server.scene), ObjectDrawing(server.scene)
        self._robot_placed = False
        self._status = server.gui.add_markdown("")
        self._readings = Readings(server.gui)
        self._controls = Controls(server.gui, node)

        subscribe = node.create_subscription
        subscribe(String, description.TOPIC, self._meet_bridge, description.LATCHED)
        subscribe(TFMessage, "/tf_static", self._robot.note_transforms, _EVERY_LATCHED)
        subscribe(TFMessage, "/tf", self._robot.note_transforms, 20)
        subscribe(MarkerArray, markers.TOPIC, self._objects.redraw, 100)  # A deletion is sent only once.
        subscribe(Float64, names.GAP, self._readings.note_gap, 1)
        for side, topic in zip(SIDES, names.PAD_WRENCHES, strict=True):
            subscribe(WrenchStamped, topic, partial(self._readings.note_wrench, side), _PLOTTED)
        node.create_timer(1 / _FRAME_RATE, self._redraw_robot)
        node.create_timer(1 / _PANEL_RATE, self._redraw_panel)

    def _meet_bridge(self, urdf: String) -> None:
        """Each bridge that starts sends its description once, and may differ from the last in every way."""
        self._objects.clear()
        self._readings.clear()
        self._controls.forget_bridge()
        self._robot.describe(urdf.data)

    def _redraw_robot(self) -> None:
        with self._server.atomic():
            self._robot_placed = self._robot.redraw()

    def _redraw_panel(self) -> None:
        self._readings.redraw()
        if not self._controls.serve():
            domain = os.environ.get("ROS_DOMAIN_ID") or 0
            status = f"Waiting for a bridge in `{self._node.get_namespace()}` on `ROS_DOMAIN_ID` {domain}…"
        elif not self._robot_placed:
            status = "Waiting for `/tf`. Is the simulation paused, or `publish_tf` off?"
        else:
            status = f"Connected. Objects in the scene: {max(len(self._objects) - 1, 0)}."
        self._status.content = status


def _set_the_look(server: ViserServer) -> None:
    server.gui.configure_theme(
        control_layout="fixed", control_width="large", show_logo=False, show_share_button=False
    )
    server.scene.configure_default_lights(cast_shadow=False)  # Its shadows are too coarse at this scale.
    server.initial_camera.position = (0.56, 0.7, 0.24)
    server.initial_camera.look_at = (0.41, 0.133, 0.14)
    server.initial_camera.fov = 0.7
