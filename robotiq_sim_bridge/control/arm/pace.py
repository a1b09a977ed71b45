"""Tells from the times at which requests come whether they are a stream, and whether that is too fast."""

from __future__ import annotations

import math
from collections.abc import Sequence

from robotiq_sim_bridge.robot.arm import ARM_JOINTS

# All in seconds.
_DUE_AT_ONCE = 0.15
_FURTHEST_AHEAD = 1.0
_SLOWEST_PERIOD = 0.2
_LONGEST_GAP = 0.7
_JITTER = 0.05


class GoalRhythm:
    """Teleoperation often sends one-point goals in place of a forward controller's commands."""

    def __init__(self) -> None:
        self._next_by, self._ahead = -math.inf, 0.0

    def is_stream(self, points: int, due: float, now: float) -> bool:
        """Whether a goal that ends in `due` seconds is due at once, or closely follows a similar one."""
        if points > 1 or due > _FURTHEST_AHEAD:
            self._next_by = -math.inf
            return False
        streamed = due <= _DUE_AT_ONCE or (now < self._next_by and due <= 2 * self._ahead)
        self._next_by = now + (_LONGEST_GAP if streamed else min(_SLOWEST_PERIOD, 0.9 * due))
        self._ahead = max(due, _DUE_AT_ONCE)
        return streamed


class TargetPace:
    """Holds a stream's targets to the speed limits. Messages that are lost, late or bunched are no fault."""

    def __init__(self, max_speeds: Sequence[float]) -> None:
        self._max_speeds = max_speeds
        self._target: Sequence[float] = ()
        self._saved = self._needed = 0.0
        """Seconds that earlier targets have left unused, and those that the latest takes at top speed."""
        self.restart()

    def restart(self) -> None:
        self._latest = -math.inf

    def judge(self, target: Sequence[float], due: float, now: float, state: Sequence[float]) -> str:
        """Which joint it asks too much of, in words, or nothing. A new stream starts at the arm's `state`."""
        elapsed, self._latest = now - self._latest, now
        if not 0 <= elapsed <= _LONGEST_GAP:
            self._target, self._saved, elapsed = state, 0.0, 0.0
        self._saved = min(self._saved + elapsed, _LONGEST_GAP)
        joints = zip(target, self._target, self._max_speeds, strict=False)
        times = [abs(new - old) / limit for new, old, limit in joints]
        self._needed = max(times)
        if self._needed <= min(elapsed, self._saved) + max(due, _JITTER):
            return ""
        joint = times.index(self._needed)
        limit = self._max_speeds[joint]
        return (
            f"{ARM_JOINTS[joint]} would have to pass its limit of {limit:.3g} rad/s to turn "
            f"{self._needed * limit:.3g} rad further in time"
        )

    def accept(self, target: Sequence[float]) -> None:
        """The target that was judged last is followed."""
        self._target, self._saved = target, max(self._saved - self._needed, -_FURTHEST_AHEAD)
