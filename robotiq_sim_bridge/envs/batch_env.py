"""Many environments, on the batch engine in this process."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
import warp as wp
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from robotiq_sim_bridge.control.law.tool import angles_for
from robotiq_sim_bridge.engines.warp.worlds import ObjectStart, Worlds, grip
from robotiq_sim_bridge.envs import tasks
from robotiq_sim_bridge.errors import InvalidInput
from robotiq_sim_bridge.robots.gripper import GRASP_FRAME
from robotiq_sim_bridge.robots.kinematics import arm_moved
from robotiq_sim_bridge.scene.file import parse_scene
from robotiq_sim_bridge.sensors.robot_sensors import Frame, link_frame, placed
from robotiq_sim_bridge.sim.batch import Batch, batch_options

wp.set_module_options({"enable_backward": False, "max_unroll": 0})

_MOST_WORLDS = 65_536
_CONTACTS = {"Lift": 40, "Insert": 56}
_TOOL, _YAW, _GAP, _PADS, _WRIST, _OBJECT = (
    each.start for each in (tasks.TOOL, tasks.YAW, tasks.GAP, tasks.PADS, tasks.WRIST, tasks.OBJECT)
)


@wp.struct
class Exchange:
    """What the task and the worlds hand each other at a step."""

    restarts: wp.array(dtype=wp.bool)
    starts: wp.array2d(dtype=float)
    commands: wp.array2d(dtype=float)
    states: wp.array2d(dtype=float)
    tool: Frame
    level: wp.quatd
    """The tool's orientation at a yaw of zero."""
    speed: float


@wp.kernel
def _act(worlds: Worlds, given: Exchange) -> None:
    world = wp.tid()
    start, command = given.starts[world], given.commands[world]
    if given.restarts[world]:
        pose = wp.transform(start[0], start[1], start[2], start[3], start[4], start[5], start[6])
        worlds.starts[world, 0] = ObjectStart(pose, start[7], start[8])
        worlds.resets[world] = True
        return
    turn = wp.quat_from_axis_angle(wp.vec3d(0.0, 0.0, 1.0), wp.float64(command[3])) * given.level
    goal = wp.transformd(wp.vec3d(wp.vec3(command[0], command[1], command[2])), turn)
    arm = worlds.tick.arms[world]
    arm.command = angles_for(worlds.tick.arm_model, goal, arm.command)
    worlds.tick.arms[world] = arm
    grip(worlds, world, command[4], command[5], given.speed)


@wp.kernel
def _observe(worlds: Worlds, given: Exchange) -> None:
    world, record = wp.tid(), worlds.tick.record
    if worlds.diverged[world]:  # It keeps its last finite state.
        return
    state, tool = given.states[world], placed(given.tool, record, world)
    turn = wp.transform_get_rotation(tool) * wp.quat_inverse(given.level)
    state[_YAW] = 2.0 * wp.atan(float(turn[2] / turn[3]))
    state[_GAP] = float(record.gap[world])
    for pad in range(2):
        state[_PADS + pad] = float(record.wrenches[world, pad][2])
    for axis in range(3):
        state[_TOOL + axis] = float(tool[axis])
        state[_WRIST + axis] = float(record.wrenches[world, 2][axis])
    for part in range(7):
        state[_OBJECT + part] = float(record.object_poses[world, record.object_poses.shape[1] - 1][part])


class BatchEnv(VectorEnv[Any, Any, Any]):
    """`gymnasium.make_vec` gives this. Arrays are numpy's on the CPU, and torch's on a GPU.

    A world whose episode has ended starts afresh in the next step, which ignores its action.

    Args:
        num_envs: How many worlds.
        task: `Lift` or `Insert`.
        max_episode_steps: After which an episode is truncated.
        device: `cpu`, `cuda` or `cuda:N`.
        **launch_arguments: Those that shape the simulation, such as `gripper`, `robot` or `tuning`.
    """

    metadata: ClassVar = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # type: ignore[misc]

    def __init__(
        self, num_envs: int, task: str, max_episode_steps: int, device: str = "cpu", **launch_arguments: Any
    ) -> None:
        if not isinstance(num_envs, int | np.integer) or not 1 <= num_envs <= _MOST_WORLDS:
            raise InvalidInput(f"num_envs can't be {num_envs!r}. Give 1 to {_MOST_WORLDS:,}.")
        self.num_envs, self._limit = num_envs, max_episode_steps
        self.single_observation_space, self.single_action_space = single = tasks.spaces()
        self.observation_space, self.action_space = (batch_space(each, num_envs) for each in single)
        kind, options = tasks.task_named(task), batch_options(launch_arguments)
        robot = replace(options.robot, home=arm_moved(options.robot, z=tasks.RAISED))
        objects = kind(options.robot, 1, np, np.array).objects()
        scene = parse_scene(json.dumps({"objects": objects}), robot)
        self.batch = batch = Batch(replace(options, robot=robot), scene, num_envs, device, _CONTACTS[task])
        batch.subtract_tool_weight()

        self._xp: Any = np
        self._array: Callable[[Any], Any] = partial(np.asarray, dtype=np.float32)
        view: Callable[[wp.array], Any] = wp.array.numpy
        if batch.device.is_cuda:
            import torch

            self._xp, view = torch, wp.to_torch
            self._array = partial(torch.as_tensor, dtype=torch.float32, device=str(batch.device))
            self._generator = torch.Generator(str(batch.device))
        self._task = kind(options.robot, num_envs, self._xp, self._array)

        given = Exchange()
        given.restarts = wp.ones(num_envs, dtype=wp.bool, device=batch.device)
        given.starts, given.commands, given.states = (
            wp.zeros((num_envs, columns), dtype=float, device=batch.device) for columns in (9, 6, tasks.STATE)
        )
        given.tool = link_frame(robot, batch.stage.rig, GRASP_FRAME)
        given.level, given.speed = wp.quatd(*self._task.home.orientation), options.default_speed
        arrays = (given.restarts, given.starts, given.commands, given.states)
        self._restarts, self._starts, self._commands, self._states = map(view, arrays)
        self._crashed, self._diverged = view(batch.worlds.crashed), view(batch.worlds.diverged)
        self.episode_steps = self._array(np.zeros(num_envs))
        """How far each world is in its episode. Set it after `reset`, to keep them from ending together."""

        def work(tick: Callable[[], None]) -> None:
            batch.launch(_act, batch.worlds, given)
            for _ in range(round(tasks.CONTROL_PERIOD / options.tick)):
                tick()
            batch.launch(_observe, batch.worlds, given)

        self._given, self._run = given, batch.ticker(work)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if options:
            raise InvalidInput("A batch takes no options. Each world resets itself when its episode ends.")
        super().reset(seed=seed)
        if self._xp is not np:
            self._generator.manual_seed(int(self.np_random.integers(2**63)))
        self._restarts[:] = True
        observation, *_, info = self.step(np.zeros((self.num_envs, 6)))
        return observation, info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        xp, actions = self._xp, self._array(actions)
        if tuple(actions.shape) != (self.num_envs, 6):
            raise InvalidInput(f"Actions need the shape ({self.num_envs}, 6), not {tuple(actions.shape)}.")
        if not (finite := xp.isfinite(actions).all(-1)).all():
            world = finite.tolist().index(False)
            raise InvalidInput(
                f"World {world}'s action can't be {actions[world].tolist()}. Give finite numbers."
            )
        self._commands[:] = self._task.command(actions)
        self._starts[:] = self._task.restart(self._restarts, self._uniform())
        self._run()
        observation, reward, success = self._task.judge(self._states, self._crashed)
        reward = self._array(xp.where(self._restarts | self._diverged, 0.0, reward))
        self.episode_steps = xp.where(self._restarts, 0.0, self.episode_steps + 1)
        terminated, truncated = (
            self._crashed & ~self._diverged,
            self._diverged | (self.episode_steps >= self._limit),
        )
        self._restarts[:] = terminated | truncated
        info = {
            "is_success": success & ~self._diverged,
            "crashed": terminated,
            "diverged": self._diverged | False,
        }
        return (
            observation,
            reward,
            terminated,
            truncated,
            info | {f"_{name}": self.episode_steps >= 0 for name in info},
        )

    def _uniform(self) -> Any:
        shape = (self.num_envs, tasks.DRAWS)
        if self._xp is np:
            return self.np_random.random(shape, np.float32)
        return self._xp.rand(shape, generator=self._generator, device=self._generator.device)
