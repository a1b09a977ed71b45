"""Trains `Lift-v0` with Stable-Baselines3's PPO, on the CPU or a GPU, or plays the result on a `Cell`.

pip install '.[gym]' stable-baselines3
python train_lift.py train FILE [cpu|cuda [ROUNDS [SEED]]]
python train_lift.py play FILE [BACKEND [EPISODES]]
"""

import logging
import sys
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecNormalize

import robotiq_sim_bridge.envs  # noqa: F401

TASK = "robotiq_sim_bridge/Lift-v0"


class Scaled(FlattenExtractor):
    """By fixed sizes. With a running variance the pads' first force looks huge, and the policy avoids it."""

    def forward(self, seen):
        tool, lag, part = [0.05, 0.05, 0.05, 0.3], [0.01] * 3, [0.01, 0.01, 0.03, 0.2, 0.2, 0.2, 1.0]
        gap, forces, goal = [0.03], [100.0] * 5, [0.05] * 3
        return seen / torch.tensor(tool + lag + part + gap + forces + goal)


class Worlds(VecEnv):
    """Stable-Baselines3 wants numpy, and the next episode's first observation along with `done`."""

    def __init__(self, envs):
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        self.ended, self.infos = np.zeros(self.num_envs, bool), [{}] * self.num_envs
        seen, _ = self.envs.reset(seed=self._seeds[0])
        # Or each of PPO's short rollouts would see only one phase of the task.
        self.envs.episode_steps[:] = torch.randint(self.envs.spec.max_episode_steps, (self.num_envs,))
        return seen.cpu().numpy()

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        *arrays, info = self.envs.step(self.actions)
        seen, rewards, crashed, timed_out, success = (
            each.cpu().numpy() for each in (*arrays, info["is_success"])
        )
        done, infos = self.ended, self.infos
        self.ended, self.infos = crashed | timed_out, [{}] * self.num_envs
        for world in np.flatnonzero(self.ended):
            self.infos[world] = {
                "is_success": success[world],
                "TimeLimit.truncated": timed_out[world],
                "terminal_observation": seen[world],
            }
        return seen, rewards, done, infos

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def close(self):
        self.envs.close()

    set_attr = env_method = env_is_wrapped = None


def train(file, device="cpu", rounds=15, seed=0):
    logging.getLogger("robotiq_sim_bridge").setLevel(logging.ERROR)  # A cell warns of each crash.
    if device == "cpu":  # There, a few cells are much faster than the batch engine.
        worlds = DummyVecEnv([lambda: gymnasium.make(TASK)] * 8)
        learning = {"n_steps": 256, "batch_size": 256, "stats_window_size": 100}
    else:
        worlds = Worlds(gymnasium.make_vec(TASK, 1024, device=device))
        learning = {"n_steps": 8, "batch_size": 1024, "stats_window_size": 1024}
    # With less entropy, the policy stops trying its fingers before it has felt the cube.
    learning |= {"n_epochs": 4, "gamma": 0.95, "gae_lambda": 0.9, "ent_coef": 0.01, "seed": int(seed)}
    network = {"features_extractor_class": Scaled, "net_arch": [64, 64], "log_std_init": -0.5}
    scaled = VecNormalize(worlds, norm_obs=False, gamma=0.95)
    model = PPO("MlpPolicy", scaled, 5e-4, **learning, policy_kwargs=network, device="cpu")
    torch.set_num_threads(1)  # The network is too small to gain from more.
    begun = time.monotonic()
    for _ in range(int(rounds)):
        model.learn(16 * model.n_steps * worlds.num_envs, reset_num_timesteps=False)
        share, spent = np.mean(model.ep_success_buffer), time.monotonic() - begun
        print(f"{spent:4.0f} s, {model.num_timesteps:,} steps: {share:.0%} succeed", flush=True)
        model.save(file)
    worlds.close()


def play(file, backend="newton", episodes=50):
    model, outcomes = PPO.load(file, device="cpu"), []
    with gymnasium.make(TASK, backend=backend) as env:
        for seed in range(1000, 1000 + int(episodes)):  # Not the seeds that it was trained on.
            (seen, _), ended = env.reset(seed=seed), []
            while not any(ended):
                seen, _, *ended, info = env.step(model.predict(seen, deterministic=True)[0])
            outcomes.append((info["is_success"], info["crashed"]))
    print("{} of {episodes} succeed, and {} crash".format(*np.sum(outcomes, axis=0), episodes=episodes))


if __name__ == "__main__":
    {"train": train, "play": play}[sys.argv[1]](*sys.argv[2:])
