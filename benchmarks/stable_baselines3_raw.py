"""Stable-Baselines3's PPO or DQN on the `raw` inputs, for so many seconds of one core.

    python benchmarks/stable_baselines3_raw.py ppo --seconds 960

Both get our batched environment, three turns as actions, and the `raw` preset's layers. The reward
is 1 for a food and -1 for a death, on 16x16 throughout. Their other settings are common ones for
many games at once, and were not tuned.
"""

import argparse
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv

import dqn_snake
from dqn_snake.dqn.choices import to_actions
from dqn_snake.evaluation.table import results_table
from dqn_snake.game.policy import Agent
from dqn_snake.game.simulator import Actions, Games
from dqn_snake.observations.raw import RAW
from dqn_snake.settings import resolve

GAMES = 256


class BatchedEnv(VecEnv):
    """Their own vector environment would spend most of the time on stepping games one by one."""

    def __init__(self, seed: int) -> None:
        options = {"observation": "raw", "relative_actions": True, "autoreset_mode": "SameStep"}
        self.games, self.first_seed = gymnasium.make_vec("Snake-v0", GAMES, **options), seed
        super().__init__(GAMES, self.games.single_observation_space, self.games.single_action_space)

    def reset(self) -> np.ndarray:
        return self.games.reset(seed=self.first_seed)[0]

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple:
        inputs, rewards, over, _, info = self.games.step(self.actions)
        infos: list[dict] = [{} for _ in over]
        for slot in np.flatnonzero(over):
            infos[slot]["terminal_observation"] = info["final_obs"][slot]
        return inputs, rewards, over, infos

    def get_attr(self, attr_name: str, indices: object = None) -> list:
        return [getattr(self.games, attr_name)] * GAMES

    def close(self) -> None:
        self.games.close()

    set_attr = env_method = env_is_wrapped = None  # training calls none of them


class Clock(BaseCallback):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds, self.began = seconds, time.process_time()

    def left(self) -> float:
        return max(1 - (time.process_time() - self.began) / self.seconds, 0)

    def _on_step(self) -> bool:
        return self.left() > 0


class TheirAgent(Agent):
    def __init__(self, model: BaseAlgorithm) -> None:
        self.model, self.name = model, f"Stable-Baselines3 {type(model).__name__}"

    def choose(self, games: Games) -> Actions:
        return to_actions(RAW, games, self.model.predict(RAW.observe(games), deterministic=True)[0])


def new_model(algorithm: str, seed: int, clock: Clock) -> BaseAlgorithm:
    """The learning rate, and DQN's epsilon, fall by the clock."""
    ours = resolve("raw")
    common = {
        "policy": "MlpPolicy",
        "env": BatchedEnv(seed),
        "policy_kwargs": {"net_arch": list(ours.hidden), "activation_fn": torch.nn.ReLU},
        "learning_rate": lambda _: 1e-3 * clock.left(),
        "gamma": 0.992,
        "batch_size": 1024,
        "seed": seed,
        "device": "cpu",
    }
    if algorithm == "ppo":
        return PPO(**common, n_steps=64, n_epochs=3, ent_coef=0.01)
    model = DQN(
        **common,
        buffer_size=200_000,
        learning_starts=ours.learning_starts,
        train_freq=4,
        target_update_interval=100 * 4 * GAMES,  # it counts moves
    )
    model.exploration_schedule = lambda _: max(1 - 10 * (1 - clock.left()), 0.005)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("algorithm", choices=["ppo", "dqn"])
    parser.add_argument("--seconds", type=float, required=True, help="of processor time")
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--games", type=int, default=200, help="of evaluation, on seed 2027")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    clock = Clock(arguments.seconds)
    model = new_model(arguments.algorithm, arguments.seed, clock).learn(10**12, clock)
    print(f"{model.num_timesteps:,} moves in {arguments.seconds:.0f} seconds")
    # One thread, since PPO keeps its latest distribution in the policy.
    result = dqn_snake.evaluate(TheirAgent(model), games=arguments.games, seed=2027, threads=1)
    print(results_table([result]))


if __name__ == "__main__":
    main()
