"""The sliders and buttons that command the gripper."""

from __future__ import annotations

from queue import SimpleQueue

from rclpy.node import Node
from viser import GuiApi

from robotiq_sim_bridge.robot import gripper
from robotiq_sim_bridge.robot.gripper import Gripper
from robotiq_sim_bridge.view.gripper_client import HAS_SPEED, GripperClient

_MILLIMETRE = 0.001


class Controls:
    def __init__(self, gui: GuiApi, node: Node) -> None:
        widest = round(gripper.FINGERTIPS["standard"].linkage.open_gap / _MILLIMETRE)
        slowest, fastest = (round(speed / _MILLIMETRE) for speed in (Gripper.min_speed, Gripper.max_speed))
        self._gap = gui.add_slider("Gap (mm)", 0, widest, 1, 30)
        self._force = gui.add_slider("Force (N)", Gripper.min_force, Gripper.max_force, 1, 60)
        self._speed = gui.add_slider("Speed (mm/s)", slowest, fastest, 1, fastest, disabled=not HAS_SPEED)
        if not HAS_SPEED:
            self._speed.hint = "This ROS 2 has no action with a speed. Set the bridge's default_speed."
        self._buttons = [gui.add_button(label) for label in ("Go to gap", "Close", "Open", "Stop")]
        self._outcome = gui.add_markdown("")
        self._client = GripperClient(node, self._show)
        self._pressed: SimpleQueue[str] = SimpleQueue()  # from viser's threads to ROS's
        for button in self._buttons:
            button.on_click(lambda event: self._pressed.put(event.target.label))

    def forget_bridge(self) -> None:
        self._client.forget_bridge()
        self._show("")

    def serve(self) -> bool:
        """Acts on the buttons that were pressed. Returns whether the gripper is there to command."""
        connected = self._client.connect()
        for button in self._buttons:
            button.disabled = not connected
        while not self._pressed.empty():
            label = self._pressed.get()
            if connected:
                self._act(label)
        return connected

    def _act(self, label: str) -> None:
        if label == "Stop":
            self._client.cancel()
            return
        gap = {"Close": 0.0, "Open": self._client.open_gap}.get(label, self._gap.value * _MILLIMETRE)
        self._client.send(gap, float(self._force.value), self._speed.value * _MILLIMETRE)

    def _show(self, outcome: str) -> None:
        self._outcome.content = outcome
