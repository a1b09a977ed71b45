"""The object that is grasped, read as a scene's mesh is."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.pose import Array
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.robot.visual_mesh import mesh_parts
from robotiq_sim_bridge.scene.file import object_from_keys
from robotiq_sim_bridge.scene.scene import SceneObject


def read_object(robot: Robot, **scene_keys: object) -> SceneObject:
    """Its frame is that of the mesh's file."""
    keys = {"shape": "mesh", "origin": "file", **scene_keys}
    try:
        return object_from_keys("object", keys, robot, robot.start_poses())
    except BridgeError as error:
        raise BridgeError(str(error).removeprefix("object 'object': ")) from None


def surface(item: SceneObject) -> Array:
    """Three corners for each of the mesh's own triangles, and not of the pieces that it collides as."""
    return np.concatenate(
        [
            part.points[part.triangles] @ visual.pose.rotation_matrix().T + visual.pose.position
            for visual in item.looks
            for part in mesh_parts(visual, Path())
        ]
    )
