"""What the node and the worker say to each other. Whatever has an `id` gets one answer with that `id`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from robotiq_sim_bridge.control.arm.goal import ArmAnswer, ArmRequest
from robotiq_sim_bridge.control.gripper.goal import GripperAnswer, GripperRequest
from robotiq_sim_bridge.control.reply import Reply
from robotiq_sim_bridge.geometry.pose import Pose, Twist
from robotiq_sim_bridge.robot.linkage import Linkage
from robotiq_sim_bridge.scene.scene import Scene, SceneObject
from robotiq_sim_bridge.simulation.snapshot import Snapshot
from robotiq_sim_bridge.stage.options import SimulationOptions

SAMPLES_IN_FLIGHT = 16
"""How many samples the worker sends before it needs `Credit`."""
PULSE_PERIOD = 0.5
"""Seconds of wall time between two `Pulse`."""


class RunState(str, Enum):
    PLAYING = "playing"
    PAUSED = "paused"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Start:
    options: SimulationOptions
    scene: Scene
    real_time_factor: float
    sample_rate: float
    """Samples in a second of simulated time."""


@dataclass(frozen=True)
class Credit:
    """The node is done with this many more samples."""

    samples: int


@dataclass(frozen=True)
class Cancel:
    goal: int


@dataclass(frozen=True)
class SetState:
    id: int
    state: RunState


@dataclass(frozen=True)
class Step:
    id: int
    count: int


@dataclass(frozen=True)
class Reset:
    id: int
    time: bool = True
    state: bool = True
    spawned: bool = True


@dataclass(frozen=True)
class Spawn:
    id: int
    item: SceneObject


@dataclass(frozen=True)
class Delete:
    id: int
    name: str


@dataclass(frozen=True)
class Place:
    id: int
    name: str
    pose: Pose
    twist: Twist


@dataclass(frozen=True)
class Ready:
    """The simulation has loaded. A mounted asset has a linkage and bodies of its own."""

    options: SimulationOptions
    """As started, but with the linkage that it got."""
    linkage: Linkage
    links: dict[str, tuple[int, Pose]]
    """For each link that has mass, its body's row in `Snapshot.body_poses`, and its pose in that body."""
    snapshot: Snapshot


@dataclass(frozen=True)
class Sample:
    snapshot: Snapshot
    revision: int
    """Equal in two samples only if nothing has happened between them."""
    landmark: bool
    """An answer or a pause follows, so every topic is to show this state, whatever its rate."""
    scene: Scene | None = None
    """The objects, if they are not those of the sample before."""


@dataclass(frozen=True)
class Pulse:
    """A sign of life, paused or not."""

    state: RunState
    real_time_factor: float | None
    """As reached lately. None if the simulation has not been playing."""
    dropped: int
    """Samples not sent, since the start."""


@dataclass(frozen=True)
class Loading:
    """The worker may be silent for long now."""


@dataclass(frozen=True)
class Failure:
    """The worker's last words."""

    cause: str


Edit = Reset | Spawn | Delete | Place
Request = GripperRequest | ArmRequest | SetState | Step | Edit
Answer = GripperAnswer | ArmAnswer | Reply
Message = Start | Credit | Cancel | Request | Ready | Sample | Pulse | Loading | Answer | Failure
