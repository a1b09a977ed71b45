"""Takes every request for the arm, and decides what feeds its servo."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from robotiq_sim_bridge.control.arm import admission
from robotiq_sim_bridge.control.arm.crash import CrashWatch
from robotiq_sim_bridge.control.arm.execution import Execution
from robotiq_sim_bridge.control.arm.feeder import Feeder, MotionError
from robotiq_sim_bridge.control.arm.goal import (
    POSITION_CONTROLLER,
    TRAJECTORY_CONTROLLER,
    ArmAnswer,
    ArmGoal,
    ArmOutcome,
    ArmProgress,
    ArmRequest,
    ArmResult,
    ArmStatus,
    JointCommand,
    SwitchControllers,
)
from robotiq_sim_bridge.control.arm.servo import ArmServo
from robotiq_sim_bridge.control.arm.warn_once import WarnOnce
from robotiq_sim_bridge.control.plant import Plant
from robotiq_sim_bridge.control.reply import Reply
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.pose import Array

_FAILURES = (ArmOutcome.PATH_TOLERANCE_VIOLATED, ArmOutcome.GOAL_TOLERANCE_VIOLATED, ArmOutcome.TOO_FAST)


class ArmController:
    """A request is checked when it comes, and moves the arm from the next control tick on."""

    _execution: Execution | None
    _at_next_tick: Callable[[], Execution | None] | None

    def __init__(self, plant: Plant) -> None:
        self._plant, self._options = plant, plant.options
        self._warn_once = WarnOnce(plant.warn)
        self._servo, self._watch = ArmServo(plant), CrashWatch(plant)
        self._feeder = Feeder(plant, self._servo, self._warn_once)
        self._goal: ArmGoal | None = None
        self._earlier_crashes = 0
        self._results: list[ArmAnswer] = []
        self.reset()

    def reset(self) -> None:
        """Holds the starting pose, with the trajectory controller active."""
        self.abort("the simulation was reset")
        self._servo.reset(self._options.robot.home)
        for part in (self._feeder, self._watch, self._warn_once):
            part.reset()
        self._active, self._stopped = TRAJECTORY_CONTROLLER, False
        self._execution = self._at_next_tick = None
        self._desired = self._feeder.feed.state

    def command(self, request: ArmRequest) -> None:
        """Raises BridgeError to refuse it. With an id of 0, as from a topic, it warns once instead."""
        try:
            if isinstance(request, ArmGoal):
                return self._take_goal(request)
            if isinstance(request, JointCommand):
                self._take_command(request)
            elif isinstance(request, SwitchControllers):
                self._switch(admission.switched(self._active, request))
            else:
                self._unlock()
        except BridgeError as error:
            if request.id:
                raise
            self._warn_once(f"The arm ignores a command. {error}")
        if request.id:
            self._results.append(Reply(request.id))

    def cancel(self, goal_id: int) -> None:
        if self._goal and self._goal.id == goal_id:
            self._finish(ArmOutcome.CANCELED)

    def abort(self, reason: str) -> None:
        self._finish(ArmOutcome.ABORTED, reason)

    @property
    def has_results(self) -> bool:
        return bool(self._results)

    def take_results(self) -> Sequence[ArmAnswer]:
        results, self._results = self._results, []
        return results

    def status(self) -> ArmStatus:
        running, watch = self._execution, self._watch
        progress = ArmProgress(running.goal.id, running.time - running.goal.delay) if running else None
        tracking = np.array(self._desired + self._servo.measured)
        return ArmStatus(
            progress, tracking, self._active, watch.crash, watch.count, watch.crashing, self._stopped
        )

    def update(self, positions: Array, velocities: Array) -> Array:
        """A row for each physics step of this tick: six position targets, then six velocity targets."""
        servo, feeder = self._servo, self._feeder
        servo.measure(positions, velocities)
        if self._watch.due(servo.strain):
            self._check_contacts()
        if self._at_next_tick:
            self._start(self._at_next_tick)
        if self._execution and (result := self._execution.judge(feeder.feed.state, servo.measured)):
            self._conclude(result)
        feed = feeder.feed
        self._desired = state = feed.state
        return servo.targets(state, feed.advance())

    def _take_goal(self, goal: ArmGoal) -> None:
        if goal.stamp is not None:
            goal = replace(goal, delay=goal.stamp - self._plant.next_tick())
        knots = admission.checked_goal(goal, self._options, self._active, self._stop_cause)
        self._finish(ArmOutcome.PREEMPTED, "Current goal cancelled due to new incoming action.")
        self._goal, self._earlier_crashes = goal, self._watch.count
        try:
            self._at_next_tick = self._feeder.prepare_goal(goal, knots)
        except MotionError as error:
            self._finish(error.outcome, str(error))

    def _take_command(self, command: JointCommand) -> None:
        admission.check_command(command, self._options, self._active, self._stop_cause)
        if command.controller == POSITION_CONTROLLER:
            self._at_next_tick = self._feeder.prepare_positions(command.values)
        else:
            self._at_next_tick = self._feeder.prepare_velocities(command.values)

    def _switch(self, controller: str) -> None:
        if controller != self._active:
            self.abort("Current goal cancelled during deactivate transition.")
            self._active = controller
            self._warn_once.reset()
            if not self._stopped:
                self._at_next_tick = self._feeder.brake

    def _unlock(self) -> None:
        if self._stopped:
            self._stopped, self._at_next_tick = False, self._feeder.give_way
            self._watch.allow_retreat()
            self._warn_once.reset()

    @property
    def _stop_cause(self) -> str:
        return self._watch.crash if self._stopped else ""

    def _start(self, change: Callable[[], Execution | None]) -> None:
        self._at_next_tick = None
        try:
            self._execution = change()
        except MotionError as error:
            self._finish(error.outcome, str(error))
            self._start(self._feeder.brake)

    def _conclude(self, result: ArmResult) -> None:
        """Ends the goal within a tick."""
        if result.outcome is not ArmOutcome.SUCCEEDED:
            self._finish(result.outcome, result.reason)
        else:
            self._check_contacts()  # A crash at the very end must not pass as a success.
            if self._goal:
                crashed = self._watch.crashing or self._watch.count > self._earlier_crashes
                remark = f" But the arm crashed: {self._watch.crash}." if crashed else ""
                self._results.append(replace(result, reason=result.reason + remark))
                self._goal = self._execution = None
        if self._at_next_tick:
            self._start(self._at_next_tick)

    def _check_contacts(self) -> None:
        new = self._watch.check(self._servo.measured, self._servo.strain)
        if self._stopped:
            self._feeder.ease_off()
        elif new and self._options.behavior == "hardware":
            reason = f"Protective stop: {self._watch.crash}."
            self._plant.warn(f"{reason} The arm takes no command until unlock_protective_stop or a reset.")
            self._finish(ArmOutcome.PROTECTIVE_STOP, reason)
            self._stopped, self._at_next_tick = True, self._feeder.give_way
        elif new:
            self._plant.warn(
                f"The arm crashed: {self._watch.crash}. With behavior:=hardware that is a protective stop."
            )

    def _finish(self, outcome: ArmOutcome, reason: str = "") -> None:
        """Ends the goal, if there is one. The arm brakes at the next tick, unless it gets another."""
        if goal := self._goal:
            self._results.append(ArmResult(goal.id, outcome, reason))
            self._goal, self._execution, self._at_next_tick = None, None, self._feeder.brake
            if not goal.id and outcome in _FAILURES:
                self._warn_once(f"The arm gave up a trajectory. {reason}")
