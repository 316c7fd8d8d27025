"""How much faster is the native vector environment than SyncVectorEnv over the single one?"""

import argparse
import statistics
import time

import gymnasium
import numpy as np


def moves_per_second(env: gymnasium.vector.VectorEnv, seconds: float) -> float:
    """With random actions, by CPU time. A step that only restarts a game is not a move."""
    actions = np.random.default_rng(0).integers(4, size=(64, env.num_envs))
    env.reset(seed=0)
    env.step(actions[0])
    moves, steps, over = 0, 0, 0
    start = time.process_time()
    while (elapsed := time.process_time() - start) < seconds:
        moves += env.num_envs - over
        over = np.count_nonzero(env.step(actions[steps % len(actions)])[2])
        steps += 1
    return moves / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1024)
    parser.add_argument("--observation", default="classic")
    parser.add_argument("--seconds", type=float, default=2, help="for each timing")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    speeds = {}
    for mode in ("vector_entry_point", "sync"):
        env = gymnasium.make_vec(
            "dqn_snake:Snake-v0", arguments.games, mode, observation=arguments.observation
        )
        speeds[mode] = statistics.median(
            moves_per_second(env, arguments.seconds) for _ in range(arguments.repeats)
        )
        print(f"{type(env).__name__}: {speeds[mode]:,.0f} moves a second")
    print(f"ratio: {speeds['vector_entry_point'] / speeds['sync']:.0f}")


if __name__ == "__main__":
    main()
