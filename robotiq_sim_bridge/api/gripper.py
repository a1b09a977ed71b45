"""`cell.gripper`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, overload

from robotiq_sim_bridge.api import values
from robotiq_sim_bridge.api.driver import Driver, Motion
from robotiq_sim_bridge.control.gripper.goal import GripGoal, GripOutcome, GripResult
from robotiq_sim_bridge.errors import BridgeError


@dataclass(frozen=True)
class Grip:
    """How a move of the fingers ended."""

    reached_goal: bool
    """The pads are at the gap that was asked for."""
    stalled: bool
    """An object stopped them, and they go on pressing."""
    gap: float
    """Between the pads, in metres."""
    force: float
    """The mean of the two pads' normal forces, in newtons."""


class Gripper:
    """The gripper. A move blocks until it ends, or with `wait=False` returns a handle at once."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    @property
    def gap(self) -> float:
        """Between the pads' centres, in metres."""
        return self._driver.view().snapshot.gap

    @property
    def pad_forces(self) -> tuple[float, float]:
        """The left and the right pad's normal force, in newtons. A squeeze is positive."""
        left, right = self._driver.view().snapshot.pads
        return left.force[2], right.force[2]

    @overload
    def grip(
        self,
        gap: float = 0.0,
        force: float | None = None,
        speed: float | None = None,
        *,
        wait: Literal[True] = True,
    ) -> Grip: ...
    @overload
    def grip(
        self,
        gap: float = 0.0,
        force: float | None = None,
        speed: float | None = None,
        *,
        wait: Literal[False],
    ) -> Motion[Grip]: ...
    def grip(
        self, gap: float = 0.0, force: float | None = None, speed: float | None = None, *, wait: bool = True
    ) -> Motion[Grip] | Grip:
        """Moves the fingers until they arrive, or an object stops them.

        A value out of range is clamped, with a warning in the log. An aborted move raises `BridgeError`.

        Args:
            gap: Between the pads, in metres. 0 closes until they meet.
            force: Of each pad, from 20 to 235 newtons. None takes `default_force`.
            speed: The rate of the gap, from 0.002 to 0.15 m/s. None takes `default_speed`.
        """
        settings = self._driver.session.settings
        goal = GripGoal(
            self._driver.new_id(),
            values.number("gap", gap),
            settings.default_force if force is None else values.number("force", force),
            settings.default_speed if speed is None else values.number("speed", speed),
        )
        motion = self._driver.begin(goal, _conclude)
        return motion.wait() if wait else motion

    @overload
    def open(self, *, wait: Literal[True] = True) -> Grip: ...
    @overload
    def open(self, *, wait: Literal[False]) -> Motion[Grip]: ...
    def open(self, *, wait: bool = True) -> Motion[Grip] | Grip:
        """Opens the fingers fully, at the default force and speed."""
        motion = self.grip(self._driver.session.linkage.open_gap, wait=False)
        return motion.wait() if wait else motion


def _conclude(result: GripResult) -> Grip:
    if result.outcome is GripOutcome.ABORTED:
        raise BridgeError(f"The gripper's move was aborted: {result.reason}.")
    return Grip(
        result.outcome is GripOutcome.REACHED, result.outcome is GripOutcome.STALLED, result.gap, result.force
    )
