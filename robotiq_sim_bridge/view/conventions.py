"""Poses and colours, from ROS's conventions to viser's."""

from __future__ import annotations

from geometry_msgs.msg import Point, Quaternion, Vector3
from viser import SceneNodeHandle

from robotiq_sim_bridge.geometry.pose import Pose, Vector

_DIGITS = 5
_GAMMA = 1.5  # Between RViz's 1 and sRGB's 2.2: black parts show their shape, and still look black.


def pose_of(position: Point | Vector3, turn: Quaternion) -> Pose:
    return Pose((position.x, position.y, position.z), (turn.x, turn.y, turn.z, turn.w))


def place(handle: SceneNodeHandle, pose: Pose) -> None:
    """Rounded and compared, so that what stands still costs nothing, here or in the browser."""
    x, y, z, qx, qy, qz, qw = (round(value, _DIGITS) for value in (*pose.position, *pose.orientation))
    if (*handle.position, *handle.wxyz) != (x, y, z, qw, qx, qy, qz):
        handle.position, handle.wxyz = (x, y, z), (qw, qx, qy, qz)


def shade(colour: Vector) -> tuple[int, int, int]:
    """From linear light, 0 to 1, to a screen's 0 to 255."""
    red, green, blue = (round(255 * part ** (1 / _GAMMA)) for part in colour)
    return (red, green, blue)
