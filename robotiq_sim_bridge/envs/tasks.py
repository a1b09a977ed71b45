"""What the tasks draw, observe and reward. Arrays have a row for each world, and are numpy's or torch's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from gymnasium.spaces import Box

from robotiq_sim_bridge.core.pose import Pose, Vector, add
from robotiq_sim_bridge.errors import InvalidInput
from robotiq_sim_bridge.robots.gripper import GRASP_FRAME
from robotiq_sim_bridge.robots.robot import Robot

CONTROL_PERIOD = 0.05  # s
RAISED = 0.07  # m above the robot's own start, at which an episode begins
DRAWS = 7
"""For an episode: the object's x, y, yaw, mass and friction, and the goal's error in x and y."""

# The columns of a state. The tool is `grasp_frame`, and its yaw is from the start.
STATE = 17
TOOL, YAW, GAP, PADS, WRIST, OBJECT, TURN = (
    slice(*ends) for ends in ((0, 3), (3, 4), (4, 5), (5, 7), (7, 10), (10, 13), (13, 17))
)

_LOWEST, _HIGHEST = (-0.15, -0.15, -RAISED - 0.02, -1.5), (0.15, 0.15, 0.15, 1.5)  # The tool's x, y, z, yaw.
_OBSERVED = (0.5,) * 3 + (2.0,) + (0.5,) * 6 + (1.0,) * 4 + (0.2,) + (500.0,) * 5 + (0.5,) * 3
_CRASH = -5.0
_AROUND = 0.012  # m from where the tool should be to grip
_PRESSING, _NOT_EMPTY = 2.0, 0.005  # N on each pad, and m between them


class Outcome(NamedTuple):
    observation: Any
    reward: Any
    success: Any


def spaces() -> tuple[Box, Box]:
    """Of one world's observation, and of its action."""
    bound = np.array(_OBSERVED, np.float32)
    return Box(-bound, bound), Box(-1.0, 1.0, (6,), np.float32)


class Task(ABC):
    size: ClassVar[Vector]
    """Of the box that is to be picked."""
    draws: ClassVar[tuple[tuple[float, float], ...]]
    stride: ClassVar[tuple[float, ...]]
    """How far an action of 1 moves the tool in x, y, z and yaw."""
    crush_force: ClassVar[float]
    grip_height: ClassVar[float]
    """Above the box's centre."""

    def __init__(self, robot: Robot, count: int, xp: Any, array: Callable[[Any], Any]) -> None:
        """`xp` is numpy or torch, and `array` makes one of its arrays on the right device."""
        self._xp, self._gripper = xp, robot.gripper
        start = robot.start_poses()[GRASP_FRAME]
        self.home = Pose(add(start.position, (0.0, 0.0, RAISED)), start.orientation)
        self._home, self._stride = array((*self.home.position, 0.0)), array(self.stride)
        self._lowest, self._highest, self._bound = array(_LOWEST), array(_HIGHEST), array(_OBSERVED)
        self._draws = array(self.draws)
        self._stand = array((*start.position[:2], self.size[2] / 2))
        self._up = array((0.0, 0.0, 1.0))
        # Below the robot's own start, closing fingers would meet the table.
        self._grip_point = self._up * max(self.grip_height, start.position[2] - self.size[2] / 2)
        self._target, self._goal = array(np.zeros((count, 4))), array(np.zeros((count, 3)))

    def objects(self) -> list[dict[str, Any]]:
        """As in a scene file. The last is the one to pick."""
        position = [*self.home.position[:2], self.size[2] / 2]
        return [{"name": "part", "shape": "box", "size": list(self.size), "position": position}]

    def restart(self, which: Any, uniform: Any) -> Any:
        """Begins an episode in the chosen worlds. Gives every world an object's pose, mass and friction."""
        xp, (low, high) = self._xp, self._draws.T
        x, y, yaw, mass, friction, *error = (low + (high - low) * uniform).T
        zero = 0.0 * x
        place = self._stand + xp.stack((x, y, zero), -1)
        self._target[:] = xp.where(which[:, None], 0.0, self._target)
        goal = self._goal_for(place) + xp.stack((*error, zero), -1)
        self._goal[:] = xp.where(which[:, None], goal, self._goal)
        rest = xp.stack((zero, zero, xp.sin(yaw / 2), xp.cos(yaw / 2), mass, friction), -1)
        return xp.concatenate((place, rest), -1)

    def command(self, actions: Any) -> Any:
        """For each world: the tool's x, y and z in `world`, its yaw, the gap, and the force."""
        xp, gripper = self._xp, self._gripper
        actions = actions.clip(-1.0, 1.0)
        self._target[:] = (self._target + self._stride * actions[:, :4]).clip(self._lowest, self._highest)
        shares = (actions[:, 4:] + 1) / 2
        gap = shares[:, :1] * gripper.fingertip.linkage.open_gap
        force = gripper.min_force + shares[:, 1:] * (gripper.max_force - gripper.min_force)
        return xp.concatenate((self._home + self._target, gap, force), -1)

    def judge(self, state: Any, crashed: Any) -> Outcome:
        xp, tool, part, pads = self._xp, state[:, TOOL], state[:, OBJECT], state[:, PADS]
        moved = state[:, : YAW.stop] - self._home
        turn = xp.where(state[:, -1:] < 0, -state[:, TURN], state[:, TURN])
        parts = (moved, (self._target - moved)[:, :3], part - tool, turn, state[:, GAP.start : WRIST.stop])
        observation = xp.concatenate((*parts, self._goal - part), -1).clip(-self._bound, self._bound)
        held = (pads[:, 0] > _PRESSING) & (pads[:, 1] > _PRESSING) & (state[:, GAP.start] > _NOT_EMPTY)
        progress, success = self._progress(part, held)
        crushing = (held * (pads.sum(-1) / 2 - self.crush_force) / self.crush_force).clip(0.0, None)
        reward = self._reaching(state, held) + progress - crushing / 2
        return Outcome(observation, xp.where(crashed, _CRASH, reward), success & ~crashed)

    def _reaching(self, state: Any, held: Any) -> Any:
        """From 0 to 1. Fingers that come down half shut crash, so closing pays only around the box."""
        xp, gap, widest = self._xp, state[:, GAP.start], self._gripper.fingertip.linkage.open_gap
        offset = state[:, OBJECT] + self._grip_point - state[:, TOOL]
        askew = xp.sin(state[:, YAW] / 2) * state[:, -1:] - xp.cos(state[:, YAW] / 2) * state[:, -2:-1]
        aligned = self._near(offset[:, :2], 0.02) + self._near(askew, 0.2)
        closed = ((widest - gap) / (widest - self.size[0])).clip(0.0, 1.0)
        around = (offset * offset).sum(-1) < _AROUND**2
        fingers = xp.where(around, 0.1 + 0.2 * closed, 0.1 * (1.3 - closed).clip(0.0, 1.0))
        # Coming down risks a crash, so it has to pay far more than hovering in line does.
        return xp.where(held, 1.0, 0.4 * self._near(offset, 0.08) + 0.04 * aligned + fingers)

    def _near(self, offset: Any, scale: float) -> Any:
        """1 for no offset, and a quarter at `scale`."""
        return 1 - self._xp.tanh((offset * offset).sum(-1) ** 0.5 / scale)

    @abstractmethod
    def _goal_for(self, place: Any) -> Any:
        """Where the centre of an object that starts at `place` is to go."""

    @abstractmethod
    def _progress(self, part: Any, held: Any) -> tuple[Any, Any]:
        """The task's own part of the reward, from 0 to 2, and whether it is done."""


class Lift(Task):
    size = (0.04, 0.04, 0.04)
    draws = ((-0.04, 0.04), (-0.04, 0.04), (-0.5, 0.5), (0.1, 3.0), (0.4, 0.9), (0.0, 0.0), (0.0, 0.0))
    stride = (0.01, 0.01, 0.01, 0.1)
    crush_force, grip_height = 100.0, 0.012
    _HEIGHT = 0.1

    def _goal_for(self, place: Any) -> Any:
        return place + self._up * self._HEIGHT

    def _progress(self, part: Any, held: Any) -> tuple[Any, Any]:
        risen = (part[:, 2] - self.size[2] / 2) / self._HEIGHT
        return 2 * held * risen.clip(0.0, 1.0), held & (risen >= 1)


class Insert(Task):
    size = (0.02, 0.02, 0.08)
    draws = ((-0.01, 0.01), (-0.01, 0.01), (-0.2, 0.2), (0.05, 0.3), (0.3, 0.8), *[(-0.0015, 0.0015)] * 2)
    stride = (0.003, 0.003, 0.003, 0.03)
    crush_force, grip_height = 100.0, 0.028
    _ASIDE, _HOLE, _DEPTH, _WALL, _SEATED = 0.08, 0.021, 0.025, 0.01, 0.002

    def __init__(self, robot: Robot, count: int, xp: Any, array: Callable[[Any], Any]) -> None:
        super().__init__(robot, count, xp, array)
        self._seat = self._stand + array((self._ASIDE, 0.0, 0.0))

    def objects(self) -> list[dict[str, Any]]:
        (x, y, _), reach, length = self.home.position, (self._HOLE + self._WALL) / 2, self._HOLE + self._WALL
        walls = [
            {"shape": "box", "size": [*size, self._DEPTH], "position": [*place, self._DEPTH / 2]}
            for side in (-reach, reach)
            for size, place in (((self._WALL, length), (side, 0)), ((length, self._WALL), (0, side)))
        ]
        socket = {"name": "socket", "fixed": True, "position": [x + self._ASIDE, y, 0], "parts": walls}
        return [socket, *super().objects()]

    def _goal_for(self, place: Any) -> Any:
        return self._seat

    def _progress(self, part: Any, held: Any) -> tuple[Any, Any]:
        offset = part - self._seat
        inside = (offset[:, :2] ** 2).sum(-1) < (self.size[0] / 4) ** 2
        risen = (offset[:, 2] / self._DEPTH).clip(0.0, 1.0)
        over_the_hole = held * risen * (1 + self._near(offset[:, :2], self._ASIDE)) / 2
        return self._xp.where(inside, 2 - risen, over_the_hole), inside & (offset[:, 2] < self._SEATED)


def task_named(name: str) -> type[Task]:
    tasks: dict[str, type[Task]] = {"Lift": Lift, "Insert": Insert}
    if name not in tasks:
        raise InvalidInput(f"There is no task {name!r}. Give Lift or Insert.")
    return tasks[name]
