"""The Gymnasium environments, played by scripts that see only their observations."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import robotiq_sim_bridge.envs  # noqa: F401
from robotiq_sim_bridge import InvalidInput

LIFT, INSERT = "robotiq_sim_bridge/Lift-v0", "robotiq_sim_bridge/Insert-v0"


def newtons(force):
    return 2 * (force - 20) / 215 - 1


def towards(observation, offset, stride):
    """The action that takes the tool's target to `offset` from the tool."""
    return np.clip((offset - observation[4:7]) / stride, -1, 1)


def lifting(force):
    def act(step, observation):
        yaw = 2 * np.arctan2(observation[12], observation[13]) - observation[3]
        if step < 22:
            over = (*observation[7:9], -0.07 * (step >= 7) - observation[2])
            return [*towards(observation, over, 0.01), 3 * yaw, 1, -1]
        return [0, 0, 0.6 * (step > 32), 0, -1, newtons(force)]

    return act


def inserting(error):
    """`error` is that of the goal in the observation. A real policy has to feel for it."""

    def act(step, observation):
        if step < 30:
            return [*towards(observation, np.add(observation[7:10], (0, 0, 0.028)), 0.003), 0, 1, -1]
        goal = observation[20:23] - error
        offset = (
            [0, 0, 0] if step < 45 else [0, 0, goal[2] + 0.03] if step < 60 else np.add(goal, (0, 0, 0.03))
        )
        if step > 110:
            offset = [*goal[:2], max(goal[2] + 0.001, -0.002)]
        yaw = -2 * np.arctan2(observation[12], observation[13])
        return [*towards(observation, np.array(offset), 0.003), 3 * yaw * (step > 60), -1, newtons(60)]

    return act


def play(env, policy, seed, steps):
    observation, _ = env.reset(seed=seed)
    for step in range(steps):
        observation, reward, terminated, truncated, info = env.step(policy(step, observation))
        if terminated or truncated:
            break
    return observation, reward, terminated, info


@pytest.fixture(scope="module")
def lift():
    with gymnasium.make(LIFT) as env:
        yield env


def test_gymnasiums_checker_passes(lift):
    check_env(lift.unwrapped, skip_close_check=True, skip_render_check=True)


def test_a_firm_grip_lifts_and_a_crushing_one_earns_less(lift):
    (_, firm, _, info), (_, crushing, *_) = (play(lift, lifting(force), 1, 60) for force in (80, 200))
    assert info["is_success"]
    assert crushing == pytest.approx(firm - 0.5, abs=0.05)


def test_seeds_differ_and_repeat(lift):
    first, other, again = (lift.reset(seed=seed)[0] for seed in (3, 4, 3))
    assert (first == again).all() and abs(first - other)[7:9].max() > 0.005


def test_a_crash_ends_the_episode_and_a_reset_recovers(lift):
    _, reward, terminated, info = play(lift, lambda *_: [0, 0, -1, 0, -1, -1], 0, 30)
    assert (reward, terminated, info["crashed"], info["is_success"]) == (-5, True, True, False)
    assert play(lift, lifting(80), 5, 60)[3]["is_success"]


def test_bad_actions_and_arguments_are_named(lift):
    with pytest.raises(InvalidInput, match="six numbers"):
        lift.unwrapped.step([0, 0, np.nan, 0, 0, 0])
    with pytest.raises(InvalidInput, match="Leave scene out"):
        gymnasium.make(LIFT, scene="cube")
    with pytest.raises(InvalidInput, match="no firmware"):
        gymnasium.make_vec(LIFT, 2, behavior="hardware")
    with pytest.raises(InvalidInput, match="no device cuda:99"):
        gymnasium.make_vec(LIFT, 2, device="cuda:99")


def test_physx_lifts_with_another_gripper_and_shows_pictures():
    camera = {"width": 32, "height": 24}
    with gymnasium.make(LIFT, backend="physx", gripper="2f_140", camera=camera) as env:
        act = lifting(140)
        observation, _, _, info = play(
            env, lambda step, seen: act(min(step, 22) if step < 40 else step, seen["state"]), 2, 62
        )
        assert info["is_success"] and observation in env.observation_space
        assert observation["color"].shape == (24, 32, 3) and observation["depth"].max() > 0.2


def test_the_peg_goes_in_only_where_the_hole_really_is():
    with gymnasium.make(INSERT) as env:
        check_env(env.unwrapped, skip_close_check=True, skip_render_check=True)
        observation, _ = env.reset(seed=7)
        socket, part = (env.unwrapped.cell.objects[name].position for name in ("socket", "part"))
        error = observation[20:23] - (socket[0] - part[0], socket[1] - part[1], 0)
        assert 0.0007 < abs(error[:2]).max() <= 0.0015
        assert play(env, inserting(error), 7, 150)[3]["is_success"]
        assert not play(env, inserting(0), 7, 150)[3]["is_success"]


def test_coming_down_pays_far_more_than_hovering_and_holding_pays_most(lift):
    hovering, down, holding = (play(lift, lifting(120), 1, steps)[1] for steps in (7, 22, 32))
    assert hovering + 0.15 < down < holding - 0.2


def test_a_world_that_is_further_in_its_episode_ends_sooner_and_a_bad_action_is_named():
    envs = gymnasium.make_vec(LIFT, 2)
    envs.reset(seed=0)
    envs.episode_steps[1] = envs.spec.max_episode_steps - 2
    ends = [envs.step(np.zeros((2, 6)))[3].tolist() for _ in range(3)]
    assert ends == [[False, False], [False, True], [False, False]]
    with pytest.raises(InvalidInput, match="World 1's action can't be"):
        envs.step([[0] * 6, [0, 0, 0, 0, 0, np.nan]])


def test_a_batch_plays_as_a_cell_does_and_resets_its_worlds_one_by_one(lift):
    envs, act = gymnasium.make_vec(LIFT, 2), lifting(80)
    observations, _ = envs.reset(seed=1)
    assert observations in envs.observation_space
    crashes = []
    for step in range(60):
        observations, rewards, terminated, _, info = envs.step(
            [act(step, observations[0]), [0, 0, -1, 0, -1, -1]]
        )
        crashes.append(terminated.tolist())
    assert info["is_success"].tolist() == [True, False]
    assert np.sum(crashes, axis=0)[0] == 0 and np.sum(crashes, axis=0)[1] >= 3
    expected, reward, *_ = play(lift, act, 1, 60)
    assert rewards[0] == pytest.approx(reward, abs=0.1)
    assert observations[0, 14:17] == pytest.approx(expected[14:17], rel=0.03)
