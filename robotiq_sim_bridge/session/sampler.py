"""Sends the node as many states as it can publish, and drops the others before they cost anything."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from robotiq_sim_bridge.session.channel import Channel
from robotiq_sim_bridge.session.messages import SAMPLES_IN_FLIGHT, Sample, Start
from robotiq_sim_bridge.session.pacing import next_sample_step
from robotiq_sim_bridge.simulation.simulation import Simulation
from robotiq_sim_bridge.simulation.snapshot import Snapshot

MAX_WALL_RATE = 300.0
"""Samples in a second of wall time, while the simulation runs faster than real time."""


class Sampler:
    def __init__(self, simulation: Simulation, channel: Channel, start: Start) -> None:
        self._simulation, self._channel, self._rate = simulation, channel, start.sample_rate
        self.credit = SAMPLES_IN_FLIGHT
        self.dropped = 0
        self._scene = simulation.scene
        self._revision, self._landmark_revision = 0, -1
        self._not_before = 0.0
        self._loads: Snapshot | None = None
        self._schedule()

    def stepped(self, now: float, hurried: bool) -> None:
        """Call after steps, which must not go past `due_step`."""
        self._revision += 1
        self._loads = None
        if self._simulation.steps < self.due_step:
            return
        self._schedule()
        if self.credit > 0 and (now >= self._not_before or not hurried):
            self._not_before = now + 1 / max(MAX_WALL_RATE, self._rate)
            self._send(landmark=False)
        else:
            self.dropped += 1

    @contextmanager
    def editing(self, keep_loads: bool) -> Iterator[None]:
        """For a change of the state, the scene or the clock by other means than steps.

        An engine that has loaded another scene knows no forces before its next step. `keep_loads` reports
        those of the last step until then.
        """
        self._loads = self._snapshot() if keep_loads else None
        try:
            yield
        finally:
            self._revision += 1
            self._schedule()

    def send_landmark(self) -> None:
        """Sends the present state, with or without credit."""
        if self._landmark_revision != self._revision:
            self._landmark_revision = self._revision
            self._send(landmark=True)

    def _schedule(self) -> None:
        simulation = self._simulation
        self.due_step = next_sample_step(simulation.steps, simulation.options.physics_rate, self._rate)

    def _send(self, landmark: bool) -> None:
        simulation = self._simulation
        scene = None if simulation.scene is self._scene else simulation.scene
        self._scene = simulation.scene
        self.credit -= 1
        self._channel.send(Sample(self._snapshot(), self._revision, landmark, scene))

    def _snapshot(self) -> Snapshot:
        snapshot, last = self._simulation.snapshot(), self._loads
        if last is None:
            return snapshot
        return replace(snapshot, efforts=last.efforts, force=last.force, pads=last.pads, flange=last.flange)
