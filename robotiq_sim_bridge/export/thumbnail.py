"""A small picture of the robot at its start, for asset browsers."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from robotiq_sim_bridge.geometry.pose import ZERO, Pose
from robotiq_sim_bridge.robot.robot import Robot
from robotiq_sim_bridge.robot.visual_mesh import mesh_parts

_CAMERA = Pose.from_rpy(ZERO, (1.2, 0.0, 0.5))  # It looks along its own -z.
_OVERSAMPLING = 3


def draw_thumbnail(robot: Robot, meshes: Path, size: int) -> Image.Image:
    """Paints the triangles that face the camera, from the back to the front."""
    poses, faces, paints = robot.start_poses(), [], []
    for link in robot.tree.links:
        for visual in link.visuals:
            pose = _CAMERA.inverse() @ poses[link.name] @ visual.pose
            for part in mesh_parts(visual, meshes):
                facing = (part.normals[::3] @ pose.rotation_matrix().T)[:, 2]
                faces.append(
                    (part.points @ pose.rotation_matrix().T + pose.position)[part.triangles[facing > -0.2]]
                )
                paints.append(np.outer(0.55 + 0.45 * facing[facing > -0.2], np.sqrt(part.colour)))
    triangles, colours = np.vstack(faces), (255 * np.vstack(paints)).astype(int)
    flat, side = triangles[:, :, :2] * (1, -1), size * _OVERSAMPLING
    low, high = flat.min(axis=(0, 1)), flat.max(axis=(0, 1))
    pixels = side * (0.5 + 0.9 * (flat - (low + high) / 2) / (high - low).max())
    order = np.argsort(triangles[:, :, 2].mean(axis=1))
    image = Image.new("RGB", (side, side), "white")
    canvas = ImageDraw.Draw(image)
    for corners, colour in zip(pixels[order].reshape(-1, 6).tolist(), colours[order].tolist(), strict=True):
        canvas.polygon(corners, fill=tuple(colour))
    return image.reduce(_OVERSAMPLING)
