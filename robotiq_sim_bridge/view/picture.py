"""The 3D picture: the robot, the objects and the contacts, and the camera on them."""

from __future__ import annotations

from typing import Any

import numpy as np
from viser import ViserServer

from robotiq_sim_bridge.geometry.pose import Vector, add
from robotiq_sim_bridge.view.frames import Frames
from robotiq_sim_bridge.view.markers import MarkerDrawing
from robotiq_sim_bridge.view.robot import RobotDrawing

# Both from the gripper.
_CAMERA, _CENTRE = (0.11, 0.567, 0.215), (-0.04, 0.0, 0.115)


class Picture:
    """Feed its parts with messages, and then call `redraw`."""

    def __init__(self, server: ViserServer) -> None:
        self._server = server
        server.gui.configure_theme(
            control_layout="fixed", control_width="large", show_logo=False, show_share_button=False
        )
        server.scene.configure_default_lights(cast_shadow=False)  # Its shadows are too coarse at this scale.
        server.initial_camera.fov = 0.7
        self.root = server.scene.add_frame("/cell", show_axes=False)
        self.frames = Frames()
        self.robot = RobotDrawing(server.scene, "/cell/robot")
        self.objects = MarkerDrawing(server.scene, "/cell/objects")
        self.contacts = MarkerDrawing(server.scene, "/cell/contacts")
        self._aim_at((0.45, 0.133, 0.025))
        self._aimed = False

    def forget_run(self) -> None:
        self.frames.forget_moving()
        self.objects.markers.clear()
        self.contacts.markers.clear()
        self._aimed = False

    def redraw(self) -> bool:
        """Whether the robot is shown."""
        with self._server.atomic():
            self.objects.redraw(self.frames)
            self.contacts.redraw(self.frames)
            shown = self.robot.redraw(self.frames)
        if shown and not self._aimed and (gripper := self.frames.in_world(self.robot.grasp_frame)):
            self._aimed = True
            self._aim_at(gripper.position)
        return shown

    def _aim_at(self, gripper: Vector) -> None:
        """A camera that its user has moved stays where it is."""
        initial = self._server.initial_camera
        cameras = (client.camera for client in self._server.get_clients().values())
        unmoved: list[Any] = [
            camera for camera in cameras if np.allclose(camera.position, initial.position, atol=1e-3)
        ]
        for camera in [initial, *unmoved]:
            camera.position, camera.look_at = add(gripper, _CAMERA), add(gripper, _CENTRE)
