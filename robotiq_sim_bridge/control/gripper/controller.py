"""The life of a gripper goal: it takes over the servo, and ends once, when the fingers arrive or stall."""

from __future__ import annotations

from collections.abc import Sequence

from robotiq_sim_bridge.control.gripper.goal import (
    Detection,
    GripGoal,
    GripOutcome,
    GripperAnswer,
    GripperRequest,
    GripperStatus,
    GripResult,
)
from robotiq_sim_bridge.control.gripper.servo import Drive, GripperReading, GripperServo
from robotiq_sim_bridge.control.plant import Plant

STALL_TIME = 0.06  # s
PATIENCE = 10.0  # s past the time at which the fingers should have arrived

_STILL = 5e-5  # m within STALL_TIME, which is less than half of the slowest speed
_RATTLING = 3e-4  # m. Fingers that have long been at full force may shake this much, and still be stalled.
_FORCE_STANDS = 0.015  # of the request
_FORCE_WAIT = 0.2  # s. A force that has not settled by then, as on a shaking arm, will not.
_PADS_MET = 3e-4  # m
_PAST_CLOSED = 0.02  # rad, so that the pads stop each other, or what lies between them.
_KEEP_PRESSING = 0.005  # rad


class GripperController:
    """Each tick, `update` gives the drive's settings, and `observe` is told what came of them."""

    def __init__(self, plant: Plant) -> None:
        gripper, linkage = plant.options.robot.gripper, plant.linkage
        self._gripper, self._linkage, self._clock = gripper, linkage, plant.clock
        self._period, self._damping, self._pad_skin = (
            plant.options.tick,
            plant.drives.gripper.damping,
            plant.pad_skin,
        )
        self._closed = max(gripper.closed_angle, linkage.angle(0.0)) + _PAST_CLOSED
        self._results: list[GripResult] = []
        self.reset()

    def reset(self) -> None:
        """For a gripper that has been put back open and at rest."""
        self._servo = GripperServo(self._gripper, self._linkage, self._period, self._damping, self._pad_skin)
        self._reading = self._earlier = GripperReading(0.0, self._linkage.open_gap, (0.0, 0.0), 0.0)
        self._goal: GripGoal | None = None
        self._goal_is_new = False
        self._time_left = 0.0
        self._still_angle = self._still_time = self._pressing_time = 0.0
        self.detection = Detection.AT_TARGET

    @property
    def drive(self) -> Drive:
        return self._servo.drive

    def command(self, goal: GripperRequest) -> None:
        self._finish(GripOutcome.ABORTED, "a newer goal took over")
        target = self._linkage.angle(min(goal.gap, self._linkage.open_gap)) if goal.gap > 0 else self._closed
        self._servo.aim(target, goal.speed, goal.force)
        self._goal, self._goal_is_new = goal, True
        self._time_left = abs(self._linkage.gap(self._reading.angle) - goal.gap) / goal.speed + PATIENCE

    def cancel(self, goal_id: int) -> None:
        if self._goal and self._goal.id == goal_id:
            self._stop()
            self._finish(GripOutcome.CANCELED)

    def abort(self, reason: str) -> None:
        if self._goal:
            self._stop()
            self._finish(GripOutcome.ABORTED, reason)

    def take_results(self) -> Sequence[GripperAnswer]:
        results, self._results = self._results, []
        return results

    def status(self) -> GripperStatus:
        return GripperStatus(self.detection)

    def update(self) -> Drive:
        self._goal_is_new = False
        return self._servo.update(self._reading)

    def observe(self, reading: GripperReading) -> None:
        self._earlier, self._reading = self._reading, reading
        if self._goal_is_new:
            return  # It came in the middle of this tick, so the drive has not acted on it yet.
        servo = self._servo
        travel = abs(reading.angle - self._still_angle) * self._linkage.lever(reading.angle)
        self._pressing_time = (
            self._pressing_time + self._period if servo.saturated and not servo.ramping else 0.0
        )
        if self._pressing_time and travel < (_RATTLING if self._pressing_time > _FORCE_WAIT else _STILL):
            self._still_time += self._period
        else:
            self._still_angle, self._still_time = reading.angle, 0.0

        remaining = servo.remaining(reading.angle)
        stalled = self._still_time >= STALL_TIME and self._force_stands()
        if servo.arrived(reading) or (stalled and remaining > 0 and reading.gap < _PADS_MET):
            self.detection = Detection.AT_TARGET
            self._finish(GripOutcome.REACHED)
        elif stalled:
            self.detection = Detection.STOPPED_CLOSING if remaining > 0 else Detection.STOPPED_OPENING
            self._finish(GripOutcome.STALLED)
        elif not servo.saturated and (self._goal or self._held()):
            self.detection = Detection.MOVING

        self._time_left -= self._period
        if self._time_left < 0:
            self.abort(f"the fingers had neither arrived nor stalled {PATIENCE:g} s after they should have")

    def _held(self) -> bool:
        return self.detection in (Detection.STOPPED_CLOSING, Detection.STOPPED_OPENING)

    def _force_stands(self) -> bool:
        if self._still_time >= _FORCE_WAIT or not self._servo.trimming(self._reading):
            return True
        return abs(self._reading.force - self._servo.force) < _FORCE_STANDS * self._servo.force

    def _stop(self) -> None:
        """Fingers in free air stay where they are. A grip goes on with the force that it has now."""
        servo, reading = self._servo, self._reading
        if servo.saturated:
            onwards = _KEEP_PRESSING if servo.closing else -_KEEP_PRESSING
            servo.aim(reading.angle + onwards, servo.speed, servo.force)
        elif reading.pinching and servo.remaining(reading.angle) > 0:
            servo.aim(reading.angle + _KEEP_PRESSING, servo.speed, min(reading.force, servo.force))
        elif reading.pinching:  # They have begun to open.
            servo.halt(reading.angle)
            servo.aim(
                reading.angle + _KEEP_PRESSING, servo.speed, min(reading.force, self._gripper.max_force)
            )
        else:
            servo.halt(reading.angle)
            self.detection = Detection.AT_TARGET

    def _finish(self, outcome: GripOutcome, reason: str = "") -> None:
        if self._goal:
            angle, gap, force = self._reading.angle, self._reading.gap, abs(self._reading.force)
            state = (self._clock(), angle, (angle - self._earlier.angle) / self._period, gap, force)
            self._results.append(GripResult(self._goal.id, outcome, *state, reason))
            self._goal = None
