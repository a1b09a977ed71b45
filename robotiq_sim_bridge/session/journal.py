"""A run as a file of messages, cheap enough to write always. `recording` makes an MCAP file of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from robotiq_sim_bridge.control.gripper.goal import Detection
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.contact import Contact
from robotiq_sim_bridge.geometry.pose import Vector, Wrench
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.session.framing import encode
from robotiq_sim_bridge.session.messages import Message, PackedSample, Ready, Sample
from robotiq_sim_bridge.simulation.snapshot import Snapshot

HURRIED_RATES = (5.0, 20.0)
"""Samples in a second of simulated time that outruns the wall's: with the fingers still, and moving.

One costs as much as ten steps, so they are spent where a grasp is made or lost."""


class Journal:
    """`Ready`, and then `PackedSample` and `Logged`. Nothing is buffered, so a crash loses nothing."""

    def __init__(self, path: str, ready: Ready, warn: Callable[[str], None]) -> None:
        try:
            self._file = open(path, "wb")  # noqa: SIM115
        except OSError as error:
            raise BridgeError(f"Can't record to {path}: {error.strerror}.") from None
        self._warn = warn
        self._scene = ready.scene
        self.write(ready)

    def write_sample(self, state: Snapshot, contacts: Sequence[Contact], scene: Scene, forced: bool) -> None:
        head = [state.time, state.gap, state.force, state.detection]
        for force, torque in (*state.pads, state.flange):
            head += (*force, *torque)
        touching: tuple[str, ...] = ()
        for first, second, strength, position, normal in contacts:
            touching += (first, second)
            head += (strength, *position, *normal)
        joints = (state.positions, state.velocities, state.efforts)
        parts = (head, *joints, state.body_poses, state.object_poses, state.object_twists)
        changed, self._scene = None if scene is self._scene else scene, scene
        self.write(PackedSample(np.concatenate(parts, axis=None), touching, forced, changed))

    def write(self, message: Message) -> None:
        if not self._file.closed:
            try:
                self._file.write(encode(message))
                self._file.flush()
            except OSError as error:
                self._file.raw.close()
                self._warn(f"The recording has ended early: {error.strerror}. The simulation goes on.")

    def close(self) -> None:
        self._file.close()


def unpack(packed: PackedSample, first: Snapshot) -> Sample:
    """`first` is the journal's first snapshot. Of the controllers' status, only `detection` is newer."""
    sizes = (4, 18, 7 * len(packed.touching) // 2, 3 * first.positions.size, first.body_poses.size)
    head, wrenches, touches, joints, bodies, objects = np.split(packed.numbers, np.cumsum(sizes))
    time, gap, force, detection = head.tolist()
    left, right, flange = (Wrench(*_vectors(row)) for row in wrenches.reshape(3, 6).tolist())
    positions, velocities, efforts = joints.reshape(3, -1)
    count = len(objects) // 13
    snapshot = replace(
        first,
        time=time,
        positions=positions,
        velocities=velocities,
        efforts=efforts,
        gap=gap,
        force=force,
        gripper=first.gripper._replace(detection=Detection(int(detection))),
        pads=(left, right),
        flange=flange,
        body_poses=bodies.reshape(-1, 7),
        object_poses=objects[: 7 * count].reshape(count, 7),
        object_twists=objects[7 * count :].reshape(count, 6),
    )
    rows = zip(packed.touching[::2], packed.touching[1::2], touches.reshape(-1, 7).tolist(), strict=True)
    contacts = tuple(Contact(a, b, row[0], *_vectors(row[1:])) for a, b, row in rows)
    return Sample(snapshot, 0, packed.forced, packed.scene, contacts)


def _vectors(six: list[float]) -> tuple[Vector, Vector]:
    return (six[0], six[1], six[2]), (six[3], six[4], six[5])
