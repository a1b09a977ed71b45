"""Follows joint trajectories as ros2_controllers' joint_trajectory_controller does, and holds the arm up."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from robotiq_sim_bridge.control.arm.goal import (
    JOINTS,
    STILL,
    ArmAnswer,
    ArmGoal,
    ArmOutcome,
    ArmProgress,
    ArmRequest,
    ArmResult,
    ArmStatus,
)
from robotiq_sim_bridge.control.arm.motion import Motion, braking, following, joining, state_limits
from robotiq_sim_bridge.control.arm.trajectory import check_limits
from robotiq_sim_bridge.control.plant import Plant
from robotiq_sim_bridge.geometry.pose import Array
from robotiq_sim_bridge.geometry.spline import Spline, Waypoint
from robotiq_sim_bridge.robot.arm import ARM_JOINTS
from robotiq_sim_bridge.robot.statics import holding_torques

_INTEGRAL_RATE = 8.0  # 1/s
_DEADBAND = 2e-5  # rad. Chasing less than this puts spikes into the wrist wrench on PhysX.
_OFF_COURSE = 0.005  # rad
_SETTLED = 0.001  # rad
_SETTLING_TIME = 0.25  # s


class ArmController:
    def __init__(self, plant: Plant) -> None:
        self._next_tick = plant.next_tick
        robot, gains = plant.options.robot, plant.drives.arm
        time_step, steps_per_tick = plant.options.time_step, plant.options.steps_per_tick
        self._robot, self._limits = robot, state_limits(robot.arm)
        self._timing = (time_step, steps_per_tick)
        self._tick = time_step * steps_per_tick
        self._stiffness = np.array([each.stiffness for each in gains])
        self._max_offset = (
            np.array([hinge.max_torque for hinge in robot.arm.hinges.values()]) / self._stiffness
        ).tolist()
        # Added to the targets, so that the drives carry the arm's weight with no error left over.
        self._offsets = np.zeros(2 * JOINTS)
        self._position_offsets = self._offsets[:JOINTS]
        self._goal: ArmGoal | None = None
        self._results: list[ArmResult] = []
        self.reset()

    def reset(self) -> None:
        """Holds the starting pose."""
        self.abort("the simulation was reset")
        home = np.array(self._robot.home + STILL)
        self._previous = home[:JOINTS]
        self._carry_own_weight(home)
        self._plan(braking(home))
        self._replan = False

    def command(self, goal: ArmRequest) -> None:
        goal = goal.arriving_at(self._next_tick())
        check_limits(goal.trajectory, self._robot.arm)
        self._finish(ArmOutcome.PREEMPTED, "Current goal cancelled due to new incoming action.")
        self._goal, self._replan = goal, True

    def cancel(self, goal_id: int) -> None:
        if self._goal and self._goal.id == goal_id:
            self._finish(ArmOutcome.CANCELED)

    def abort(self, reason: str) -> None:
        self._finish(ArmOutcome.ABORTED, reason)

    def take_results(self) -> Sequence[ArmAnswer]:
        results, self._results = self._results, []
        return results

    def status(self) -> ArmStatus:
        return ArmStatus(self.progress())

    def progress(self) -> ArmProgress | None:
        """None unless a goal is running."""
        if self._goal is None or self._replan:
            return None
        time = self._motion.time - self._tick - self._goal.delay
        return ArmProgress(self._goal.id, time, self._desired, self._actual)

    def update(self, positions: Array, velocities: Array) -> Array:
        """A row for each physics step of this tick: six position targets, then six velocity targets."""
        self._actual = positions.tolist() + velocities.tolist()
        if self._goal and self._replan:
            self._start(self._goal)
        if self._goal:
            self._judge(self._goal)
        if self._replan:
            self._plan(braking(self._present_state()))
            self._replan = False
        motion = self._motion
        # Six numbers are quicker one by one than as an array.
        gain, offsets = _INTEGRAL_RATE * self._tick, self._offsets
        for joint in range(JOINTS):
            error = motion.state[joint] - self._actual[joint]
            if not -_DEADBAND < error < _DEADBAND:
                offset = offsets.item(joint) + gain * error
                if abs(offset) <= self._max_offset[joint]:
                    offsets[joint] = offset
        targets = motion.states + offsets
        motion.advance()
        self._previous = positions
        return targets

    def _start(self, goal: ArmGoal) -> None:
        state = self._present_state()
        points = following(goal, state, self._tick)
        curve = Spline(points)
        start = curve.sample(np.zeros(1))[0]
        self._path_limits, self._goal_limits = goal.path_tolerances, np.array(goal.goal_tolerances)
        self._end, self._end_time = np.array((*points[-1].positions, *STILL)), points[-1].time
        # A trajectory that begins too far from the arm fails here, before the join can hide the distance.
        if self._within_path_tolerances([*start[:JOINTS], *self._actual[JOINTS:]]):
            join = joining(state, start, self._limits)
            duration = max(self._end_time, join[-1].time)
            self._motion = Motion([curve, Spline(join)], duration, self._limits, *self._timing)
            self._replan = False

    def _judge(self, goal: ArmGoal) -> None:
        overtime = self._motion.time - self._end_time
        if overtime < 0:
            self._desired = self._motion.state
            self._within_path_tolerances(self._desired)
            return
        self._desired = self._end.tolist()
        errors = np.abs(self._end - self._actual)
        late = overtime > goal.goal_time_tolerance
        if (errors <= self._goal_limits).all():
            # The tolerances are wide, and a client's next move starts from where this one is said to end.
            if late or overtime >= _SETTLING_TIME or errors[:JOINTS].max() < _SETTLED:
                self._results.append(ArmResult(goal.id, ArmOutcome.SUCCEEDED, "Goal successfully reached!"))
                self._goal = None
        elif late:
            reason = f"Aborted due to goal_time_tolerance exceeding by {overtime:f} seconds"
            self._finish(ArmOutcome.GOAL_TOLERANCE_VIOLATED, f"{reason}: {_worst(errors, self._goal_limits)}")

    def _within_path_tolerances(self, desired: list[float]) -> bool:
        """Ends the goal if not."""
        # No joint is further off than all are together, and that is quicker to work out.
        if math.dist(desired, self._actual) <= min(self._path_limits):
            return True
        errors, limits = np.abs(np.subtract(desired, self._actual)), np.array(self._path_limits)
        if not (errors > limits).any():
            return True
        worst = _worst(errors, limits)
        reason = f"Aborted due to path tolerance violation: {worst}"
        self._finish(ArmOutcome.PATH_TOLERANCE_VIOLATED, reason)
        return False

    def _finish(self, outcome: ArmOutcome, reason: str = "") -> None:
        """Ends the goal, if there is one. The arm brakes at the next tick, unless it gets another."""
        if self._goal:
            self._results.append(ArmResult(self._goal.id, outcome, reason))
            self._goal, self._replan = None, True

    def _present_state(self) -> Array:
        """The commanded state, which has no noise, unless something has kept the arm from following it."""
        commanded = np.array(self._motion.state)
        if np.abs(commanded - self._actual)[:JOINTS].max() < _OFF_COURSE:
            return commanded
        self._carry_own_weight(np.array(self._actual))  # The integrator holds the push on the obstacle.
        positions = np.array(self._actual[:JOINTS])
        # PhysX reports a velocity for a joint that is blocked.
        return np.concatenate((positions, (positions - self._previous) / self._tick))

    def _carry_own_weight(self, state: Array) -> None:
        torques = holding_torques(self._robot.tree, dict(zip(ARM_JOINTS, state.tolist(), strict=False)))
        self._position_offsets[:] = [torques[name] for name in ARM_JOINTS] / self._stiffness

    def _plan(self, points: list[Waypoint]) -> None:
        self._motion = Motion([Spline(points)], points[-1].time, self._limits, *self._timing)


def _worst(errors: Array, limits: Array) -> str:
    index = int(np.argmax(errors / limits))
    unit = "rad" if index < JOINTS else "rad/s"
    name = ARM_JOINTS[index % JOINTS]
    return f"{name} is off by {errors[index]:.4g} {unit}, and {limits[index]:g} is allowed."
