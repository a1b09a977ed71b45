"""What the gripper is asked, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple

from robotiq_sim_bridge.control.reply import Reply


@dataclass(frozen=True)
class GripGoal:
    """Already within the gripper's ranges."""

    id: int
    gap: float
    """Metres between the pads. Zero means "until the pads meet"."""
    force: float
    """Newtons on each pad."""
    speed: float
    """The rate of the gap, in m/s."""


class GripOutcome(str, Enum):
    REACHED = "reached"
    STALLED = "stalled"
    CANCELED = "canceled"
    ABORTED = "aborted"


@dataclass(frozen=True)
class GripResult:
    id: int
    outcome: GripOutcome
    time: float
    """On the simulation's clock, when the goal ended."""
    angle: float
    velocity: float
    """Of the knuckle, over the last control tick."""
    gap: float
    force: float
    reason: str = ""
    """Why it was aborted."""


class Detection(IntEnum):
    """Robotiq's gOBJ register."""

    MOVING = 0
    STOPPED_OPENING = 1
    STOPPED_CLOSING = 2
    AT_TARGET = 3


class GripperStatus(NamedTuple):
    """The controller's part of each snapshot."""

    detection: Detection


GripperRequest = GripGoal
GripperAnswer = GripResult | Reply
