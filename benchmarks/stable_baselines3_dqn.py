"""Our classic DQN beside Stable-Baselines3's: moves a second, and the score after a minute.

The matched run has our inputs, network, batch, replay ratio, games at once, schedules and threads.
It keeps its Huber loss and gradient clipping. Schedules count moves, so short trial runs first
find how many moves each learner makes in the time allowed.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from stable_baselines3 import DQN
from stable_baselines3.common.env_util import make_vec_env
from tabulate import tabulate

import dqn_snake
from dqn_snake.envs import observe
from dqn_snake.game.policy import Policy
from dqn_snake.settings import Settings, resolve

ENV = "dqn_snake:Snake-v0"
Train = Callable[[int], Policy]  # from a budget of moves


class TheirPolicy:
    def __init__(self, model: DQN) -> None:
        self.model = model

    def act(self, positions):
        return self.model.predict(observe(positions, "classic"), deterministic=True)[0]


def train_ours(settings: Settings, moves: int) -> Policy:
    with tempfile.TemporaryDirectory() as folder:
        chosen = settings.model_dump() | {"steps": moves}
        return dqn_snake.train("classic", Path(folder, "run"), progress=False, **chosen)


def train_matched(settings: Settings, moves: int) -> Policy:
    model = DQN(
        "MlpPolicy",
        make_vec_env(ENV, settings.games, settings.seed, env_kwargs={"observation": "classic"}),
        policy_kwargs={"net_arch": list(settings.hidden)},
        learning_rate=lambda left: (
            settings.learning_rate * max(0, min(left / settings.decay_share, 1))
        ),
        buffer_size=settings.replay_size,
        learning_starts=settings.learning_starts,
        batch_size=settings.batch_size,
        gamma=settings.gamma,
        train_freq=1,  # one update for each move of all the games
        gradient_steps=1,
        target_update_interval=settings.target_interval * settings.games,  # it counts moves
        exploration_fraction=settings.epsilon_share,
        exploration_initial_eps=settings.epsilon_start,
        exploration_final_eps=settings.epsilon_end,
        seed=settings.seed,
        device="cpu",
    )
    return TheirPolicy(model.learn(moves))


def train_at_their_defaults(settings: Settings, moves: int) -> Policy:
    env = make_vec_env(ENV, 1, settings.seed, env_kwargs={"observation": "classic"})
    return TheirPolicy(DQN("MlpPolicy", env, seed=settings.seed, device="cpu").learn(moves))


def timed(train: Train, moves: int) -> tuple[Policy, float]:
    start = time.perf_counter()
    policy = train(moves)
    return policy, time.perf_counter() - start


def moves_within(train: Train, seconds: float, fewest: int) -> int:
    train(fewest)  # imports and compilation
    fixed = timed(train, fewest)[1]
    moves = 2 * fewest
    while (taken := timed(train, moves)[1]) - fixed < seconds / 10:
        moves *= 2
    return max(fewest + round((moves - fewest) * (seconds - fixed) / (taken - fixed)), fewest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of training, for each learner")
    parser.add_argument("--threads", type=int, default=1, help="for each learner")
    parser.add_argument("--seed", type=int, default=0, help="of training")
    parser.add_argument("--games", type=int, default=1000, help="of evaluation, on seed 2027")
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    settings = resolve("classic", {"seed": arguments.seed, "threads": arguments.threads})
    rows, speeds = [], []
    for name, trainer in (
        ("DQN-Snake, classic", train_ours),
        ("Stable-Baselines3, matched", train_matched),
        ("Stable-Baselines3, its defaults", train_at_their_defaults),
    ):
        print(f"Timing {name}...", file=sys.stderr)
        train = partial(trainer, settings)
        moves = moves_within(train, arguments.seconds, settings.learning_starts + settings.games)
        policy, seconds = timed(train, moves)
        score = dqn_snake.evaluate(policy, games=arguments.games, seed=2027).mean_score
        speeds.append(moves / seconds)
        rows.append([name, f"{moves:,}", f"{seconds:.1f}", f"{speeds[-1]:,.0f}", f"{score:.1f}"])
    headers = ["Learner", "Moves", "Seconds", "Moves a second", "Mean score"]
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True))
    print(f"\nOurs makes {speeds[0] / speeds[1]:.1f} times the moves a second of the matched run.")


if __name__ == "__main__":
    main()
