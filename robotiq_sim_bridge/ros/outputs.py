"""Hands each state to the topics and the feedback that are due."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import Any

from rclpy.node import Node

from robotiq_sim_bridge.ros.description import DescriptionPublisher
from robotiq_sim_bridge.ros.goal_server import GoalServer
from robotiq_sim_bridge.ros.markers import MarkerPublisher
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation
from robotiq_sim_bridge.ros.state_topics import ClockTopic, StateTopics
from robotiq_sim_bridge.ros.transforms import TransformPublisher
from robotiq_sim_bridge.session.messages import Sample
from robotiq_sim_bridge.session.pacing import period_index

_MIN_FRAME_RATE = 30.0
_MAX_WALL_FRAME_RATE = 60.0


def sample_rate(publish_rate: float) -> float:
    """The least multiple of `publish_rate` that also serves TF, markers and feedback."""
    return publish_rate * math.ceil(_MIN_FRAME_RATE / publish_rate)


class Outputs:
    def __init__(self, node: Node, simulation: RemoteSimulation, frame_prefix: str) -> None:
        settings = simulation.settings
        self._simulation = simulation
        self._description = DescriptionPublisher(node, simulation.robot, frame_prefix)
        self._clock = ClockTopic(node) if settings.publish_clock else None
        self._states = StateTopics(node, simulation.robot, frame_prefix)
        self._transforms = TransformPublisher(node, simulation, frame_prefix) if settings.publish_tf else None
        self._markers = MarkerPublisher(node, frame_prefix)
        samples = sample_rate(settings.publish_rate)
        frame_rate = samples / (samples // _MIN_FRAME_RATE)
        hurried = not 0 < settings.real_time_factor <= 1
        self._state_cadence = _Cadence(settings.publish_rate)
        self._frame_cadence = _Cadence(frame_rate, 1 / _MAX_WALL_FRAME_RATE if hurried else 0.0)

    def publish(self, sample: Sample, actions: Sequence[GoalServer[Any, Any]]) -> None:
        view = self._simulation.view
        stamp = self._simulation.stamp(view.snapshot.time)
        if self._state_cadence.due(sample):
            self.publish_clock()
            self._states.publish(stamp, view.snapshot)
        if self._frame_cadence.due(sample):
            if self._transforms:
                self._transforms.publish(stamp, view)
            self._markers.publish(stamp, view.scene, view.snapshot.object_poses)
            for action in actions:
                action.publish_feedback(sample)

    def publish_clock(self) -> None:
        if self._clock:
            self._clock.publish(self._simulation.view.snapshot.time)


class _Cadence:
    """Picks one sample in each period of simulated time, and every landmark, but no state twice."""

    def __init__(self, rate: float, wall_spacing: float = 0.0) -> None:
        self._rate, self._wall_spacing = rate, wall_spacing
        self._period = self._revision = -1
        self._not_before = 0.0

    def due(self, sample: Sample) -> bool:
        period, now = period_index(sample.snapshot.time, self._rate), time.monotonic()
        regular = period != self._period and now >= self._not_before
        if sample.revision == self._revision or not (regular or sample.landmark):
            return False
        self._period, self._revision, self._not_before = period, sample.revision, now + self._wall_spacing
        return True
