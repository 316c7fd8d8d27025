"""What each group of inputs is worth: trains a preset with that group held at 0.

    python benchmarks/inputs.py [GROUP]... [--preset raw] [--seeds 0 1 2] [--set KEY=VALUE]...

Each run has one thread, and `nothing` is the very run of `dqn-snake train`.
"""

import argparse
import re
from dataclasses import replace

import numpy as np
from lanes import lanes_table
from numpy.typing import NDArray

import dqn_snake
from dqn_snake.dqn.agent import DQNAgent
from dqn_snake.evaluation.table import results_table
from dqn_snake.game.simulator import Games
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import Settings, parse_assignment, resolve
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

# Patterns of input names.
GROUPS = {
    "nothing": "$^",
    "flow": "^flow_",
    "food-window": r"^food_(blocked|wait)\[",
    "map": "^map_",
    "body-parts": "^part_",
    "parities": "_parity$",
    "after-move": r"\.(?!survives|eats)",
}


def train_without(group: str, settings: Settings) -> DQNAgent:
    task = task_for(settings, Plugin())
    whole = task.observation
    kept = np.array([not re.search(GROUPS[group], name) for name in whole.input_names])

    def observe(games: Games) -> NDArray[np.float32]:
        return whole.observe(games) * kept

    trainer = Trainer(settings, task._replace(observation=replace(whole, observe=observe)))
    for _ in trainer.rounds():
        pass
    return trainer.agent(f"without {group}, seed {settings.seed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--preset", default="default")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--eval-seed", type=int, default=2027)
    parser.add_argument("--set", action="append", default=[], type=parse_assignment)
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"unknown group {unknown.pop()!r}; there are {', '.join(GROUPS)}")
    for seed in arguments.seeds:
        settings = resolve(arguments.preset, dict(arguments.set), {"seed": seed, "threads": 1})
        for group in arguments.groups or GROUPS:
            agent = train_without(group, settings)
            result = dqn_snake.evaluate(agent, None, arguments.games, arguments.eval_seed)
            lanes = lanes_table([agent], 100, arguments.eval_seed)
            print(results_table([result]), lanes, sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
