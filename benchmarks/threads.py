"""The default preset's moves a second on one core and on two, and how much of that is arithmetic.

    python benchmarks/threads.py [--set KEY=VALUE]...

Both trainers skip the curriculum and warm up past a full replay buffer. They are
timed in turns, so that a drift in the machine's speed touches both.
"""

import argparse
import statistics
import time
from itertools import islice

import torch

from dqn_snake.dqn.hardware import torch_threads
from dqn_snake.plugins.loading import Plugin
from dqn_snake.settings import parse_assignment, resolve
from dqn_snake.training.task import task_for
from dqn_snake.training.trainer import Trainer

WARM_UP_ROUNDS, TURNS, ROUNDS = 600, 7, 80


def moves_a_second(trainer: Trainer, rounds: int) -> float:
    moves, began = trainer.moves, time.perf_counter()
    for _ in islice(trainer.rounds(), rounds):
        pass
    return (trainer.moves - moves) / (time.perf_counter() - began)


def operations_a_move(trainer: Trainer) -> float:
    """The network's multiplications and additions, without the optimiser's."""
    settings = trainer.settings
    layers = [2 * w.numel() for w in trainer.learner.online.parameters() if w.ndim == 2]
    forward = sum(layers)
    backward = 2 * forward - layers[0]  # the inputs need no gradient
    forwards = 3 if settings.double else 2
    return forward + settings.batch_size / settings.round_moves * (forwards * forward + backward)


def product_rate(dtype: torch.dtype) -> float:
    """Operations a second in products of 1,024 x 1,024 matrices, on one core."""
    matrix, seconds = torch.randn(1024, 1024).to(dtype), []
    with torch_threads(1):
        for _ in range(15):
            began = time.perf_counter()
            matrix @ matrix
            seconds.append(time.perf_counter() - began)
    return 2 * 1024**3 / statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--set", action="append", default=[], type=parse_assignment)
    chosen = {"curriculum_share": 0} | dict(parser.parse_args().set)
    trainers = {}
    for threads in (1, 2):
        settings = resolve("default", chosen, {"threads": threads})
        trainers[threads] = Trainer(settings, task_for(settings, Plugin()))
        moves_a_second(trainers[threads], WARM_UP_ROUNDS)
    turns = [{n: moves_a_second(t, ROUNDS) for n, t in trainers.items()} for _ in range(TURNS)]
    dtypes = {torch.float32, trainers[1].learner.online.precision}
    peaks = {dtype: product_rate(dtype) for dtype in dtypes}
    for threads, trainer in trainers.items():
        rate = statistics.median(turn[threads] for turn in turns)
        operations = rate * operations_a_move(trainer)
        print(f"{threads} thread(s): {rate:,.0f} moves a second, {operations / 1e9:.0f} GFLOP/s")
        for dtype, peak in peaks.items():
            print(
                f"  {operations / (threads * peak):.0%} of "
                f"{threads} x {peak / 1e9:.0f} GFLOP/s in {dtype}"
            )
    ratios = [turn[2] / turn[1] for turn in turns]
    print(
        f"two against one: {statistics.median(ratios):.2f} "
        f"(from {min(ratios):.2f} to {max(ratios):.2f})"
    )


if __name__ == "__main__":
    main()
