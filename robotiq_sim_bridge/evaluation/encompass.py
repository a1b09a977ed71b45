"""The encompassing grip: the fingers curl round a cylinder that lies deep between them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from robotiq_sim_bridge.control.gripper.goal import GripOutcome
from robotiq_sim_bridge.evaluation.trial import Trial
from robotiq_sim_bridge.robot.gripper import BASE_LINK
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.scene.file import read_scene


@dataclass(frozen=True)
class Wrap:
    outcome: GripOutcome
    curl: float
    """The angle between the pads' faces in the grip."""
    slip: float
    """How far the cylinder moved in the gripper while it was carried."""
    tilt_after: float
    """The angle between them once the gripper has opened again."""


def wrap(trial: Trial, force: float) -> Wrap:
    # The scene is laid out for the default robot, so its cylinder is moved along with the gripper.
    default, robot = build_robot(trial.gripper.fingertip.name), trial.simulation.robot
    shift = robot.start_poses()[BASE_LINK] @ default.start_poses()[BASE_LINK].inverse()
    trial.start(*(replace(item, pose=shift @ item.pose) for item in read_scene("cylinder", default)))
    outcome = trial.grip(0.0, force).result.outcome
    gripped = trial.wait(0.3)
    carried = trial.carry(0.8, z=0.1)
    trial.grip(trial.open_gap, trial.gripper.min_force)
    trial.carry(0.6, z=0.2)
    return Wrap(
        outcome, trial.pad_tilt(gripped), trial.slip(gripped, carried), trial.pad_tilt(trial.wait(0.2))
    )
