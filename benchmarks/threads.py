"""A preset's moves a second on several numbers of threads or devices, in turns.

    python benchmarks/threads.py [--threads 1 2 4 8] [--devices cpu cuda] [--preset NAME]

Every trainer skips the curriculum and warms up first. They are timed in turns, so that a drift in
the machine's speed touches all. Each ratio is to the first row, within one turn.
"""

import argparse
import statistics
import time
from contextlib import closing

from tabulate import tabulate

from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import parse_assignment, resolve
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer


def moves_a_second(trainer: Trainer, seconds: float) -> float:
    moves, began = trainer.moves, time.perf_counter()
    with closing(trainer.rounds()) as rounds:
        for _ in rounds:
            if time.perf_counter() - began > seconds:
                break
    return (trainer.moves - moves) / (time.perf_counter() - began)


def warm_trainer(preset: str, chosen: dict) -> Trainer:
    """It has compiled its kernels and filled its replay buffer."""
    settings = resolve(preset, {"curriculum_share": 0} | chosen)
    trainer = Trainer(settings, task_for(settings, Plugin()))
    while trainer.moves < settings.replay_size and not trainer.finished:
        moves_a_second(trainer, 0.2)
    return trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--preset", default="default")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--devices", nargs="+", default=["cpu"])
    parser.add_argument("--turns", type=int, default=9, help="of half a second each")
    parser.add_argument("--set", action="append", default=[], type=parse_assignment)
    arguments = parser.parse_args()
    cases = [{"device": d, "threads": n} for d in arguments.devices for n in arguments.threads]
    trainers = [warm_trainer(arguments.preset, dict(arguments.set) | case) for case in cases]
    turns = [[moves_a_second(t, 0.5) for t in trainers] for _ in range(arguments.turns)]
    rows = []
    for i, case in enumerate(cases):
        rate, ratios = statistics.median(t[i] for t in turns), [t[i] / t[0] for t in turns]
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        rows.append([*case.values(), f"{rate:,.0f}", spread])
    headers = ["Device", "Threads", "Moves a second", "Ratio"]
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True))


if __name__ == "__main__":
    main()
