"""Closing on a rigid block: the force that it feels, the gap that is reported, and how soon."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from robotiq_sim_bridge.control.gripper.goal import GripOutcome
from robotiq_sim_bridge.evaluation.trial import Trial
from robotiq_sim_bridge.scene.scene import SceneObject

_SETTLING, _WATCHED = 0.5, 0.3  # s after the result
_STOPPED = 1e-4  # m from the final gap


@dataclass(frozen=True)
class Pinch:
    outcome: GripOutcome
    mean_forces: tuple[float, float]
    """The least and the greatest mean of the two pads, from the result on."""
    pad_forces: tuple[float, float]
    """The least and the greatest force on either pad, from 0.5 s after the result."""
    ripple: float
    """Peak to peak over that time, in newtons, on the pad where it is larger."""
    gap: float
    delay: float
    """From the fingers' stop to the result."""
    drift: float
    """How far the object moved from where it was, in all."""
    jitter: float
    """How far it moved about while it was watched."""
    tilt: float


def pinch(trial: Trial, block: SceneObject, width: float, force: float, speed: float) -> Pinch:
    trial.start(block)
    trial.approach(width, speed)
    grip = trial.grip(0.0, force, speed)
    settling, watched = trial.run(_SETTLING), trial.run(_WATCHED)
    means = [grip.result.force, *(state.force for state in settling + watched)]
    pads = np.array([[pad.force[2] for pad in state.pads] for state in watched])
    moving = [state.time for state in grip.history if abs(state.gap - grip.result.gap) > _STOPPED]
    places = np.array([state.object_poses[0, :3] for state in watched])
    return Pinch(
        outcome=grip.result.outcome,
        mean_forces=(min(means), max(means)),
        pad_forces=(float(pads.min()), float(pads.max())),
        ripple=float(np.ptp(pads, axis=0).max()),
        gap=grip.result.gap,
        delay=grip.history[-1].time - max(moving, default=grip.history[0].time),
        drift=math.dist(places[-1], block.pose.position),
        jitter=float(np.linalg.norm(np.ptp(places, axis=0))),
        tilt=trial.pad_tilt(watched[-1]),
    )


def impact_peak(trial: Trial, width: float, force: float, speed: float) -> float:
    """The greatest mean pad force in any one physics step of closing on a 100 g block."""
    trial.start(trial.floating_block(width))
    trial.approach(width, speed)
    return max(state.force for state in trial.grip(0.0, force, speed, every_step=True).history)
