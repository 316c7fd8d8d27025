"""Stable-Baselines3's PPO, trained on the environment and scored like any other agent.

pip install stable-baselines3
python examples/ppo.py [MOVES]
dqn-snake eval examples/ppo.py:Trained random
"""

import sys
from pathlib import Path

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from dqn_snake.envs import observe

MODEL = Path("ppo_snake.zip")


class Trained:
    def __init__(self):
        self.model = PPO.load(MODEL, device="cpu")

    def act(self, positions):
        actions, _ = self.model.predict(observe(positions, "classic"), deterministic=True)
        return actions


if __name__ == "__main__":
    if MODEL.exists():
        sys.exit(f"{MODEL} exists. Move or delete it to train again.")
    env = make_vec_env("dqn_snake:Snake-v0", 16, seed=0, env_kwargs={"observation": "classic"})
    model = PPO(
        "MlpPolicy", env, 2e-3, n_steps=128, batch_size=256, gamma=0.95, seed=0, device="cpu"
    )
    model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 300_000).save(MODEL)
    print(f"Saved {MODEL}")
